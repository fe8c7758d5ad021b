package io.github.jvol.tools.cli;

import io.github.jvol.Progress;
import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar that appears once the work has proved long, and leaves nothing behind. */
final class DelayedProgressBar implements Progress, AutoCloseable {
  private static final long PATIENCE = TimeUnit.MILLISECONDS.toNanos(400);
  private static final int WIDTH = 78;

  private final String task;
  private final String unit;
  private final long unitSize;
  private final PrintStream terminal;
  private final long start = System.nanoTime();
  private @Nullable ProgressBar shown;
  private boolean closed;

  DelayedProgressBar(String task, String unit, long unitSize, PrintStream terminal) {
    this.unit = unit;
    this.unitSize = unitSize;
    this.task = task;
    this.terminal = terminal;
  }

  @Override
  public void report(long done, long total) {
    if (shown != null) {
      shown.maxHint(total).stepTo(done);
    } else if (done < total && isLate()) {
      shown = bar(total).startsFrom(done, Duration.ofNanos(System.nanoTime() - start)).build();
    }
  }

  /** Shows only the time that passes, for work that reports nothing. */
  void showTime() {
    shown = bar(-1).continuousUpdate().build();
  }

  private boolean isLate() {
    return System.nanoTime() - start > PATIENCE;
  }

  private ProgressBarBuilder bar(long total) {
    return new ProgressBarBuilder()
        .setTaskName(task)
        .setInitialMax(total)
        .setUnit(unit, unitSize)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(200)
        .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH));
  }

  private synchronized void draw(String line) {
    if (!closed && isLate()) {
      terminal.print("\r" + line);
    }
  }

  @Override
  public void close() {
    if (shown != null) {
      synchronized (this) {
        draw(" ".repeat(WIDTH) + "\r");
        closed = true;
      }
      shown.close();
    }
  }
}
