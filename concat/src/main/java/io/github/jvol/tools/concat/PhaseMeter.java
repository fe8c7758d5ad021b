package io.github.jvol.tools.concat;

import io.github.jvol.Progress;
import io.github.jvol.tools.concat.Concat.Phase;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** A run's progress and its time by phase. Any thread may {@link #advance} it. */
final class PhaseMeter {
  private final Progress progress;
  private final Map<Phase, Duration> times = new EnumMap<>(Phase.class);
  private final AtomicLong done = new AtomicLong();
  private long total = -1;
  private Phase phase = Phase.SURVEY;
  private long since = System.nanoTime();

  PhaseMeter(Progress progress) {
    this.progress = progress;
  }

  void begin(Phase next) {
    long now = System.nanoTime();
    times.merge(phase, Duration.ofNanos(now - since), Duration::plus);
    phase = next;
    since = now;
  }

  Map<Phase, Duration> times() {
    begin(phase);
    return times;
  }

  void expect(long bytes) {
    total = bytes;
  }

  long total() {
    return total;
  }

  void advance(long bytes) {
    done.addAndGet(bytes);
  }

  /**
   * Tells the listener, which may cancel the run. Until the total is known, nothing is done of 1.
   */
  void pulse() {
    progress.report(done.get(), total < 0 ? 1 : total);
  }
}
