package io.github.jvol.tck.wrong;

import io.github.jvol.connectors.forward.ForwardingStore;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.FileId;
import io.github.jvol.spi.Locking;
import io.github.jvol.spi.Options;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import io.github.jvol.tck.wrong.Fault.Draft;
import io.github.jvol.tck.wrong.Fault.Passing;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Faults in naming, making and closing files. */
final class FileFaults {
  private static final Map<FileId, String> CONTAINERS = new ConcurrentHashMap<>();
  private static final List<InputStream> LEAKED = new CopyOnWriteArrayList<>();

  static final List<Fault> ALL =
      List.of(
          new Fault(
              "create-overwrites",
              "1.2",
              "creating the file again",
              inner ->
                  new Passing(inner) {
                    @Override
                    public Store create(Request request, boolean replace) {
                      return super.create(request, true);
                    }
                  }),
          new Fault(
              "open-creates",
              "1.3",
              "editing a missing file",
              inner ->
                  new Passing(inner) {
                    @Override
                    public Store open(Request request, boolean writable) {
                      try {
                        return super.open(request, writable);
                      } catch (NotFoundException e) {
                        if (!writable) {
                          throw e;
                        }
                        Store store = create(request, false);
                        store.publish();
                        return store;
                      }
                    }
                  }),
          new Fault(
              "publishes-at-once",
              "1.5",
              "opening an unpublished file",
              inner ->
                  new Passing(inner) {
                    @Override
                    public Store create(Request request, boolean replace) {
                      Store store = super.create(request, replace);
                      store.publish();
                      return new ForwardingStore(store) {
                        @Override
                        public void publish() {}
                      };
                    }
                  }),
          new Fault(
              "truncates-before-replacing",
              "1.6",
              "NotFoundException",
              inner ->
                  new Passing(inner) {
                    @Override
                    public Store create(Request request, boolean replace) {
                      if (replace) {
                        delete(request);
                      }
                      return super.create(request, false);
                    }
                  }),
          new Fault(
              "delete-only-prunes",
              "1.8",
              "opening a deleted file",
              inner ->
                  new Passing(inner) {
                    @Override
                    public void delete(Request request) {
                      try (Store store = open(request, true)) {
                        store.prune(Long.MAX_VALUE);
                      }
                    }
                  }),
          Fault.inStore(
              "hashes-the-lower-case-name",
              "10.2",
              "Mixed Case",
              (store, request) ->
                  new ForwardingStore(store) {
                    @Override
                    public FileId id() {
                      return FileId.of(request.name().toLowerCase(Locale.ROOT));
                    }
                  }),
          new Fault(
              "confuses-colliding-names",
              "10.3",
              "opening the other name",
              inner ->
                  new Passing(inner) {
                    private Request container(Request request) {
                      return request.withName(
                          CONTAINERS.computeIfAbsent(request.id(), id -> request.name()));
                    }

                    @Override
                    public Store open(Request request, boolean writable) {
                      return super.open(container(request), writable);
                    }

                    @Override
                    public Store create(Request request, boolean replace) {
                      return super.create(container(request), replace);
                    }
                  }),
          new Fault(
              "foreign-file-is-missing",
              "11.5",
              "opening a text file",
              inner ->
                  new Passing(inner) {
                    @Override
                    public Store open(Request request, boolean writable) {
                      try {
                        return super.open(request, writable);
                      } catch (CorruptException e) {
                        throw new NotFoundException("there is no such file", e);
                      }
                    }
                  }),
          Fault.inTransaction(
              "close-commits",
              "13.1",
              "the epochs",
              inner ->
                  new Draft(inner) {
                    private boolean committed;

                    @Override
                    public StoreView commit() {
                      committed = true;
                      return super.commit();
                    }

                    @Override
                    public void close() {
                      if (!committed) {
                        commit();
                      }
                      super.close();
                    }
                  }),
          Fault.inStore(
              "leaks-a-descriptor",
              "13.5",
              "more descriptors are open",
              (store, request) -> {
                if (Files.exists(request.path())) {
                  LEAKED.add(read(request.path()));
                }
                return store;
              }),
          // Closing any descriptor of a file drops the process's POSIX locks on it.
          new Fault(
              "a-refused-thread-drops-the-lock",
              "14.3",
              "COMMIT in a second process",
              inner ->
                  new Fault.Passing(inner) {
                    @Override
                    public Store open(Request request, boolean writable) {
                      Store unlocked =
                          super.open(request.with(Options.LOCKING, Locking.OFF), writable);
                      return new ForwardingStore(unlocked) {
                        @Override
                        public StoreTransaction begin() {
                          Runnable unlock = lockPlainly(request.path());
                          return new Draft(super.begin()) {
                            @Override
                            public void close() {
                              super.close();
                              unlock.run();
                            }
                          };
                        }
                      };
                    }
                  }),
          Fault.inStore(
              "lock-file-outlives-its-writer",
              "14.6",
              "BusyException",
              (store, request) ->
                  new ForwardingStore(store) {
                    @Override
                    public StoreTransaction begin() {
                      File lock = new File(request.name() + ".lock");
                      if (!lock.mkdir()) {
                        throw new BusyException("the lock file exists");
                      }
                      return new Draft(super.begin()) {
                        @Override
                        public void close() {
                          super.close();
                          lock.delete();
                        }
                      };
                    }
                  }));

  private FileFaults() {}

  private static InputStream read(Path file) {
    try {
      return new FileInputStream(file.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Runnable lockPlainly(Path file) {
    try {
      FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
      try {
        if (channel.tryLock() != null) {
          return () -> close(channel);
        }
      } catch (OverlappingFileLockException e) {
        // Another thread has it.
      }
      channel.close();
      throw new BusyException("the file is locked");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void close(FileChannel channel) {
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
