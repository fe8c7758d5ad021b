package io.github.jvol.tck.wrong;

import static io.github.jvol.type.Datatypes.INT32;

import io.github.jvol.connectors.forward.ForwardingStore;
import io.github.jvol.connectors.forward.ForwardingTransaction;
import io.github.jvol.connectors.forward.ForwardingView;
import io.github.jvol.error.StorageException;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.ElementSource;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.Name;
import io.github.jvol.model.Token;
import io.github.jvol.space.Hyperslab;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.wrong.Fault.Draft;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Faults in datasets and selections. */
final class DataFaults {
  static final List<Fault> ALL =
      List.of(
          Fault.inView(
              "leaves-unwritten-elements-alone",
              "7.3",
              "array contents differ",
              view ->
                  new ForwardingView(view) {
                    @Override
                    public void read(Token dataset, Region region, ElementSink sink) {
                      if (storedBytes(dataset).orElse(1) > 0) {
                        super.read(dataset, region, sink);
                      }
                    }
                  }),
          Fault.inTransaction(
              "skips-writes-of-the-fill-value",
              "7.4",
              "the values of",
              inner ->
                  new Draft(inner) {
                    @Override
                    public void write(Token dataset, Region region, ElementSource source) {
                      Elements values = pull(this, dataset, region, source);
                      if (!values.equals(
                          RuleChecks.pick(
                              dataset(dataset).fillOrZero(), new int[values.count()]))) {
                        super.write(dataset, region, values);
                      }
                    }
                  }),
          Fault.inTransaction(
              "pulls-values-at-the-next-read",
              "7.5",
              "but was: <-1>",
              inner ->
                  new Draft(inner) {
                    private final Deque<Runnable> waiting = new ArrayDeque<>();

                    @Override
                    public void write(Token dataset, Region region, ElementSource source) {
                      waiting.add(() -> super.write(dataset, region, source));
                    }

                    @Override
                    public void read(Token dataset, Region region, ElementSink sink) {
                      while (!waiting.isEmpty()) {
                        waiting.pop().run();
                      }
                      super.read(dataset, region, sink);
                    }
                  }),
          Fault.inTransaction(
              "resizes-like-a-flat-array",
              "7.6",
              "the values of d",
              inner ->
                  new Draft(inner) {
                    @Override
                    public void resize(Token dataset, Shape shape) {
                      Elements old = fetch(this, dataset, Region.all(dataset(dataset).shape()));
                      super.resize(dataset, shape);
                      write(
                          dataset,
                          at(shape, LongStream.range(0, Math.min(old.count(), shape.count()))),
                          old);
                    }
                  }),
          Fault.inTransaction(
              "keeps-old-values-after-a-shrink",
              "7.7",
              "the values of d",
              inner ->
                  new Draft(inner) {
                    private final Map<Shape, Elements> before = new HashMap<>();

                    @Override
                    public void resize(Token dataset, Shape shape) {
                      Shape old = dataset(dataset).shape();
                      before.put(old, fetch(this, dataset, Region.all(old)));
                      super.resize(dataset, shape);
                      if (before.containsKey(shape)) {
                        write(dataset, Region.all(shape), before.get(shape));
                      }
                    }
                  }),
          inRegions(
              "coordinates-have-32-bits",
              "7.9",
              "array contents differ",
              region -> at(region.shape(), offsets(region).map(offset -> offset % (3L << 32)))),
          Fault.inTransaction(
              "drops-the-filters",
              "7.11",
              "the filters",
              inner ->
                  new Draft(inner) {
                    @Override
                    public Token createDataset(Token parent, Name name, DatasetInfo info) {
                      return super.createDataset(
                          parent,
                          name,
                          DatasetInfo.chunked(info.type(), info.shape(), info.chunk()));
                    }
                  }),
          Fault.inView(
              "lists-chunks-by-element-offset",
              "7.12",
              "[0, 4]",
              view ->
                  new ForwardingView(view) {
                    @Override
                    public void forEachChunk(Token dataset, Consumer<long[]> visitor) {
                      Shape chunk = dataset(dataset).chunk();
                      super.forEachChunk(
                          dataset,
                          at ->
                              visitor.accept(
                                  IntStream.range(0, at.length)
                                      .mapToLong(d -> at[d] * chunk.dim(d))
                                      .toArray()));
                    }
                  }),
          Fault.inView(
              "drops-the-filter-mask",
              "7.13",
              "skippedFilters=1",
              view ->
                  new ForwardingView(view) {
                    @Override
                    public Optional<EncodedChunk> readChunk(Token dataset, long[] chunk) {
                      return super.readChunk(dataset, chunk)
                          .map(stored -> new EncodedChunk(stored.bytes(), 0));
                    }
                  }),
          inRegions(
              "ignores-a-box's-start",
              "8.2",
              "shrunk from",
              region ->
                  region.toSelection() instanceof Hyperslab slab
                      ? Selection.box(new long[slab.rank()], sizes(slab)).within(region.shape())
                      : region),
          inRegions(
              "ignores-a-hyperslab's-block",
              "8.3",
              "shrunk from",
              region ->
                  region.toSelection() instanceof Hyperslab slab
                      ? Selection.hyperslab(
                              each(slab, slab::start),
                              each(slab, slab::stride),
                              each(slab, slab::count),
                              each(slab, d -> slab.count(d) > 1 ? 1 : slab.block(d)))
                          .within(region.shape())
                      : region),
          inRegions(
              "walks-a-union-part-by-part",
              "8.4",
              "shrunk from",
              region ->
                  region.toSelection() instanceof Selection.Union union
                      ? at(
                          region.shape(),
                          union.parts().stream()
                              .flatMapToLong(part -> offsets(part.within(region.shape()))))
                      : region),
          inRegions(
              "sorts-points",
              "8.5",
              "shrunk from",
              region ->
                  region.isAscending() ? region : at(region.shape(), offsets(region).sorted())),
          Fault.inTransaction(
              "first-of-two-writes-to-a-point-wins",
              "8.6",
              "shrunk from",
              inner ->
                  new Draft(inner) {
                    @Override
                    public void write(Token dataset, Region region, ElementSource source) {
                      Elements values = pull(this, dataset, region, source);
                      super.write(
                          dataset,
                          region,
                          RuleChecks.pick(
                              values,
                              offsets(region)
                                  .mapToInt(offset -> (int) region.indexOf(offset))
                                  .toArray()));
                    }
                  }),
          Fault.inTransaction(
              "wraps-the-source's-failure",
              "11.3",
              "the write failed",
              inner ->
                  new Draft(inner) {
                    @Override
                    public void write(Token dataset, Region region, ElementSource source) {
                      try {
                        super.write(dataset, region, source);
                      } catch (RuntimeException e) {
                        throw new StorageException("the write failed", e);
                      }
                    }
                  }),
          Fault.inView(
              "threads-share-a-buffer",
              "12.1",
              "expected",
              view ->
                  new ForwardingView(view) {
                    private final Elements scratch = Elements.allocate(INT32, 2000);

                    @Override
                    public void read(Token dataset, Region region, ElementSink sink) {
                      super.read(dataset, region, scratch);
                      sink.put(0, scratch, 0, 1, (int) region.count());
                    }
                  }),
          Fault.inView(
              "fills-first-and-then-reads",
              "16.4",
              "how often element 0 was given",
              view ->
                  new ForwardingView(view) {
                    @Override
                    public void read(Token dataset, Region region, ElementSink sink) {
                      sink.put(0, dataset(dataset).fillOrZero(), 0, 0, (int) region.count());
                      super.read(dataset, region, sink);
                    }
                  }),
          Fault.inView(
              "swallows-the-sink's-failure",
              "16.6",
              "nothing was thrown",
              view ->
                  new ForwardingView(view) {
                    @Override
                    public void read(Token dataset, Region region, ElementSink sink) {
                      // As when nobody asks a pool's task how it ended.
                      CompletableFuture.runAsync(
                              () -> super.read(dataset, region, sink), Runnable::run)
                          .exceptionally(lost -> null)
                          .join();
                    }
                  }),
          Fault.inView(
              "reports-no-stored-bytes",
              "16.8",
              "said not to be stored",
              view ->
                  new ForwardingView(view) {
                    @Override
                    public OptionalLong storedBytes(Token dataset) {
                      return OptionalLong.of(0);
                    }
                  }));

