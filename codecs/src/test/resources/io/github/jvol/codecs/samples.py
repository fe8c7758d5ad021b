"""Has the real codecs make and read data. Needs h5py, hdf5plugin, liblzo2 and Nanopore's VBZ plugin.

  samples.py few FILE            a small dataset for each kind of stream; samples.h5 is this
  samples.py many FILE SEED      random types, shapes, values and parameters
  samples.py read FILE OTHER...  only the values, of the other files' datasets under LZO or VBZ

The group "stored" has the datasets, and "plain" the bytes that the library reads from each.
"""

import ctypes as c
import itertools
import sys

import h5py
import hdf5plugin
import numpy as np

LZO, VBZ = 305, 32020
libc, lzo, vbz = c.CDLL(None), c.CDLL("liblzo2.so.2"), c.CDLL("libvbz_hdf_plugin.so.0")
libc.malloc.restype = vbz.H5PLget_plugin_info.restype = c.c_void_p
Function = c.CFUNCTYPE(
    c.c_size_t, c.c_uint, c.c_size_t, c.POINTER(c.c_uint), c.c_size_t, c.POINTER(c.c_size_t), c.POINTER(c.c_void_p)
)


class FilterClass(c.Structure):
    _fields_ = [(n, c.c_int) for n in ("version", "id", "encodes", "decodes")]
    _fields_ += [("name", c.c_char_p), ("can_apply", c.c_void_p), ("set_local", c.c_void_p), ("run", Function)]


@Function
def run_lzo(flags, count, values, size, room, buffer):
    """PyTables' filter is a bare call of liblzo2, but conda-forge builds PyTables without it."""
    length = c.c_size_t(1 << 24)
    out = c.c_void_p(libc.malloc(length))
    compress = lzo.lzo1x_999_compress if count and values[0] == 9 else lzo.lzo1x_1_compress
    call = lzo.lzo1x_decompress_safe if flags & h5py.h5z.FLAG_REVERSE else compress
    if call(c.c_void_p(buffer[0]), c.c_size_t(size), out, c.byref(length), c.create_string_buffer(1 << 20)):
        return 0
    libc.free(c.c_void_p(buffer[0]))
    buffer[0], room[0] = out.value, length.value
    return length.value


lzo_class = FilterClass(1, LZO, 1, 1, b"lzo", None, None, run_lzo)
h5py.h5z.register_filter(c.addressof(lzo_class))
h5py.h5z.register_filter(vbz.H5PLget_plugin_info())


def values(rng, dtype, shape, kind):
    dtype, count = np.dtype(dtype), int(np.prod(shape))
    if kind == "bits":  # Floats get every exponent, with subnormals and NaNs.
        return np.frombuffer(rng.bytes(count * dtype.itemsize), dtype).reshape(shape)
    if kind == "echo":  # Pieces that repeat from near and far.
        data = rng.integers(0, 100, count).astype(dtype)
        for at in np.sort(rng.integers(1, count + 1, count // 50)):
            back, length = rng.integers(1, at + 1), min(int(2 ** rng.uniform(1, 9)), count - at)
            data[at : at + length] = np.resize(data[at - back : at], length)
        return data.reshape(shape)
    data = np.cumsum(rng.normal(size=count)) * 9
    data[count // 3 : count // 2] = 0
    if kind == "scaled":
        reach = {"f": (-43, 33) if dtype.itemsize == 4 else (-320, 300)}.get(dtype.kind, (0, 1.5 * dtype.itemsize))
        data *= 10 ** rng.uniform(*reach)
    return (data if dtype.kind == "f" else data.astype("i8")).astype(dtype).reshape(shape)


def zfp_modes(rng, rank):
    least = int(rng.integers(1, 40 * 4**rank))
    return [
        dict(rate=float(rng.uniform(0.5, 40))),
        dict(precision=int(rng.integers(1, 65))),
        dict(accuracy=float(10 ** rng.uniform(-8, 2))),
        dict(reversible=True),
        dict(minbits=least, maxbits=least + int(rng.integers(12, 300)), maxprec=int(rng.integers(1, 65)), minexp=-9),
        dict(minbits=1, maxbits=least + 20, maxprec=64, minexp=-1075),
        dict(),
    ]


def cases(rng, many):
    """Yields the values and how to create their dataset."""
    types = ["f4", "f8", "i4", "i8"]
    for rank, mode, n in itertools.product(range(1, 5), range(7), range(16 if many else 1)):
        most = [0, 600, 30, 13, 9][rank] if many else [0, 40, 9, 6, 4][rank]
        chunks = [int(side) for side in rng.integers(2, most, rank)]
        if n % 3 == 2:
            chunks.insert(rng.integers(rank + 1), 1)
        shape = [side + int(rng.integers(2)) * many for side in chunks]
        dtype = types[(n + rank + mode) % 4]
        data = values(rng, dtype, shape, ["walk", "scaled", "bits", "scaled"][n // 4 if many else rank % 3])
        yield data, dict(chunks=tuple(chunks), **hdf5plugin.Zfp(**zfp_modes(rng, rank)[mode]))
    if many:  # Its padding makes this chunk several times as large as its values.
        yield values(rng, "f4", (2, 2, 2, 2000), "walk"), dict(chunks=(2, 2, 2, 2000), **hdf5plugin.Zfp(rate=30))
    for level, kind, n in itertools.product([1, 9], ["walk", "echo", "bits"], range(25 if many else 1)):
        data = values(rng, "u1" if n % 2 else "i2", (int(1.55**n) + 1 if many else 200,), kind)
        yield data, dict(chunks=data.shape, compression=LZO, compression_opts=(level, 27, 0), shuffle=n % 4 == 2)
    kinds = ["walk", "scaled", "bits"] if many else ["walk"]
    for version, size, steps, level, kind in itertools.product([0, 1], [1, 2, 4], [0, 1], [0, 1], kinds):
        if many or steps == level:
            data = values(rng, f"i{size}", (rng.integers(1, 5000 if many else 100),), kind)
            yield data, dict(chunks=data.shape, compression=VBZ, compression_opts=(version, size, steps, level))


def plain(dataset):
    data = np.zeros(dataset.shape, f"V{dataset.id.get_type().get_size()}")
    dataset.id.read(h5py.h5s.ALL, h5py.h5s.ALL, data, dataset.id.get_type())
    return np.frombuffer(data.tobytes(), "i1")


def make(path, seed=None):
    with h5py.File(path, "w", libver="latest") as file:
        for n, (data, options) in enumerate(cases(np.random.default_rng(int(seed or 1)), bool(seed))):
            file.create_dataset(f"stored/{n}", data=data, **options)
    with h5py.File(path, "r+", libver="latest") as file:  # Reopened, so that no value comes from the cache.
        for name, dataset in file["stored"].items():
            file[f"plain/{name}"] = plain(dataset)


def read(path, *others):
    with h5py.File(path, "w") as file:
        for other in others:

            def visit(name, item):
                if isinstance(item, h5py.Dataset) and {str(LZO), str(VBZ)} & set(item._filters):
                    values = file.create_dataset(str(len(file)), data=plain(item))
                    values.attrs.update(file=other, path=name)

            with h5py.File(other) as source:
                source.visititems(visit)


if __name__ == "__main__":
    {"few": make, "many": make, "read": read}[sys.argv[1]](*sys.argv[2:])
