package io.github.jvol.tck.wrong;

import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.connectors.forward.ForwardingStore;
import io.github.jvol.connectors.forward.ForwardingView;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.StaleException;
import io.github.jvol.error.StorageException;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.ElementSource;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Name;
import io.github.jvol.model.Token;
import io.github.jvol.space.Region;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import io.github.jvol.tck.wrong.Fault.Draft;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Faults in transactions, history and sharing. */
final class EpochFaults {
  private static final Map<String, StoreTransaction> OPEN = new ConcurrentHashMap<>();
  private static final UUID THIS_PROCESS = UUID.randomUUID();

  static final List<Fault> ALL =
      List.of(
          Fault.inStore(
              "shows-uncommitted-data",
              "9.3",
              "the links of epoch 1",
              (store, request) ->
                  new ForwardingStore(store) {
                    @Override
                    public StoreView latest() {
                      StoreTransaction open = OPEN.get(request.name());
                      return open != null ? open : super.latest();
                    }

                    @Override
                    protected StoreTransaction wrapTransaction(StoreTransaction transaction) {
                      OPEN.put(request.name(), transaction);
                      return new Draft(transaction) {
                        @Override
                        public void close() {
                          OPEN.remove(request.name());
                          super.close();
                        }
                      };
                    }
                  }),
          Fault.inStore(
              "reads-past-its-own-writes",
              "9.2",
              "epoch 2",
              (store, request) ->
                  new ForwardingStore(store) {
                    @Override
                    protected StoreTransaction wrapTransaction(StoreTransaction transaction) {
                      StoreView base = latest();
                      return new Draft(transaction) {
                        @Override
                        public Optional<AttributeData> attribute(Token object, Name name) {
                          return base.attribute(object, name);
                        }
                      };
                    }
                  }),
          Fault.inStore(
              "abort-uses-an-epoch",
              "9.4",
              "the epochs",
              (store, request) ->
                  new ForwardingStore(store) {
                    @Override
                    protected StoreTransaction wrapTransaction(StoreTransaction transaction) {
                      return new Draft(transaction) {
                        @Override
                        public void close() {
                          long base = epoch().number();
                          super.close();
                          if (store.latest().epoch().number() == base) {
                            try (StoreTransaction filler = store.begin()) {
                              filler.commit();
                            }
                          }
                        }
                      };
                    }
                  }),
          Fault.inStore(
              "acknowledges-a-commit-early",
              "9.5",
              "the view's epoch",
              (store, request) -> new Late(store)),
          Fault.inStore(
              "acknowledges-early-and-dies",
              "14.6",
              "the epochs",
              (store, request) -> new Late(store)),
          Fault.inStore(
              "acknowledges-long-before-a-kill",
              "14.7",
              "the newest epoch is",
              (store, request) -> new Batching(store)),
          Fault.inStore(
              "waits-for-the-other-writer",
              "9.6",
              "timed out",
              (store, request) ->
                  new ForwardingStore(store) {
                    @Override
                    public StoreTransaction begin() {
                      while (true) {
                        try {
                          return super.begin();
                        } catch (BusyException e) {
                          pause();
                        }
                      }
                    }
                  }),
          Fault.inStore(
              "view-follows-the-newest-epoch",
              "9.8",
              "of epoch 1",
              (store, request) ->
                  new ForwardingStore(store) {
                    @Override
                    protected StoreView wrapView(StoreView view) {
                      return new ForwardingView(view) {
                        @Override
                        public void read(Token dataset, Region region, ElementSink sink) {
                          store.latest().read(dataset, region, sink);
                        }
                      };
                    }
                  }),
          Fault.inStore(
              "future-epoch-is-the-newest",
              "9.9",
              "has not been committed",
              (store, request) ->
                  new ForwardingStore(store) {
                    @Override
                    public StoreView view(long epoch) {
                      return super.view(Math.min(epoch, latest().epoch().number()));
                    }
                  }),
          Fault.inStore(
              "prunes-one-too-many",
              "9.10",
              "the epochs",
              (store, request) ->
                  new ForwardingStore(store) {
                    @Override
                    public void prune(long oldestKept) {
                      super.prune(oldestKept + 1);
                    }
                  }),
          Fault.inStore(
              "pruned-epoch-is-the-oldest",
              "9.11",
              "opening a pruned epoch",
              (store, request) ->
                  new ForwardingStore(store) {
                    @Override
                    public StoreView view(long epoch) {
                      return super.view(Math.max(epoch, epochs().get(0).number()));
                    }
                  }),
          Fault.inView(
              "pruned-data-reads-as-zero",
              "9.11",
              "of epoch",
              view ->
                  new ForwardingView(view) {
                    @Override
                    public void read(Token dataset, Region region, ElementSink sink) {
                      try {
                        super.read(dataset, region, sink);
                      } catch (StaleException e) {
                        sink.put(0, Elements.allocate(INT32, 1), 0, 0, (int) region.count());
                      }
                    }
                  }),
          Fault.inStore(
              "forgets-its-retention",
              "9.13",
              "the retention after reopening",
              (store, request) ->
                  new ForwardingStore(store) {
                    private volatile long retention;

                    @Override
                    public void retain(long epochs) {
                      retention = epochs;
                    }

                    @Override
                    public long retention() {
                      return retention;
                    }
                  }),
          Fault.inView(
              "one-history-for-all-files",
              "9.15",
              "the new file's history",
              view -> inHistory(view, new UUID(0, 0))),
          Fault.inTransaction(
              "put-after-move-is-lost",
              "9.16",
              "shrunk from",
              inner ->
                  new Draft(inner) {
                    private boolean moved;

                    @Override
                    public void moveLink(
                        Token fromGroup, Name fromName, Token toGroup, Name toName) {
                      moved = true;
                      super.moveLink(fromGroup, fromName, toGroup, toName);
                    }

                    @Override
                    public void putAttribute(Token object, Name name, AttributeData data) {
                      if (!moved) {
                        super.putAttribute(object, name, data);
                      }
                    }
                  }),
          Fault.inStore(
              "readers-and-writer-share-a-lock",
              "12.2",
              "a reader beside a writer timed out",
              (store, request) -> new Locking(store)),
          Fault.inStore(
              "writer-and-readers-share-a-lock",
              "12.3",
              "a writer beside a reader timed out",
              (store, request) -> new Locking(store)),
          Fault.inStore(
              "commits-in-two-steps",
              "12.5",
              "of epoch",
              (store, request) ->
                  new ForwardingStore(store) {
                    @Override
                    public StoreView latest() {
                      // The head has moved on, but the data is not there until the writer's second
                      // step.
                      StoreView newest = super.latest();
                      long number = newest.epoch().number();
                      return number < 2 || !OPEN.containsKey(request.name())
                          ? newest
                          : new ForwardingView(view(number - 1)) {
                            @Override
                            public Epoch epoch() {
                              return newest.epoch();
                            }
                          };
                    }

                    @Override
                    protected StoreTransaction wrapTransaction(StoreTransaction transaction) {
                      return new Draft(transaction) {
                        @Override
                        public StoreView commit() {
                          OPEN.put(request.name(), this);
                          StoreView view = super.commit();
                          pause();
                          OPEN.remove(request.name());
                          return view;
                        }
                      };
                    }
                  }),
          Fault.inStore(
              "interrupt-closes-the-channel",
              "12.6",
              "the channel is closed",
              (store, request) ->
                  new ForwardingStore(store) {
                    private volatile boolean closed;

                    @Override
                    protected StoreView wrapView(StoreView view) {
                      return new ForwardingView(view) {
                        @Override
                        public void read(Token dataset, Region region, ElementSink sink) {
                          if (closed || Thread.currentThread().isInterrupted()) {
                            closed = true;
                            throw new StorageException("the channel is closed");
                          }
                          super.read(dataset, region, sink);
                        }
                      };
                    }
                  }),
          Fault.inTransaction(
              "lock-belongs-to-a-thread",
              "12.7",
              "IllegalMonitorStateException",
              inner -> {
                ReentrantLock lock = new ReentrantLock();
                assertTrue(lock.tryLock());
                return new Draft(inner) {
                  @Override
                  public void close() {
                    super.close();
                    lock.unlock();
                  }
                };
              }),
          Fault.inStore(
              "history-id-is-not-stored",
              "14.1",
              "epoch 0 of",
              (store, request) ->
                  new ForwardingStore(store) {
                    @Override
                    public List<Epoch> epochs() {
                      return super.epochs().stream()
                          .map(epoch -> new Epoch(THIS_PROCESS, epoch.number(), epoch.time()))
                          .toList();
                    }

                    @Override
                    protected StoreView wrapView(StoreView view) {
                      return inHistory(view, THIS_PROCESS);
                    }
                  }),
          Fault.inStore(
              "caches-the-newest-epoch",
              "14.4",
              "the view's epoch",
              (store, request) ->
                  new ForwardingStore(store) {
                    private final StoreView opened = store.latest();

                    @Override
                    public StoreView latest() {
                      return opened;
                    }
                  }),
          Fault.inTransaction(
              "holds-the-transaction-in-the-heap",
              "14.8",
              "OutOfMemoryError",
              inner ->
                  new Draft(inner) {
                    private final List<Runnable> log = new ArrayList<>();

                    @Override
                    public void write(Token dataset, Region region, ElementSource source) {
                      Elements values = DataFaults.pull(this, dataset, region, source);
                      log.add(() -> super.write(dataset, region, values));
                    }

                    @Override
                    public StoreView commit() {
                      log.forEach(Runnable::run);
                      return super.commit();
                    }

                    @Override
                    public void close() {
                      log.clear();
                      super.close();
                    }
                  }));

