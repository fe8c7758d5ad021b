"""h5py as one of the programs that share a file. It speaks the lines of JvolParty."""
import sys

import h5py
import numpy as np

file = None


def create(path, version):
    with h5py.File(path, "w", libver=(version, "latest")) as new:
        new["slots"] = np.zeros(4096, "i4")
        new.create_dataset("log", (0,), "i4", maxshape=(None,), chunks=(16,), compression="gzip")


def open_file(path, mode, locking="true"):
    global file
    file = h5py.File(path, mode, locking=None if locking == "true" else False)


def write(number, length):
    number = int(number)
    file[f"w{number}"] = np.full(int(length), number, "i4")
    file["slots"][number] = number
    file["log"].resize((len(file["log"]) + 1,))
    file["log"][-1] = number


def close():
    global file
    closing, file = file, None
    closing.close()


def whole():
    slots, log = file["slots"][:], set(file["log"][:].tolist())
    numbers = sorted(int(name[1:]) for name in file if name[0] == "w")
    return [n for n in numbers if slots[n] == n and n in log and (file[f"w{n}"][:] == n).all()]


COMMANDS = dict(create=create, open=open_file, write=write, commit=lambda: file.flush(), close=close, whole=whole)

for line in sys.stdin:
    command, *arguments = line.rstrip("\r\n").split("\t")
    try:
        result = COMMANDS[command](*arguments)
        print("ok" if result is None else result, flush=True)
    except Exception as failure:
        print(f"{type(failure).__name__}:", " ".join(str(failure).split()), flush=True)
