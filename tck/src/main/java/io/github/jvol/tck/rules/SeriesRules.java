package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.PERSISTENCE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.jvol.Location;
import io.github.jvol.tck.harness.Peer;
import io.github.jvol.tck.harness.PeerMain;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.tck.series.ContentSeries;
import io.github.jvol.tck.series.FileSeries;
import java.util.List;
import java.util.concurrent.TimeUnit;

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
}
