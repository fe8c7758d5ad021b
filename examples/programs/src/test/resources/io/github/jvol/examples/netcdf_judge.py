"""netCDF's own tools as the judges of files that jvol wrote or changed."""
import glob, os, shutil, subprocess, sys, traceback, warnings
import h5netcdf, h5py, netCDF4, numpy as np
from numpy.testing import assert_array_equal

warnings.simplefilter("ignore")


def ncdump(*args):
    done = subprocess.run([os.path.join(os.path.dirname(sys.executable), "ncdump"), *args], capture_output=True)
    assert done.returncode == 0, (args, done.returncode, done.stderr)
    return done.stdout.decode(errors="replace")


def variables(group, path=""):
    found = {f"{path}/{name}": variable for name, variable in group.variables.items()}
    for name, child in group.groups.items():
        found.update(variables(child, f"{path}/{name}"))
    return found


def raw(variable):
    variable.set_auto_maskandscale(False)
    variable.set_auto_chartostring(False)
    return np.asarray(variable[...])


def attachments(path):
    """Both sides of each attachment, which must agree and lead somewhere."""
    forward, back = set(), set()
    with h5py.File(path) as f:
        def look(name, node):
            for axis, scales in enumerate(node.attrs.get("DIMENSION_LIST", [])):
                forward.update((node.id, axis, f[scale].id) for scale in scales)
            back.update((f[dataset].id, axis, node.id) for dataset, axis in node.attrs.get("REFERENCE_LIST", []))
        f.visititems(look)
        assert forward == back
        return len(forward)


def appends(path):
    """netCDF adds a dimension and a variable, and a record to each unlimited dimension of the root."""
    grown = {}
    with netCDF4.Dataset(path, "a") as f:
        for name, dimension in list(f.dimensions.items()):
            if dimension.isunlimited():
                grown[name] = len(dimension) + 1
                f.createVariable(f"along_{name}", "i4", (name,))[grown[name] - 1] = 7
        f.createDimension("later", 2)
        f.createVariable("appended", "f4", ("later",))[:] = [1, 2]
    with netCDF4.Dataset(path) as f:
        assert f["appended"].dimensions == ("later",) and list(f["appended"][:]) == [1, 2]
        assert all(len(f.dimensions[name]) == n and f[f"along_{name}"][-1] == 7 for name, n in grown.items())


def each(paths, check):
    faults = 0
    for path in paths:
        print(path, flush=True)
        try:
            check(path)
        except Exception:
            faults += 1
            print(path, traceback.format_exc(limit=-3), file=sys.stderr)
    assert not faults


def cf(hours):
    import xarray
    field = [[271, 272, 273], [281, 282, 283]]
    text = ncdump("cf.nc")
    for line in (f"time = UNLIMITED ; // ({len(hours)} currently)", "float tas(time, lat, lon) ;",
                 "\ttas:_FillValue = -999.f ;", '\ttas:units = "K" ;', '\t:Conventions = "CF-1.8" ;'):
        assert line in text, text
    with h5netcdf.File("cf.nc") as f:
        assert f["tas"].dimensions == ("time", "lat", "lon") and f.dimensions["time"].isunlimited()
    for engine in "netcdf4", "h5netcdf":
        with xarray.open_dataset("cf.nc", engine=engine) as f:
            assert_array_equal(f.time, np.datetime64("2026-01-01") + np.array(hours, "timedelta64[h]"))
            assert_array_equal(f.tas, [field] * len(hours))
            assert f.tas.sel(lat=60, lon=10)[0] == 282 and f.lat.units == "degrees_north"
    with netCDF4.Dataset("cf.nc", "a") as f:
        f["time"][len(hours)], f["tas"][len(hours)] = hours[-1] + 6, field


def kinds():
    ncdump("kinds.nc")
    with netCDF4.Dataset("kinds.nc") as f, h5netcdf.File("kinds.nc", decode_vlen_strings=True) as other:
        for code in "i1 i2 i4 i8 u1 u2 u4 u8 f4 f8".split():
            assert f[code].dtype == code and list(raw(f[code])) == [np.array(netCDF4.default_fillvals[code], code)] * 2
        assert f["x"].dimensions == ("y", "x") and f["scalar"].shape == () and f["scalar"][...] == 3
        assert list(f["words"][:]) == ["één", ""] and list(raw(f["letters"])) == [b"a", b"-"]
        assert f["flag"].datatype.enum_dict == {"FALSE": 0, "TRUE": 1}
        assert f["g/both"].dimensions == ("t", "u") and f["g/both"][:].tolist() == [[1, None], [2, 3]]
        assert (f.empty, f.unit, f.long) == ("", "°C", "x" * 70_000) and other.attrs["unit"] == "°C"
        assert f["i1"].valid_min.dtype == "i1" and f["i2"].valid_min.dtype == "i2"
        for path, variable in variables(f).items():
            assert (other[path].dimensions, other[path].shape) == (variable.dimensions, variable.shape), path
    appends("kinds.nc")


def make_scales():
    with h5py.File("scales.h5", "w") as f:
        f["v"], f["w"], f["x"] = np.zeros((2, 3)), np.zeros(2), [1, 2]
        f["x"].make_scale("depth")
        f["v"].dims[0].attach_scale(f["x"])
        f["w"].dims[0].attach_scale(f["x"])
        f["v"].dims[0].label = "down"