  private EpochFaults() {}

  private static void pause() {
    try {
      Thread.sleep(5);
    } catch (InterruptedException e) {
      throw new StorageException("interrupted", e);
    }
  }

  private static StoreView inHistory(StoreView view, UUID history) {
    return new ForwardingView(view) {
      @Override
      public Epoch epoch() {
        return new Epoch(history, view.epoch().number(), view.epoch().time());
      }
    };
  }

  /** Shows a transaction as the epoch that it will be. */
  private static StoreView asEpoch(StoreTransaction transaction, long number) {
    Epoch epoch = new Epoch(transaction.epoch().history(), number, Instant.now());
    return new ForwardingView(transaction) {
      @Override
      public Epoch epoch() {
        return epoch;
      }
    };
  }

  /** Puts each commit off until the handle is next needed. */
  private static final class Late extends ForwardingStore {
    private StoreTransaction pending;

    Late(Store inner) {
      super(inner);
    }

    private void settle() {
      try (StoreTransaction due = pending) {
        pending = null;
        if (due != null) {
          due.commit();
        }
      }
    }

    @Override
    public StoreTransaction begin() {
      settle();
      StoreTransaction inner = super.begin();
      return new Draft(inner) {
        @Override
        public StoreView commit() {
          pending = inner;
          return asEpoch(inner, epoch().number() + 1);
        }

        @Override
        public void close() {
          if (pending == null) {
            super.close();
          }
        }
      };
    }

