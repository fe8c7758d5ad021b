"""The HDF5 library as a judge: runs the Python that a test sends, one base64 line at a time."""

import base64
import ctypes
import hashlib
import os
import shutil  # noqa: F401
import signal
import sys
import traceback

import h5py
import hdf5plugin  # noqa: F401
import numpy as np
from h5py import h5a, h5d, h5f, h5o, h5p, h5s, h5t  # noqa: F401

C = ctypes.CDLL(h5p.__file__)  # for what h5py does not wrap
oracle = None


def call(name, handle, *arguments):
    assert getattr(C, name)(ctypes.c_int64(handle.id), *arguments) >= 0, name


def create(path, kind):
    """Create a file of one of the kinds that a writer must treat differently."""
    creation, access = h5p.create(h5p.FILE_CREATE), h5p.create(h5p.FILE_ACCESS)
    old = kind in ("earliest", "small-k", "user-block", "offsets-4")
    access.set_libver_bounds(h5f.LIBVER_EARLIEST if old else h5f.LIBVER_LATEST, h5f.LIBVER_LATEST)
    if kind == "small-k":
        call("H5Pset_istore_k", creation, 2)
        call("H5Pset_sym_k", creation, 2, 1)
    elif kind == "user-block":
        creation.set_userblock(1024)
    elif kind == "offsets-4":
        creation.set_sizes(4, 8)
    elif kind in ("persistent", "paged"):
        strategy = h5f.FSPACE_STRATEGY_PAGE if kind == "paged" else h5f.FSPACE_STRATEGY_FSM_AGGR
        creation.set_file_space_strategy(strategy, True, 1)
    elif kind.startswith("shared"):
        call("H5Pset_shared_mesg_nindexes", creation, 1)
        call("H5Pset_shared_mesg_index", creation, 0, 0x182A, 0)
        call("H5Pset_shared_mesg_phase_change", creation, *((4, 2) if kind == "shared-tree" else (4000, 40)))
    elif kind == "cache-image":
        call("H5Pset_mdc_image_config", access, (ctypes.c_int * 3)(1, 1, -1))
    return h5py.File(h5f.create(path.encode(), h5f.ACC_TRUNC, creation, access))


def killed(work):
    """Run some work in a process that then dies without closing anything."""
    child = os.fork()
    if child == 0:
        try:
            kept = work()  # noqa: F841
            os.kill(os.getpid(), signal.SIGKILL)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == signal.SIGKILL


def describe(path):
    """List a file of integers and strings, in the form of the tests' Description."""
    lines, seen = [], {}

    def values(array):
        texts = (v.decode() if isinstance(v, bytes) else str(v) for v in np.ravel(array).tolist())
        return hashlib.sha256(",".join(texts).encode()).hexdigest()

    def visit(node, name):
        first = seen.setdefault(h5o.get_info(node.id).addr, name)
        if first != name:
            lines.append(f"{name} = {first}")
            return
        if isinstance(node, h5py.Dataset):
            lines.append(f"{name} {list(node.shape)} {values(node[()])}")
        else:
            lines.append(name)
        ordered = name.endswith("-ordered")
        for key in node.attrs if ordered else sorted(node.attrs):
            lines.append(f"{name} @{key} {values(node.attrs[key])}")
        for key in [] if not isinstance(node, h5py.Group) else node if ordered else sorted(node):
            link = node.get(key, getlink=True)
            if isinstance(link, h5py.SoftLink):
                lines.append(f"{name}/{key} -> {link.path}")
            else:
                visit(node[key], f"{name}/{key}")

    with h5py.File(path, "r") as file:
        visit(file["/"], "")
    return "\n".join(lines)


def digest(path, reference, most_bytes=256 << 20):
    """Return the reference oracle's digest."""
    global oracle
    if oracle is None:
        sys.dont_write_bytecode = True
        sys.path.append(os.path.join(reference, "oracle"))
        import h5digest as oracle
    oracle.MAX_BYTES = most_bytes
    os.chdir(os.path.dirname(path))
    with h5py.File(path, "r") as file:
        return oracle.digest(file)


def datatypes(path):
    """Return transient copies of the types of a file's datasets and attributes."""
    types, names = {}, [b"/"]
    with h5py.File(path, "r") as file:
        h5o.visit(file["/"].id, names.append)
        for name in names:
            node = h5o.open(file.id, name)
            if isinstance(node, h5d.DatasetID):
                types[name, b""] = node.get_type().copy()
            for index in range(h5a.get_num_attrs(node)):
                attribute = h5a.open(node, index=index)
                types[name, attribute.name] = attribute.get_type().copy()
    return types


