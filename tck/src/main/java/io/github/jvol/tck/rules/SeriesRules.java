package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.PERSISTENCE;
import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Transaction;
import io.github.jvol.tck.harness.Generations;
import io.github.jvol.tck.harness.Peer;
import io.github.jvol.tck.harness.PeerMain;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.tck.series.ContentSeries;
import io.github.jvol.tck.series.FileSeries;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** Section 29: any series of valid calls. */
public abstract class SeriesRules extends Topic {
  private ContentSeries series(Location file) {
    ContentSeries series = closeLater(new ContentSeries(this, file, random().nextLong()));
    series.start();
    return series;
  }

  private void play(int steps, ContentSeries... files) {
    for (int i = 0; i < steps * plan().effort() && !Thread.currentThread().isInterrupted(); i++) {
      files[i % files.length].step();
    }
    List.of(files).forEach(ContentSeries::finish);
  }

  @Rule(value = "29.1", edits = false)
  void oneTransactionTakesAnyChanges() {
    Location file = freshUnsynced();
    for (int i = 0; i < 3 * plan().effort(); i++) {
      try (ContentSeries series = new ContentSeries(this, file, random().nextLong())) {
        series.once(60);
      }
    }
  }

  @Rule("29.2")
  void handlesAgreeAfterAnySeries() {
    Location file = freshUnsynced();
    Location other = freshUnsynced();
    for (int round = 0; round < 2; round++) {
      try (ContentSeries first = series(file);
          ContentSeries second = series(other)) {
        play(400, first, second);
      }
    }
    if (can(PERSISTENCE)) {
      Peer peer = peer();
      assertEquals(
          PeerMain.describe(file),
          peer.tell(Peer.Command.DESCRIBE, file),
          "what a second process finds");
      peer.tell(Peer.Command.RELEASE, file);
    }
  }

  @Rule("29.3")
  void threadsChangeTheirOwnFilesAtOnce() {
    List<ContentSeries> files =
        List.of(
            series(freshUnsynced()),
            series(freshUnsynced()),
            series(freshUnsynced()),
            series(freshUnsynced()));
    ThreadRules.together(this, thread -> play(70, files.get(thread)));
  }

  @Rule("29.4")
  void threadsCrowdEachReadCallback() {
    ContentSeries series = series(freshUnsynced());
    play(80, series);
    for (List<Runnable> checks : series.checksByCallback()) {
      long time = TimeUnit.MILLISECONDS.toNanos(80L * plan().effort());
      ThreadRules.together(
          this,
          thread -> {
            long start = System.nanoTime();
            for (int i = 0; i < checks.size() || System.nanoTime() - start < time; i++) {
              // Each twice, for a connector that remembers its last answer.
              checks.get((thread + i / 2) % checks.size()).run();
            }
          });
    }
  }

  @Rule("29.5")
  void namesFollowAnySeries() {
    FileSeries series = closeLater(new FileSeries(this));
    for (int i = 0; i < 400 * plan().effort() && !Thread.currentThread().isInterrupted(); i++) {
      series.step();
    }
  }

  @Rule("29.6")
  void eachObjectTakesAnySeries() {
    for (int i = 0; i < 3 * plan().effort(); i++) {
      try (ContentSeries series = series(freshUnsynced())) {
        series.dwell(48, 3);
        series.finish();
      }
    }
  }

  @Rule("29.7")
  void nearlyEqualValuesAreDifferent() {
    Location file = freshUnsynced();
    Jvol.create(file).close();
    for (int round = 0; round < 3; round++) {
      int turn = round;
      change(
          file,
          root ->
              forEachNearlyEqual(
                  turn,
                  (name, values) -> {
                    root.attributes().put(name, values);
                    if (turn == 0) {
                      root.createDataset(name, values);
                      root.createDataset(
                          name + "c", DatasetSpec.of(INT32, values.length).chunks(values.length));
                    }
                    root.dataset(name).write(values);
                    root.dataset(name + "c").write(values);
                  }),
          root ->
              forEachNearlyEqual(
                  turn,
                  (name, values) -> {
                    assertArrayEquals(
                        values, root.attributes().get(name).readInts(), "the attribute " + name);
                    RuleChecks.holds(root, name, values);
                    RuleChecks.holds(root, name + "c", values);
                  }));
    }
  }

  /** Gives two ramps of each length, each with one odd element that depends on the round. */
  private static void forEachNearlyEqual(int round, BiConsumer<String, int[]> action) {
    for (int length : new int[] {300, 20_000, 1 << 18}) {
      for (int twin = 0; twin < 2; twin++) {
        int[] values = RuleChecks.ramp(1, length);
        values[length / 3 + 7 * (round / 2)] = -1 - twin - 2 * round;
        action.accept("v" + length + "t" + twin, values);
      }
    }
  }

  @Rule("29.8")
  void largeTransactionIsUnseenAndDiscarded() {
    Location file = generations(1);
    JvolFile writer = edit(file);
    Transaction transaction = begin(writer);
    Generations.advance(transaction.root());
    for (int i = 0; i < 1100; i++) {
      Group group = transaction.root().createGroup("large" + i);
      for (int change = 0; change < 9; change++) {
        group.attributes().put("a", change);
      }
    }
    transaction.root().createDataset("bulk", RuleChecks.ramp(1, (4 << 20) + 16));
    Runnable unchanged =
        () -> {
          Generations.checkHistory(file, 0, 1);
          assertFalse(
              open(file).root().contains("large0"), "the transaction's first group is found");
        };
    RuleChecks.during("before the abort", unchanged);
    transaction.abort();
    RuleChecks.during("after the abort", unchanged);
    writer.update(
        root -> assertFalse(root.contains("large0"), "the next transaction finds its first group"));
  }
}