    @Override
    public void publish() {
      settle();
      super.publish();
    }

    @Override
    public void close() {
      settle();
      super.close();
    }
  }

  /** Acknowledges commits after the first as they come, and writes them when the handle closes. */
  private static final class Batching extends ForwardingStore {
    private StoreTransaction batch;
    private StoreView newest;

    Batching(Store inner) {
      super(inner);
    }

    @Override
    public StoreView latest() {
      return newest != null ? newest : super.latest();
    }

    @Override
    public StoreTransaction begin() {
      long base = latest().epoch().number();
      if (base == 0) {
        return super.begin();
      }
      batch = batch != null ? batch : super.begin();
      return new Draft(batch) {
        @Override
        public StoreView commit() {
          newest = asEpoch(batch, base + 1);
          return newest;
        }

        @Override
        public void close() {}
      };
    }

    @Override
    public void prune(long oldestKept) {}

    @Override
    public void close() {
      try (StoreTransaction due = batch) {
        if (due != null) {
          due.commit();
        }
      }
      super.close();
    }
  }

  /** Guards a handle with the obvious lock. */
  private static final class Locking extends ForwardingStore {
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    Locking(Store inner) {
      super(inner);
    }

    @Override
    protected StoreView wrapView(StoreView view) {
      return new ForwardingView(view) {
        @Override
        public void read(Token dataset, Region region, ElementSink sink) {
          lock.readLock().lock();
          try {
            super.read(dataset, region, sink);
          } finally {
            lock.readLock().unlock();
          }
        }
      };
    }

    @Override
    @SuppressWarnings("LockNotBeforeTry") // The transaction's end unlocks.
    protected StoreTransaction wrapTransaction(StoreTransaction transaction) {
      lock.writeLock().lock();
      return new Draft(transaction) {
        @Override
        public void close() {
          super.close();
          lock.writeLock().unlock();
        }
      };
    }
  }
}
