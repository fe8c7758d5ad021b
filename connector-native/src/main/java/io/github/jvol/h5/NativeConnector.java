package io.github.jvol.h5;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.JvolException;
import io.github.jvol.h5.journal.Journal;
import io.github.jvol.h5.storage.FileStorage;
import io.github.jvol.h5.storage.Lanes;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.superblock.EmptyFile;
import io.github.jvol.h5.write.LentSpaceWriter;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Options;
import io.github.jvol.spi.PartWriter;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import java.nio.file.Path;
import java.util.Optional;

/** The connector {@code native}: ordinary HDF5 files, with their history inside them. */
public final class NativeConnector implements Connector {
  /** Called by {@link java.util.ServiceLoader}. */
  public NativeConnector() {}

  @Override
  public Descriptor descriptor() {
    return Descriptor.of(
            SPI_VERSION,
            "native",
            Descriptor.versionOf(NativeConnector.class),
            "HDF5 files, changed in place with atomic commits and history")
        .withCapabilities(Capability.allExcept())
        .withOptions(Options.EXCLUSIVE);
  }

  @Override
  public Store open(Request request, boolean writable) {
    return open(request, FileStorage.open(request.path(), writable, request.locking()), writable);
  }

  /** Opens the HDF5 file in some storage. It owns the storage from now on, also if it fails. */
  public static Store open(Request request, Storage storage, boolean writable) {
    return new NativeStore(request, storage, Journal.open(storage, writable, modeOf(request)));
  }

  @Override
  public Store create(Request request, boolean replace) {
    if (replace) {
      SwmrWriters.checkNone(request.path());
    }
    return create(request, FileStorage.create(request.path(), replace, request.locking()));
  }

  /** Makes an HDF5 file in empty storage. It owns the storage from now on, also if it fails. */
  public static Store create(Request request, Storage storage) {
    return create(request, storage, EmptyFile.bytes());
  }

  /** Does the same for a file that records the settings of its storage. */
  public static Store create(Request request, Storage storage, DriverInfo driver) {
    return create(request, storage, driver.emptyFile());
  }

  private static Store create(Request request, Storage storage, byte[] content) {
    return new NativeStore(request, storage, Journal.create(storage, content, modeOf(request)));
  }

  private static Journal.Mode modeOf(Request request) {
    return new Journal.Mode(request.sync(), request.option(Options.EXCLUSIVE).orElse(false));
  }

  /** Makes a new copy of a file's bytes show its last commit to other libraries, all of it. */
  public static void finishCommit(Storage copy) {
    Journal.finishCommit(copy);
  }

  @Override
  public Optional<PartWriter> join(Request request, byte[] handle) {
    return Optional.of(join(request, FileStorage.join(handle), Lanes.NONE));
  }

  /** Joins the transaction that is open on some storage. The writer owns the storage. */
  public static PartWriter join(Request request, Storage storage, Lanes lanes) {
    return new LentSpaceWriter(request, storage, lanes);
  }

  @Override
  public void delete(Request request) {
    try (FileStorage storage = FileStorage.open(request.path(), false, request.locking())) {
      if (!Journal.isHdf5(storage)) {
        throw new CorruptException("not an HDF5 file, so it is not deleted");
      }
      SwmrWriters.checkNone(request.path());
      storage.delete();
    }
  }

  @Override
  public Recognition recognise(Path file) {
    try (Storage storage = FileStorage.open(file, false)) {
      return Journal.isHdf5(storage) ? Recognition.FORMAT : Recognition.NO;
    } catch (JvolException e) {
      return Recognition.NO;
    }
  }
}