def scales():
    assert attachments("scales.h5") == 4 and attachments("alone.h5") == 0
    with h5py.File("scales.h5", "r+") as f, h5py.File("alone.h5") as alone:
        assert [len(d) for d in alone["v"].dims] == [0, 0]
        for v in f["v"], f["twin"]:
            assert [(d.label, d.keys()) for d in v.dims] == [("down", ["depth"]), ("across", ["y"])]
            assert h5py.h5ds.is_attached(v.id, f["y"].id, 1)
        f["v"].dims[1].detach_scale(f["y"])
        f["v"].dims[0].attach_scale(f["y"])
    assert attachments("scales.h5") == 4


def define(f, depth):
    """Each variable says what its shape must be, and is filled with its own number."""
    count = 0

    def variable(group, name, *dimensions):
        nonlocal count
        count += 1
        shape = [{"time": 2, "x": 3, "y": 4, "nv": 5, "s": 6, "z": 7}[d] for d in dimensions]
        made = group.createVariable(name, "f4", dimensions)
        made[tuple(slice(n) for n in shape)] = np.full(shape, count)
        made.setncattr("extent", np.array(shape + [count], "i4"))

    for name, length in ("nv", 5), ("time", None), ("x", 3), ("y", 4), ("s", 6):
        f.createDimension(name, length)
    for names in ["v", "time", "y", "x"], ["x", "x"], ["time", "time"], ["y", "y"], ["bounds", "x", "nv"], ["s", "s", "nv"]:
        variable(f, *names)
    if depth > 0:
        g = f.createGroup("g")
        g.createDimension("z", 7)
        variable(g, "z", "z")
        variable(g, "w", "time", "z")
    if depth > 1:
        variable(g.createGroup("h"), "deep", "z", "x")


def make_originals():
    import h5netcdf.legacyapi
    for name, format in ("enhanced", "NETCDF4"), ("classic", "NETCDF4_CLASSIC"), ("old", "NETCDF4"):
        with netCDF4.Dataset(name + ".h5", "w", format=format) as f:
            define(f, 0 if name == "classic" else 2)
    with h5netcdf.legacyapi.Dataset("h5netcdf.h5", "w") as f:
        define(f, 1)
    with h5py.File("old.h5", "r+") as f:  # as before netCDF 4.1
        del f.attrs["_NCProperties"], f["s"].attrs["_Netcdf4Coordinates"]
        def age(name, node):
            for attribute in "_Netcdf4Dimid", "_Netcdf4Coordinates":
                node.attrs.pop(attribute, None)
        f.visititems(age)
        order = [name for name in f if f[name].attrs.get("CLASS") == b"DIMENSION_SCALE"]
        f["s"].attrs["_Netcdf4Coordinates"] = np.array([order.index("s"), order.index("nv")], "i4")


def changed(path):
    attachments(path)
    ncdump(path)
    with netCDF4.Dataset(path) as f, h5netcdf.File(path, phony_dims="sort") as other:
        for name, variable in variables(f).items():
            *shape, number = np.atleast_1d(variable.extent)
            assert list(variable.shape) == shape and (raw(variable) == number).all(), name
            if not path.startswith("part"):
                assert not any(d.startswith("phony") for d in variable.dimensions), name
                assert (other[name].dimensions, other[name].shape) == (variable.dimensions, variable.shape), name
    if not path.startswith("part"):
        appends(path)


def corpus(folder):
    """Prints the netCDF files that netCDF4 can append to."""
    with open(folder + "/MANIFEST.tsv") as manifest:
        names = [line.split("\t")[0] for line in manifest][1:]
    for name in names:
        with open(f"{folder}/{name}", "rb") as f:
            if not name.endswith((".nc", ".nc4")) and b"_NCProperties" not in f.read():
                continue
        trial = shutil.copyfile(f"{folder}/{name}", "trial-" + os.path.basename(name))
        try:
            netCDF4.Dataset(trial, "a").close()
        except (OSError, TypeError):
            continue
        print(name)


def named(variable):
    return [name.removesuffix("_2") for name in variable.dimensions if not name.startswith("phony")]


def edited(path, original, renamed, deleted):
    """All that was not changed is as in the original, and netCDF appends."""
    text = ncdump(path)
    assert ':title = "edited by jvol, at some length" ;' in text and "string :title" not in text
    assert "group: results {" in text
    try:
        attachments(original)
    except (AssertionError, KeyError, ValueError):
        pass  # netCDF itself has left some attachments with one side
    else:
        attachments(path)
    with netCDF4.Dataset(original) as old, netCDF4.Dataset(path) as new:
        assert list(new["added"][:]) == [1, 2]
        assert new["results/mean"][0] == 1.5 if path.startswith("plain") else new.data_model == old.data_model
        before, after = variables(old), variables(new)
        assert deleted not in after and renamed not in after
        for name, was in before.items():
            if name != deleted:
                now = after[name + "_2" if name == renamed else name]
                assert now.shape == was.shape and now.ncattrs() == was.ncattrs(), name
                assert now.dtype == was.dtype and named(now) == named(was), name
                assert repr(raw(now).tolist()) == repr(raw(was).tolist()) if raw(was).dtype.kind in "OV" \
                    else raw(now).tobytes() == raw(was).tobytes(), name
    with h5netcdf.File(path, phony_dims="sort") as other:
        assert all(dimension.size >= 0 for dimension in other.dimensions.values())
    appends(path)


def all_edited():
    with open("edits.tsv") as lines:
        edits = {line.split("\t")[0]: line.rstrip("\n").split("\t") for line in lines}
    each(edits, lambda path: edited(*edits[path]))