  private DataFaults() {}

  /** Misreads regions in the same way for reads and writes, so that a round trip looks right. */
  private static Fault inRegions(
      String name, String rule, String symptom, UnaryOperator<Region> misread) {
    UnaryOperator<StoreView> views =
        view ->
            new ForwardingView(view) {
              @Override
              public void read(Token dataset, Region region, ElementSink sink) {
                super.read(dataset, misread.apply(region), sink);
              }
            };
    return Fault.inStore(
        name,
        rule,
        symptom,
        (store, request) ->
            new ForwardingStore(store) {
              @Override
              protected StoreView wrapView(StoreView view) {
                return views.apply(view);
              }

              @Override
              protected StoreTransaction wrapTransaction(StoreTransaction transaction) {
                return new ForwardingTransaction(transaction, views) {
                  @Override
                  public void write(Token dataset, Region region, ElementSource source) {
                    super.write(dataset, misread.apply(region), source);
                  }
                };
              }
            });
  }

  static Elements pull(StoreView view, Token dataset, Region region, ElementSource source) {
    Elements values = Elements.allocate(view.dataset(dataset).type(), region.count());
    source.get(0, values, 0, 1, values.count());
    return values;
  }

  static Elements fetch(StoreView view, Token dataset, Region region) {
    Elements values = Elements.allocate(view.dataset(dataset).type(), region.count());
    view.read(dataset, region, values);
    return values;
  }

  private static LongStream offsets(Region region) {
    LongStream.Builder offsets = LongStream.builder();
    region.forEachRun(
        (index, offset, step, count) ->
            LongStream.range(0, count).forEach(i -> offsets.add(offset + i * step)));
    return offsets.build();
  }

  private static Region at(Shape shape, LongStream offsets) {
    return Selection.points(offsets.mapToObj(shape::coordinatesOf).toArray(long[][]::new))
        .within(shape);
  }

  private static long[] each(Hyperslab slab, IntToLongFunction value) {
    return IntStream.range(0, slab.rank()).mapToLong(value).toArray();
  }

  private static long[] sizes(Hyperslab slab) {
    return each(slab, d -> slab.count(d) * slab.block(d));
  }
}
