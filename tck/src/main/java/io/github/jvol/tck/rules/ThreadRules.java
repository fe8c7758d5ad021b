package io.github.jvol.tck.rules;

import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.util.concurrent.Uninterruptibles;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Transaction;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.JvolException;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Name;
import io.github.jvol.model.Token;
import io.github.jvol.space.Region;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.StoreView;
import io.github.jvol.tck.harness.Background;
import io.github.jvol.tck.harness.Direct;
import io.github.jvol.tck.harness.Generations;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Section 12: threads that share a file. */
public abstract class ThreadRules extends Topic {
  private static final int THREADS = 4;

  /** More readers than a usual pool has connections. */
  private static final int CROWD = 110;

  /** Stops the threads that pass it inside a callback, until the test lets them go. */
  private static final class Gate implements AutoCloseable {
    private final CompletableFuture<Boolean> reached = new CompletableFuture<>();
    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();

    void pass() {
      reached.complete(true);
      opened.join();
    }

    /** Starts work, and returns once it has reached the gate or ended. */
    Background<Boolean> hold(String what, Runnable work) {
      Background<Boolean> held =
          Background.run(
              what,
              () -> {
                try {
                  work.run();
                } finally {
                  reached.complete(false);
                }
              });
      reached.join();
      return held;
    }

    @Override
    public void close() {
      opened.complete(true);
    }
  }

  /** Runs the same work on several threads that start together. */
  static void together(Topic topic, IntConsumer work) {
    CyclicBarrier start = new CyclicBarrier(THREADS);
    IntStream.range(0, THREADS)
        .mapToObj(
            i ->
                Background.run(
                    "thread " + i,
                    () -> {
                      start.await();
                      work.accept(i);
                    }))
        .toList()
        .forEach(topic::await);
  }

  @Rule("12.1")
  void threadsReadOneViewAtOnce() {
    Location file = generations(THREADS);
    Store store = store(file, false);
    StoreView shared = store.latest();
    Token dataset = Direct.child(shared, "chunked");
    Gate gate = closeLater(new Gate());
    Elements slow = Elements.allocate(INT32, 1500);
    ElementSink sink =
        (index, from, first, step, count) -> {
          gate.pass();
          slow.put(index, from, first, step, count);
        };
    Background<Boolean> held =
        gate.hold("a slow reader", () -> shared.read(dataset, Region.all(Shape.of(1500)), sink));
    Background<Boolean> others =
        Background.run(
            "the other readers",
            () ->
                together(
                    this,
                    thread ->
                        IntStream.range(0, 10)
                            .forEach(
                                i -> {
                                  Generations.check(shared, THREADS);
                                  Generations.check(store.view(thread + 1), thread + 1);
                                })));
    // A connector may make readers take turns, so the slow one is not held until the others end.
    for (int waited = 0; waited < 20 && !others.isDone(); waited++) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
    }
    gate.close();
    await(others);
    await(held);
    Direct.read(
        shared, root -> RuleChecks.sameElements(root.dataset("chunked").readElements(), slow));
  }

  @Rule("12.2")
  void readersDoNotWaitForTheWriter() {
    Location file = generations(1);
    Store store = store(file, true);
    Gate gate = closeLater(new Gate());
    Background<Boolean> writer =
        gate.hold(
            "the writer",
            () ->
                Direct.commit(
                    store,
                    draft ->
                        draft.write(
                            Direct.child(draft, "chunked"),
                            Region.all(Shape.of(1500)),
                            (index, into, first, step, count) -> gate.pass())));
    await(
        Background.run(
            "a reader beside a writer",
            () -> {
              Generations.check(store.latest(), 1);
              Generations.checkHistory(file, 0, 1);
            }));
    gate.close();
    await(writer);
  }

  @Rule("12.3")
  void writerDoesNotWaitForReaders() {
    Location file = generations(1);
    Store store = store(file, true);
    StoreView view = store.latest();
    Gate gate = closeLater(new Gate());
    Token dataset = Direct.child(view, "contiguous");
    Runnable read =
        () ->
            view.read(
                dataset,
                Region.all(Shape.of(1500)),
                (index, from, first, step, count) -> gate.pass());
    List<Background<Boolean>> readers = new ArrayList<>(List.of(gate.hold("the reader", read)));
    // They may take turns, so nothing waits for the others to reach the gate.
    while (readers.size() < CROWD) {
      readers.add(Background.run("one of many readers", read::run));
    }
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
    await(
        Background.run(
            "a writer beside a reader",
            () -> {
              Generations.commit(edit(file), 1);
              Direct.commit(store, draft -> draft.removeLink(draft.root(), Name.of("contiguous")));
            }));
    gate.close();
    readers.forEach(this::await);
    assertEquals(3, store.latest().epoch().number());
  }

  @Rule("12.4")
  void racingWritersLoseNoCommit() {
    Location file = generations(0);
    List<JvolFile> handles = List.of(edit(file), edit(file));
    together(
        this,
        thread -> {
          for (int done = 0; done < 4 && !Thread.currentThread().isInterrupted(); ) {
            try {
              Generations.commit(handles.get(thread % 2), 1);
              done++;
            } catch (BusyException e) {
              Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1));
            }
          }
        });
    Generations.checkHistory(file, 0, 4 * THREADS);
  }

  @Rule("12.5")
  void readerSeesWholeEpochsOnly() {
    Location file = generations(1);
    JvolFile writer = edit(file);
    Store reader = store(file, false);
    int commits = 25 * plan().effort();
    Background<Boolean> writing =
        Background.run("the writer", () -> Generations.commit(writer, commits));
    for (long seen = 0; !writing.isDone(); ) {
      StoreView view = reader.latest();
      assertTrue(view.epoch().number() >= seen, "the newest epoch went back from " + seen);
      seen = view.epoch().number();
      Generations.check(view, seen);
    }
    await(writing);
    Generations.check(reader.latest(), commits + 1);
  }

  @Rule("12.6")
  void interruptLeavesTheFileUsable() {
    Location file = generations(1);
    JvolFile shared = edit(file);
    for (Runnable work :
        List.<Runnable>of(
            () -> Generations.check(shared.root(), 1), () -> Generations.commit(shared, 1))) {
      await(
          Background.start(
              "the interrupted thread",
              () -> {
                Thread.currentThread().interrupt();
                try {
                  work.run();
                  return true;
                } catch (JvolException e) {
                  return false; // It may fail, as long as it fails alone.
                }
              }));
      long epoch = shared.refresh();
      Generations.check(shared.root(), epoch);
    }
    Generations.commit(shared, 1);
    Generations.checkHistory(file, 0, shared.epoch().number());
  }

  @Rule("12.7")
  void transactionMovesBetweenThreads() {
    Location file = generations(0);
    JvolFile writer = edit(file);
    Transaction transaction = await(Background.start("beginning", () -> begin(writer)));
    together(
        this,
        thread -> transaction.root().createDataset("d" + thread, RuleChecks.ramp(thread, 50)));
    await(Background.start("committing", transaction::commit));
    assertEquals(
        2,
        writer.update(
            root ->
                IntStream.range(0, THREADS)
                    .forEach(i -> RuleChecks.holds(root, "d" + i, RuleChecks.ramp(i, 50)))));
    // Below the API too, which only logs a failure to close after a commit.
    Store store = store(file, true);
    StoreTransaction draft = await(Background.start("beginning", store::begin));
    await(Background.run("closing", draft::close));
    store.begin().close();
  }
}
