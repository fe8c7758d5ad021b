"""Makes the tutorial's weather.h5 with h5py. The values are invented."""
import h5py
import numpy as np

hours = np.arange(48)[:, None]
with h5py.File("weather.h5", "w") as f:
    f.attrs["title"] = "Three stations, two days"
    f["stations"] = ["harbour", "airport", "summit"]
    values = np.round([12, 10, 2] - 4 * np.cos(2 * np.pi * (hours - 3) / 24), 1)
    values[30, 1] = -999
    t = f.create_dataset("hourly/temperature", data=values, dtype="f4", maxshape=(None, 3), chunks=(24, 3),
                         compression="gzip", track_times=False)
    t.attrs["units"] = "degC"
