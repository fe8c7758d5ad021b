package io.github.jvol.h5;

import io.github.jvol.connectors.place.StagingFolder;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.journal.Journal;
import io.github.jvol.h5.storage.FileStorage;
import io.github.jvol.h5.storage.Lanes;
import io.github.jvol.h5.storage.NewPlaceFile;
import io.github.jvol.h5.storage.PlaceStorage;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.superblock.EmptyFile;
import io.github.jvol.h5.write.LentSpaceWriter;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Options;
import io.github.jvol.spi.PartWriter;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Stager;
import io.github.jvol.spi.Store;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The connector {@code native}: ordinary HDF5 files, with their history inside them. */
public final class NativeConnector implements Connector {
  private static final Descriptor DESCRIPTOR =
      Descriptor.of(
              SPI_VERSION,
              "native",
              Descriptor.versionOf(NativeConnector.class),
              "HDF5 files, changed in place with atomic commits and history")
          .withCapabilities(Capability.allExcept())
          .adding(
              Capability.VIRTUAL_DATASETS,
              Capability.USER_BLOCKS,
              Capability.DETAILS,
              Capability.COMPACTION)
          .inPlaces()
          .withOptions(Options.EXCLUSIVE);

  /** Called by {@link java.util.ServiceLoader}. */
  public NativeConnector() {}

  @Override
  public Descriptor descriptor() {
    return DESCRIPTOR;
  }

  @Override
  public Store open(Request request, boolean writable) {
    if (writable && isChangeableElsewhere(request)) {
      PlaceStorage file = PlaceStorage.existing(request);
      return optimistic(request, file, file, Journal.open(file, false, OptimisticTurns.MODE));
    } else if (writable || request.isOnDisk()) {
      return open(request, FileStorage.open(request.path(), writable, request.locking()), writable);
    }
    return openSource(request);
  }

  /** Opens the HDF5 file in some storage. It owns the storage from now on, also if it fails. */
  public static Store open(Request request, Storage storage, boolean writable) {
    return open(request, storage, writable, NativeConnector::openSource);
  }

  /** Does the same, with another way to open the files that virtual datasets name. */
  public static Store open(
      Request request, Storage storage, boolean writable, Function<Request, Store> sources) {
    return new NativeStore(
        request, storage, Journal.open(storage, writable, modeOf(request)), sources);
  }

  private static boolean isChangeableElsewhere(Request request) {
    boolean changeable = request.place().changing().isPresent();
    if (changeable && modeOf(request).exclusive()) {
      throw new UnsupportedException("the option exclusive needs a lock, and this place has none");
    }
    return changeable;
  }

  private static Store optimistic(
      Request request, PlaceStorage file, Storage storage, Journal journal) {
    try {
      return new NativeStore(
          request,
          storage,
          journal,
          NativeConnector::openSource,
          new OptimisticTurns(file, journal));
    } catch (RuntimeException | Error e) {
      journal.close();
      throw e;
    }
  }

  private static Store createElsewhere(
      Request request, PlaceStorage file, NewPlaceFile made, byte[] content) {
    return isChangeableElsewhere(request)
        ? optimistic(request, file, made, Journal.create(made, content, OptimisticTurns.MODE))
        : create(request, made, content);
  }

  private static Store openSource(Request request) {
    return open(request, PlaceStorage.open(request), false);
  }

  @Override
  public Store create(Request request, boolean replace) {
    byte[] content = EmptyFile.behind(request.userBlock());
    if (!request.isOnDisk()) {
      PlaceStorage file = new PlaceStorage(request);
      return createElsewhere(request, file, new NewPlaceFile(file, replace), content);
    } else if (replace) {
      SwmrWriters.checkNone(request.path());
    }
    return create(request, FileStorage.create(request.path(), replace, request.locking()), content);
  }

  @Override
  public Store rewrite(Request request) {
    Storage old =
        request.isOnDisk()
            ? FileStorage.open(request.path(), true, request.locking())
            : PlaceStorage.existing(request);
    try {
      if (request.isOnDisk()) {
        old.lock();
      }
      Journal.checkRewritable(old);
      byte[] userBlock;
      try (Store store = open(request, false)) {
        userBlock = store.latest().userBlock();
      }
      byte[] content = EmptyFile.behind(userBlock);
      return old instanceof PlaceStorage file
          ? createElsewhere(request, file, NewPlaceFile.succeeding(file), content)
          : create(request, ((FileStorage) old).successor(), content);
    } catch (RuntimeException | Error e) {
      old.close();
      throw e;
    }
  }

  /** Makes an HDF5 file in empty storage. It owns the storage from now on, also if it fails. */
  public static Store create(Request request, Storage storage) {
    return create(request, storage, EmptyFile.bytes());
  }

  /** Does the same for a file that records the settings of its storage. */
  public static Store create(Request request, Storage storage, DriverInfo driver) {
    return create(request, storage, driver, NativeConnector::openSource);
  }

  /** Does the same, with another way to open the files that virtual datasets name. */
  public static Store create(
      Request request, Storage storage, DriverInfo driver, Function<Request, Store> sources) {
    return new NativeStore(
        request, storage, Journal.create(storage, driver.emptyFile(), modeOf(request)), sources);
  }

  private static Store create(Request request, Storage storage, byte[] content) {
    return new NativeStore(
        request,
        storage,
        Journal.create(storage, content, modeOf(request)),
        NativeConnector::openSource);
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
  public Optional<Stager> stager(Request request, byte[] handle) {
    return Optional.of(StagingFolder.stager(request, handle));
  }

  @Override
  public void delete(Request request) {
    try (Storage storage =
        request.isOnDisk()
            ? FileStorage.open(request.path(), false, request.locking())
            : PlaceStorage.open(request)) {
      if (!Journal.isHdf5(storage)) {
        throw new CorruptException("not an HDF5 file, so it is not deleted");
      } else if (storage instanceof FileStorage local) {
        SwmrWriters.checkNone(request.path());
        local.delete();
      } else {
        NewPlaceFile.delete((PlaceStorage) storage);
      }
    }
  }

  @Override
  public Recognition recognise(Path file) {
    return recognise(() -> FileStorage.open(file, false));
  }

  @Override
  public Recognition recognise(Request file) {
    return recognise(() -> PlaceStorage.open(file));
  }

  private static Recognition recognise(Supplier<Storage> file) {
    try (Storage storage = file.get()) {
      return Journal.isHdf5(storage) ? Recognition.FORMAT : Recognition.NO;
    } catch (JvolException e) {
      return Recognition.NO;
    }
  }
}