def details(path):
    """Return what the library says of a file's objects beside their content."""
    found, names = {}, [b"/"]
    with h5py.File(path, "r") as file:
        h5o.visit(file["/"].id, names.append)
        for name in names:
            node, info = h5o.open(file.id, name), (ctypes.c_int64 * 10)()
            call("H5Oget_info3", node, info, 2)
            found[name, "times"] = info[4:8]
            found[name, "comment"] = file.id.get_comment(name)
            h5a.iterate(node, lambda key, about: found.update({(name, "@", key): about.cset}), info=True)
            if isinstance(node, h5py.h5g.GroupID):
                for link in node:
                    found[name, "/", link] = node.links.get_info(link).cset
            elif isinstance(node, h5d.DatasetID):
                plist, kind = node.get_create_plist(), node.get_type()
                if plist.get_layout() != h5d.VIRTUAL:
                    found[name, "filling"] = plist.get_alloc_time(), plist.get_fill_time(), plist.fill_value_defined()
                if plist.fill_value_defined() == h5d.FILL_VALUE_USER_DEFINED and kind.get_class() in (h5t.INTEGER, h5t.FLOAT):
                    value = ctypes.create_string_buffer(kind.get_size())
                    call("H5Pget_fill_value", plist, ctypes.c_int64(kind.id), value)
                    found[name, "fill"] = value.raw
    return {repr(key): value for key, value in found.items()}


def mappings(dataset):
    """Return a virtual dataset's mappings: unlimited selections by their numbers, the others by their blocks."""
    def side(space):
        if space.get_select_type() != h5s.SEL_HYPERSLABS:
            return space.get_select_type()
        if space.is_regular_hyperslab() and h5s.UNLIMITED in sum(space.get_regular_hyperslab(), ()):
            return space.get_regular_hyperslab()
        return space.get_select_hyper_blocklist().tolist()

    return [(m.file_name, m.dset_name, side(m.src_space), side(m.vspace)) for m in dataset.virtual_sources()]


def assert_same(expected, actual):
    for key in sorted(set(expected) | set(actual)):
        assert expected.get(key) == actual.get(key), f"{key}: {expected.get(key)} is not {actual.get(key)}"


def copy_element(dataset, source, target):
    """Copy one element over another without converting it."""
    kind, one, space = dataset.get_type(), h5s.create_simple((1,)), dataset.get_space()
    if dataset.get_create_plist().get_layout() == h5d.CONTIGUOUS and dataset.get_offset() is None:
        # Left to itself, the library allocates without filling unless a fill value is set.
        whole = np.zeros(dataset.shape, f"V{kind.get_size()}")
        dataset.read(h5s.ALL, h5s.ALL, whole, mtype=kind)
        dataset.write(h5s.ALL, h5s.ALL, whole, mtype=kind)
    raw = np.zeros(1, f"V{kind.get_size()}")
    space.select_hyperslab(tuple(source), (1,) * len(source))
    dataset.read(one, space, raw, mtype=kind)
    space.select_hyperslab(tuple(target), (1,) * len(target))
    dataset.write(one, space, raw, mtype=kind)


def add_to(path, most=12):
    """Have the library extend the first groups, attribute lists and chunk indexes, and read that back."""
    names = []
    with h5py.File(path, "r+") as file:
        h5o.visit(file["/"].id, names.append)
        names = [b"/"] + names[:most]
        for name in names:
            node = h5o.open(file.id, name)
            for i in range(10):
                attribute = h5a.create(node, b"library %d" % i, h5t.STD_I32LE, h5s.create_simple((3,)))
                attribute.write(np.full(3, i, "i4"))
                attribute.close()
                if isinstance(node, h5py.h5g.GroupID):
                    h5py.Group(node)[f"library {i}"] = np.full(700, i)
    with h5py.File(path, "r") as file:
        assert file["library 9"][699] == 9
        assert all(h5a.exists(h5o.open(file.id, name), b"library 9") for name in names)


class LinkClass(ctypes.Structure):
    _fields_ = [("version", ctypes.c_int), ("id", ctypes.c_int)] + [
        (name, ctypes.c_void_p) for name in ("comment", "create", "move", "copy", "follow", "delete", "query")
    ]


# The library deletes a user-defined link only if its class is registered.
NOWHERE = ctypes.CFUNCTYPE(ctypes.c_int64)(lambda: -1)
for number in range(65, 256):
    C.H5Lregister(ctypes.byref(LinkClass(1, number, follow=ctypes.cast(NOWHERE, ctypes.c_void_p))))

for line in sys.stdin:
    result = ""
    try:
        exec(base64.b64decode(line).decode())
        answer = "+" + str(result)
    except Exception:
        answer = "-" + traceback.format_exc()
    if answer[0] == "-":
        for handle in h5f.get_obj_ids(types=h5f.OBJ_FILE):
            h5py.File(handle).close()
    print(base64.b64encode(answer.encode(errors="replace")).decode(), flush=True)
