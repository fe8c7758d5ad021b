"""Makes and judges filtered chunks with the HDF5 library. Needs h5py and hdf5plugin.

  chunks.py write FILE [SCALE]   chunks that the library encoded; chunks.bin.gz is SCALE 1
  chunks.py judge FILE           fails unless the library decodes each chunk to its plain bytes

A file is gzipped records. Each is a name, the filter's number, its parameters, the element size,
the plain bytes and the stored bytes. Numbers are 32-bit big-endian, and a count precedes a list.
"""

import gzip
import io
import itertools
import struct
import sys

import h5py
import hdf5plugin
import numpy as np
from h5py import h5d, h5p, h5s, h5t, h5z

hdf5plugin.register(force=True)  # netCDF may have installed plugins of its own.
rng = np.random.default_rng(1)
names = (str(n).encode() for n in itertools.count())


def values(dtype, count):
    """A slow ramp with flat stretches, small noise and one burst of large values."""
    dtype = np.dtype(dtype)
    if dtype.kind == "V":
        return np.frombuffer(values("u1", count * dtype.itemsize).tobytes(), dtype)
    ramp = np.arange(count) // 9 % 100 + rng.integers(0, 3, count)
    ramp[count // 4 : count // 2] = 7
    ramp[count // 2 : count * 5 // 8] = rng.random(count * 5 // 8 - count // 2) < 0.15
    ramp[-12:-4] = rng.integers(0, 1 << 62, len(ramp[-12:-4]))
    return (ramp % 5000 / 8 - 3 if dtype.kind == "f" else ramp).astype(dtype)


def create(file, type_id, shape, configure):
    plist = h5p.create(h5p.DATASET_CREATE)
    plist.set_chunk(shape)
    configure(plist)
    return h5d.create(file.id, next(names), type_id, h5s.create_simple(shape), dcpl=plist)


def read(dataset):
    type_id = dataset.get_type()
    plain = np.zeros(dataset.shape, f"V{type_id.get_size()}")
    dataset.read(h5s.ALL, h5s.ALL, plain, type_id)
    return plain.tobytes()


def using(number, *parameters):
    return lambda plist: plist.set_filter(number, h5z.FLAG_OPTIONAL, parameters)


def narrow(base, precision, offset):
    type_id = base.copy()
    type_id.set_precision(precision)
    type_id.set_offset(offset)
    return type_id


def cases(scale):
    """Yields a name, the data, what sets the filter, and the type if numpy's is not meant."""
    count = 301 * scale
    sizes = ["u1", "<i2", "V3", "<f4", ">i8", "V12", "V16", "V21"]
    for dtype in sizes:
        data = values(dtype, count)
        yield f"shuffle {dtype}", data, using(2), None
        yield f"fletcher32 {dtype}", data, lambda plist: plist.set_fletcher32(), None
        for options in [(0, 0), (0, 2), (64, 2), (0, 3, 5)]:
            yield f"bitshuffle {dtype} {options}", data, using(32008, *options), None
    for byte in [0, 255]:
        data = np.full(count, byte * 257, "u2")
        yield f"fletcher32 all {byte}", data, lambda plist: plist.set_fletcher32(), None
    for dtype in ["u1", "<f4", ">i8"]:
        data = values(dtype, count)
        for name, number, options in [
            ("deflate", 1, [(0,), (1,), (9,)]),
            ("lzf", 32000, [()]),
            ("lz4", 32004, [(0,), (100,)]),
            ("zstd", 32015, [(1,), (19,)]),
            ("bzip2", 307, [(1,), (9,)]),
        ]:
            for option in options:
                yield f"{name} {dtype} {option}", data, using(number, *option), None
    # Noise that repeats from afar takes the codecs' long matches and distances.
    far = np.tile(np.append(rng.integers(0, 256, 300), np.zeros(9000)).astype("u1"), 4 * scale)
    samples = [values(dtype, n * scale) for dtype, n in [("<i2", 512), ("<f4", 301), ("V21", 64)]]
    for codec, shuffle, data in itertools.product(range(6), range(3), samples + [far]):
        if data is not far or shuffle == 0:
            name = f"blosc {data.dtype} codec {codec} shuffle {shuffle}"
            yield name, data, using(32001, 0, 0, 0, 0, 9, shuffle, codec), None
    yield "lzf far", far, using(32000), None
    for dtype, mode, (block, line) in itertools.product(
        ["u1", "<i2", ">u2", "<f4", ">i8"],
        [h5z.SZIP_EC_OPTION_MASK, h5z.SZIP_NN_OPTION_MASK],
        [(4, 400), (10, 37), (32, 64)],
    ):
        data = values(dtype, 400 // line * line * scale).reshape(-1, line)
        yield f"szip {dtype} {mode} {block}", data, using(4, 129 | mode, block), None
    for base, dtype, bits in [(h5t.STD_U16LE, "<u2", 12), (h5t.STD_U32BE, ">u4", 20)]:
        data = (values(dtype, count) % (1 << bits)).astype(dtype)
        yield f"szip {bits} bits", data, using(4, 129 | 32, 8), narrow(base, bits, 0)
    record = h5t.create(h5t.COMPOUND, 24)
    record.insert(b"a", 0, narrow(h5t.STD_I16BE, 9, 3))
    record.insert(b"b", 3, h5t.py_create("S3"))
    record.insert(b"c", 8, h5t.array_create(narrow(h5t.STD_U32LE, 17, 6), (3,)))
    for name, type_id in {
        "3 of 8": narrow(h5t.STD_U8LE, 3, 2),
        "17 of 32": narrow(h5t.STD_I32LE, 17, 4),
        "16 of 32": narrow(h5t.STD_I32BE, 16, 8),
        "59 of 64": narrow(h5t.STD_U64BE, 59, 1),
        "all": h5t.STD_I32LE,
        "compound": record,
        "array": h5t.array_create(record, (2,)),
    }.items():
        size = type_id.get_size()
        data = np.frombuffer(rng.bytes(21 * scale * size), f"V{size}")
        yield f"nbit {name}", data, using(5), type_id
    for dtype, fill in itertools.product(
        ["i1", "<u2", ">i2", "<i4", ">u8", "<i8", "<f4", ">f4", "<f8", ">f8"], [0, 7]
    ):
        floats = "f" in dtype
        data = values(dtype, 60 * scale)
        width = np.dtype(dtype).itemsize * 8
        for kind, sample, factor in [
            ("wide", data, 30 if floats else 0),
            ("narrow", (data[:-12] - (0 if "u" in dtype else 2)).astype(dtype), 2 if floats else 0),
            ("constant", np.full(20, 5, dtype), 1 if floats else 0),
            ("chosen", data, -1 if floats else width if fill else 5),
        ]:

            def configure(plist):
                plist.set_fill_value(np.array(fill, dtype))
                using(6, 0 if floats else 2, factor & 0xFFFFFFFF)(plist)

            yield f"scaleoffset {dtype} {kind} fill {fill}", sample, configure, None
    # Blosc 2's own filters are none, both shuffles, delta and byte delta. Several dimensions are b2nd.
    shapes = [(301 * scale,), (13 * scale, 21), (5, 7 * scale, 9), (3, 2, 3 * scale, 1, 5)]
    types, blocks = itertools.cycle(["<i2", "<f4", "V21", ">i8", "u1", "V3", "V16"]), itertools.cycle([0, 336, 0])
    for n, (codec, step) in enumerate(itertools.product([0, 1, 2, 4, 5], [0, 1, 2, 3, 35])):
        for shape in shapes[0], shapes[1 + n % 3]:
            data = values(next(types), np.prod(shape)).reshape(shape)
            options = using(32026, 0, next(blocks) * scale, 0, 0, 5, step, codec)
            yield f"blosc2 {data.dtype} {shape} codec {codec} filter {step}", data, options, None
    for shape in shapes[:2]:
        for kind, data, level in [
            ("zeros", np.zeros(shape, "<i4"), 5),
            ("runs", np.full(shape, 0x01FF0007, "<i4"), 5),
            ("level 0", values("<i2", np.prod(shape)).reshape(shape), 0),
        ]:
            yield f"blosc2 {kind} {shape}", data, using(32026, 0, 0, 0, 0, level, 1, 1), None
    yield "blosc2 wide", values("V300", 6 * scale), using(32026, 0, 0, 0, 0, 5, 1, 4), None


def counted(data):
    return struct.pack(">I", len(data)) + data


def write(path, scale="1"):
    with gzip.GzipFile(path, "wb", 9 if scale == "1" else 0, mtime=0) as out:
        for name, data, configure, type_id in cases(int(scale)):
            image = io.BytesIO()
            type_id = type_id or h5t.py_create(data.dtype)
            with h5py.File(image, "w") as file:
                dataset = create(file, type_id, data.shape, configure)
                dataset.write(h5s.ALL, h5s.ALL, np.ascontiguousarray(data), type_id)
            # Reopened, so that a lossy filter's values do not come from the cache.
            with h5py.File(image) as file:
                dataset = next(iter(file.values())).id
                number, _, parameters, _ = dataset.get_create_plist().get_filter(0)
                skipped, stored = dataset.read_direct_chunk((0,) * data.ndim)
                if not skipped:
                    numbers = [number, len(parameters), *parameters, type_id.get_size()]
                    out.write(counted(name.encode()) + struct.pack(f">{len(numbers)}I", *numbers))
                    # HDF5 1.14.6 cannot read back what scale-offset had to leave unpacked.
                    unpacked = number == 6 and len(stored) == 21 + data.nbytes
                    plain = data.tobytes() if unpacked else read(dataset)
                    out.write(counted(plain) + counted(stored))


def judge(path):
    data = io.BytesIO(gzip.open(path).read())

    def number():
        return int.from_bytes(data.read(4), "big")

    judged = 0
    while name := data.read(number()).decode():
        filter_id, parameters, size = number(), [number() for _ in range(number())], number()
        plain, stored = data.read(number()), data.read(number())
        chosen = parameters[3:] if filter_id == 32008 else [] if filter_id == 2 else parameters
        image = io.BytesIO()
        with h5py.File(image, "w") as file:
            type_id = h5t.create(h5t.OPAQUE, size)
            dataset = create(file, type_id, (len(plain) // size,), using(filter_id, *chosen))
            expected = list(dataset.get_create_plist().get_filter(0)[2])
            assert parameters == expected, f"{name}: parameters {parameters}, not {expected}"
            dataset.write_direct_chunk((0,), stored)
        with h5py.File(image) as file:
            assert read(next(iter(file.values())).id) == plain, f"{name}: other values"
        judged += 1
    print(judged)


if __name__ == "__main__":
    {"write": write, "judge": judge}[sys.argv[1]](*sys.argv[2:])
