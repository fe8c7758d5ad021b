package io.github.jvol.subfiling;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.DriverInfo;
import io.github.jvol.h5.storage.FileStorage;
import io.github.jvol.h5.storage.Storage;
import java.nio.file.Path;
import java.util.List;

/** An existing set, with its files open and checked against one another. */
record OpenSet(SubfileSet set, StripedStorage storage) {
  static OpenSet open(SubfilingSettings settings, boolean writable) {
    Path path = SubfileSet.stubOf(settings.request().path());
    while (true) {
      FileStorage stub = FileStorage.open(path, writable, settings.request().locking());
      boolean replaced = true;
      try {
        OpenSet open = open(path, stub, settings, writable);
        replaced = !stub.stamp().named();
        if (!replaced) {
          return open;
        }
        open.storage().close();
      } catch (CorruptException | NotFoundException e) {
        if (stub.stamp().named()) {
          throw e;
        }
      } finally {
        if (replaced) {
          stub.close();
        }
      }
    }
  }

  private static OpenSet open(
      Path path, FileStorage stub, SubfilingSettings settings, boolean writable) {
    int threads = settings.threads();
    SubfileSet set = new SetFinder(path, settings).find();
    set.firstMissing()
        .ifPresent(
            subfile -> {
              throw new CorruptException(
                  "the subfile %s is missing, one of %d by %s"
                      .formatted(subfile, set.striping().count(), set.configFile().getFileName()));
            });
    if (writable && set.striping().stripe() < SubfilingSettings.MIN_STRIPE) {
      throw new UnsupportedException(
          "a set with stripes below %d bytes can only be read; copy it to change it"
              .formatted(SubfilingSettings.MIN_STRIPE));
    }
    // A stub that h5fuse has filled is a file of its own, and must stay as it is.
    int stubCopy = DriverInfo.isStart(stub) ? (int) Math.min(stub.stamp().size(), 1 << 20) : 0;
    List<FileStorage> subfiles =
        StripedStorage.openAll(
            set.striping().count(), i -> FileStorage.open(set.subfile(i), writable));
    try {
      StripedStorage storage =
          new StripedStorage(set.striping(), subfiles, stub, stubCopy, threads);
      check(storage, set);
      return new OpenSet(set, storage);
    } catch (RuntimeException e) {
      subfiles.forEach(Storage::close);
      throw e;
    }
  }

  private static void check(StripedStorage storage, SubfileSet set) {
    try {
      DriverBlock.check(storage, set);
      DriverInfo.checkWhole(storage);
      storage.seals.check();
    } catch (CorruptException e) {
      throw e.reason().contains(SubfileSet.MARK)
          ? e
          : new CorruptException(
              "%s, read as %s says: %s".formatted(set.subfile(0), set.configFile(), e.reason()), e);
    }
  }
}
