"""Kills a committing JVM at random moments, and checks that no acknowledged commit is lost.

The writer is KillTarget.java, which says what each step leaves. After each kill h5py reads the whole
file as it is, and writes to a copy. The next writer then checks the file through jvol, and goes on.
"""

import argparse
import faulthandler
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import h5py
import numpy

TRIALS_PER_FILE = 25
KEPT_ITEMS = 20
BULK = 5000


def require(condition, what):
    if not condition:
        raise AssertionError(what)


def judge(path, acknowledged):
    """Returns the steps that h5py finds traces of: two if it sees part of a commit."""
    allowed = {acknowledged, acknowledged + 1}
    steps = numpy.arange(1, acknowledged + 1)
    with h5py.File(path, "r") as file:
        for name in ("log", "packed"):
            rows = file[name][()]
            require(len(rows) in allowed, f"{name} has {len(rows)} rows")
            require((rows[:acknowledged] == steps[:, None]).all(), f"{name} has wrong rows")
        notes = file["notes"].asstr()[()].tolist()
        require(notes[:acknowledged] == [f"step {n}" for n in steps], "the notes are wrong")
        items = {int(name): item[()].tolist() for name, item in file["items"].items()}
        require(all(values == [n] for n, values in items.items()), "an item is wrong")
        require(set(steps[1 - KEPT_ITEMS :]) <= set(items), "an item is missing")
        require("bulk" not in file or (file["bulk"][()] == BULK).all(), "the bulk is wrong")
        require(set(file["spare"][()]) <= {0, BULK}, "the spare is wrong")
        seen = {len(file["log"]), len(file["packed"]), len(notes), max(items)}
        seen |= {int(file.attrs["step"]), *file["state"][()].tolist()}
    require(seen <= allowed, f"h5py finds parts of the steps {seen}")
    with h5py.File(shutil.copy(path, path.with_name("copy.h5")), "r+") as file:
        file["items/added"] = steps
        file["log"].resize(acknowledged + 5, axis=0)
    return seen


def await_commit_point(path):
    """Returns as soon as the anchor shows a new epoch, whose patches are then still to come."""

    def epoch(file):
        end = int.from_bytes(os.pread(file.fileno(), 8, 28), "little")
        return os.pread(file.fileno(), 8, end + 40)  # The number, or in version 2 the time.

    with open(path, "rb") as file:
        before = epoch(file)
        while epoch(file) == before:
            pass


def start(java, path, mode, kind, acknowledged):
    """Starts a writer. Returns it and the step that it found, once it has checked that."""
    writer = subprocess.Popen([*java, str(path), mode, kind], stdout=subprocess.PIPE, text=True)
    line = writer.stdout.readline()
    if not line or int(line) - acknowledged not in (0, 1):
        writer.kill()
        raise AssertionError(f"jvol finds step {line.strip()!r} after acknowledging {acknowledged}")
    return writer, int(line)


def kill_repeatedly(java, path, trials, dice, counts):
    # The library's file keeps the journal's first version, until a writer is not plain.
    if dice.random() < 0.7:
        h5py.File(path, "w", libver=("v108", "v108")).close()
    subprocess.run([*java, str(path), "start", "plain"], capture_output=True, check=True)
    acknowledged, seen = 1, {1}
    for trial in range(trials + 1):
        # The HDF5 library loops for ever on some damage.
        faulthandler.dump_traceback_later(30, exit=True)
        mode = "check" if trial == trials else dice.choice(["sync", "nosync"])
        kind = "plain" if trial < trials / 5 else dice.choice(["plain", "versions", "exclusive"])
        writer, found = start(java, path, mode, kind, acknowledged)
        with writer:
            if mode != "check":
                # The first commit of a JVM is slow, so most trials let it pass.
                first = writer.stdout.readline() if dice.random() < 0.9 else ""
                time.sleep(dice.uniform(0, 0.03))
                # Left to chance, few kills would fall between a commit's patches.
                if dice.random() < 0.5:
                    await_commit_point(path)
                writer.kill()
                lines = [found, *(first + writer.stdout.read()).split("\n")[:-1]]
        require(max(seen) <= found, f"h5py saw step {max(seen)}, which jvol did not find")
        counts["finished by jvol"] += seen != {found}
        require(writer.returncode == (0 if mode == "check" else -9), "the writer failed")
        if mode != "check":
            acknowledged = int(lines[-1])
            counts["commits"] += len(lines) - 1
            seen = judge(path, acknowledged)
            counts["kills"] += 1
            counts["seen in part by h5py"] += len(seen) > 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000, help="how many kills (1000)")
    parser.add_argument("--seed", type=int, default=1, help="of the delays and modes (1)")
    parser.add_argument("--java", default="java")
    parser.add_argument("--class-path", required=True)
    arguments = parser.parse_args()
    dice = random.Random(arguments.seed)
    counts = dict.fromkeys(["kills", "commits", "finished by jvol", "seen in part by h5py"], 0)

    folder = Path(tempfile.mkdtemp(prefix="jvol-kills-"))
    java = [arguments.java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
    # A killed JVM leaves its unpacked codecs behind, so they go where they will be removed.
    java += [f"-Djava.io.tmpdir={folder}", "-Xlog:disable", "-cp", arguments.class_path]
    target, path, classes = "io.github.jvol.bench.KillTarget", folder / "run.h5", folder / "classes"
    # An archive of the classes shortens each start. The JVM makes one only from jars.
    rehearsal = [*java, f"-XX:ArchiveClassesAtExit={classes}", target, path, "rehearse", "versions"]
    subprocess.run(rehearsal, capture_output=True, check=False)
    java += [f"-XX:SharedArchiveFile={classes}", target]
    try:
        for done in range(0, arguments.trials, TRIALS_PER_FILE):
            path.unlink(missing_ok=True)
            kill_repeatedly(java, path, min(TRIALS_PER_FILE, arguments.trials - done), dice, counts)
    except Exception as failure:  # Whatever h5py raises is a verdict too.
        sys.exit(f"after {counts['kills']} good trials: {failure!r}; the file is {path}")
    shutil.rmtree(folder)
    print(", ".join(f"{count} {what}" for what, count in counts.items()) + "; none lost")


if __name__ == "__main__":
    main()
