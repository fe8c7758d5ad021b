"""The other side of CompressedDataTest: each function makes or judges the file that it is given."""

import ctypes as c
import itertools
import os
import subprocess
import sys

import h5py
import hdf5plugin
import numpy as np

hdf5plugin.register(force=True)
rng = np.random.default_rng(int(sys.argv[3]))


def values(dtype, shape):
    """A walk with steps of some size, which stands still, nearly still, and once jumps about."""
    dtype, count = np.dtype(dtype), int(np.prod(shape))
    data = np.cumsum(rng.normal(size=count) * 10 ** rng.uniform(-1, 1.5)).astype("i8") + 500
    data[count // 5 : count // 2] = 0
    data[count // 2 : count * 5 // 8] = rng.random(count * 5 // 8 - count // 2) < 0.15
    data[-count // 20 :] = rng.integers(0, 1 << 62, len(data[-count // 20 :]))
    if dtype.kind == "V":
        return np.repeat(data.astype("u1"), dtype.itemsize).view(dtype).reshape(shape)
    return data.astype(dtype).reshape(shape)


def pipelines():
    """Yields a type, the filter's number and the values that a user gives it."""
    for dtype, coding, _ in itertools.product(["u1", "<i2", ">u2", "<i4", ">f4", "<f8", ">i8"], [4, 32], range(4)):
        yield dtype, 4, (129 | coding, 2 * int(rng.integers(1, 17)))
    types = itertools.cycle(["u1", "<i2", "<f4", ">f8", "V3", "V24", "V300"])
    for codec, step, block in itertools.product([0, 1, 2, 4, 5], range(4), [0, 2400, 24000]):
        yield next(types), 32026, (0, block, 0, 0, int(rng.integers(0, 8)), step, codec)


def make(path):
    """Each group has compressed rows, more rows to append, and the user's values as an attribute."""
    with h5py.File(path, "w") as file:
        for n, (dtype, number, given) in enumerate(pipelines()):
            rank = 1 + n % 4
            side = (20000 / np.dtype(dtype).itemsize ** 0.5) ** (1 / rank)
            chunks = tuple(int(side * rng.uniform(0.5, 1.2)) + 1 for _ in range(rank))
            data = values(dtype, (chunks[0] * 3 - 1, *chunks[1:]))
            plist = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
            plist.set_filter(number, h5py.h5z.FLAG_OPTIONAL, given)
            group, half = file.create_group(str(n)), len(data) // 2
            for name, rows in ("grown", data[:half]), ("theirs", data):
                group.create_dataset(name, data=rows, chunks=chunks, maxshape=(None, *chunks[1:]), dcpl=plist.copy())
            group["more"], group["all"], group.attrs["given"] = data[half:], data, given


def judge(path):
    sizes = {}
    with h5py.File(path, "r+") as file:
        for group in list(file.values()):
            expected = group["all"][:]
            assert group["ours"][:].tobytes() == expected.tobytes(), group
            if expected.itemsize > 255 and expected.ndim > 1:  # The plugin cannot read what it writes of these.
                del file[group.name]
                continue
            assert group["grown"][:].tobytes() == expected.tobytes(), group
            sums = sizes.setdefault(group["ours"].id.get_create_plist().get_filter(0)[0], np.zeros(2))
            sums += group["ours"].id.get_storage_size(), group["theirs"].id.get_storage_size()
            group["ours"][:2] = expected[-2:]
    assert all(ours < 1.1 * theirs for ours, theirs in sizes.values()), sizes
    with h5py.File(path) as file:
        assert all(group["ours"][:2].tobytes() == group["all"][-2:].tobytes() for group in file.values())


def make_frames(path):
    """Arrays that a program made with libblosc2 and stored as a chunk: of several chunks, or of one value."""
    blosc = c.CDLL(os.path.join(sys.prefix, "lib", "libblosc2.so"))
    blosc.b2nd_create_ctx.restype = c.c_void_p
    blosc.blosc2_init()
    with h5py.File(path, "w") as file:
        for n in range(60):
            shape = rng.integers(1, 25, 1 + n % 3)
            chunks = rng.integers(1, shape + 3).astype("i4")
            blocks = rng.integers(1, chunks + 1).astype("i4")
            geometry = [dims.ctypes for dims in (shape, chunks, blocks)]
            context = c.c_void_p(blosc.b2nd_create_ctx(None, len(shape), *geometry, b"<f8", 0, None, 0))
            data = np.full(shape, [0, np.nan, 2.5, 0, 0][n % 5]) if n % 5 < 3 else values("<f8", shape)
            array, frame, length = c.c_void_p(), c.c_void_p(), c.c_int64()
            maker = [blosc.b2nd_zeros, blosc.b2nd_nans, blosc.b2nd_full, *[blosc.b2nd_from_cbuffer] * 2][n % 5]
            assert maker(context, c.byref(array), data.ctypes, c.c_int64(data.nbytes)) >= 0
            assert blosc.b2nd_to_cframe(array, c.byref(frame), c.byref(length), c.byref(c.c_bool())) >= 0
            stored = file.create_dataset(f"{n}/theirs", data.shape, "<f8", chunks=data.shape, **hdf5plugin.Blosc2())
            stored.id.write_direct_chunk((0,) * data.ndim, c.string_at(frame, length.value))
            file[f"{n}/all"] = data


def make_tables(path):
    import tables

    with tables.open_file(path, "w") as file:
        rows = np.zeros(90000, [("time", "f8"), ("count", "i4"), ("flag", "u1")])
        rows["time"], rows["count"] = np.arange(len(rows)) / 4, values("i4", len(rows))
        wide = np.array([(i, str(i) * 9) for i in range(5000)], [("number", "i4"), ("text", "S300")])
        noise = np.frombuffer(rng.bytes(40000), "i4")
        for n, data in enumerate([rows, rows, noise, values("f4", (9, 301, 403)), values("i2", (7001, 37)), wide]):
            group, half = file.create_group("/", f"g{n}"), len(data) // 3
            filters = tables.Filters(5, ["blosc2:lz4", "blosc2", "blosc2:zstd"][n % 3], shuffle=n != 1, bitshuffle=n == 1)
            if data.dtype.names:
                file.create_table(group, "grown", data[:half], filters=filters, chunkshape=(len(data) * 4 // 9,))
                file.create_table(group, "more", data[half:])
                file.create_table(group, "all", data)
            else:
                chunks = (len(data) // 4, *data.shape[1:])
                file.create_earray(group, "grown", obj=data[:half], filters=filters, chunkshape=chunks)
                file.create_array(group, "more", data[half:])
                file.create_array(group, "all", data)


def judge_tables(path):
    """PyTables reads slices of Blosc2 data by itself, from the chunks' addresses."""
    import tables

    with tables.open_file(path) as file:
        for group in file.root:
            expected = group.all[:]
            assert np.array_equal(group.grown[:], expected), group
            for _ in range(30):
                sides = [sorted(rng.integers(0, side + 1, 2)) for side in expected.shape]
                box = tuple(slice(low, min(high, low + int(10 ** rng.uniform(0, 5)))) for low, high in sides)
                box = box if len(box) > 1 else box[0]
                assert np.array_equal(group.grown[box], expected[box]), (group, box)
    with tables.open_file(path, "a") as file:
        for group in file.root:
            group.grown.append(group.all[:2])
            assert np.array_equal(group.grown[-4:], np.concatenate([group.all[-2:], group.all[:2]])), group


def repack(path):
    tool = os.path.join(os.path.dirname(sys.executable), "h5repack")
    for options in [], ["-L"], ["-f", "numbers:GZIP=1"], ["-l", "CHUNK=2"]:
        subprocess.run([tool, *options, path, path + ".new"], check=True)
        with h5py.File(path + ".new") as file:
            assert list(file["texts"].asstr()) == ["a", "bc", ""] and list(file["lists"][1]) == [2, 3], options


def make_wrong_sizes(path):
    """The layout's last dimension is the element size: make it 4, 0 and 16 for elements of 8."""
    with h5py.File(path, "w") as file:
        for chunk, options in (37, {}), (38, dict(compression="gzip", shuffle=True)), (39, {}):
            file.create_dataset(str(chunk), data=np.arange(100.0), chunks=(chunk,), maxshape=(None,), **options)
    with open(path, "r+b") as file:
        raw = file.read()
        for chunk, size in (37, 4), (38, 0), (39, 16):
            file.seek(raw.index(np.array([chunk, 8], "<u4").tobytes()) + 4)
            file.write(bytes([size]))


def judge_wrong_sizes(path):
    with h5py.File(path) as file:
        assert all(list(dataset) == list(range(101)) for dataset in file.values())


def make_references(path):
    """One by one, since libhdf5 spaces several 4-byte references 8 bytes apart and loses them."""
    for size in 4, 8:
        plist = h5py.h5p.create(h5py.h5p.FILE_CREATE)
        plist.set_sizes(size, size)
        with h5py.File(h5py.h5f.create(f"{path}{size}".encode(), fcpl=plist)) as file:
            references = file.create_dataset("d", (3,), h5py.ref_dtype)
            references[0], references[2] = file.create_group("a").ref, file.create_group("b").ref
            file.attrs["to"] = file["b"].ref
            assert [file[references[i]].name for i in (0, 2)] == ["/a", "/b"]


globals()[sys.argv[1]](sys.argv[2])
