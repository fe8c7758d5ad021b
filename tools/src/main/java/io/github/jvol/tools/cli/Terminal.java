package io.github.jvol.tools.cli;

import io.github.jvol.Progress;
import io.github.jvol.error.StorageException;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** Where a command writes, always in UTF-8: results to one stream, and all else to the other. */
public final class Terminal {
  private static final int SECONDS_TO_UNWIND = 10;

  private final OutputStream out;
  private final PrintStream err;
  private final boolean interactive;
  private final boolean standard;
  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile boolean cancellable;
  private volatile boolean cancelled;

  /** Nobody is left to read the results: the pipe is closed, or a signal has come. */
  public static final class Abandoned extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** A progress bar is drawn only if the second stream is interactive. */
  public Terminal(OutputStream out, OutputStream err, boolean interactive) {
    this.out = new BufferedOutputStream(out, 1 << 16);
    standard = out instanceof FileOutputStream;
    this.err = new PrintStream(err, true, StandardCharsets.UTF_8);
    this.interactive = interactive;
  }

  /** Tells whether long work shows a progress bar. */
  public boolean isInteractive() {
    return interactive;
  }

  /** Prints one line of results. Whatever a terminal would act on is escaped. */
  public void println(String line) {
    printRaw(Escapes.plain(line));
    printRaw("\n");
  }

  /** Prints results in which the user's text has been escaped already. */
  public void printRaw(CharSequence text) {
    write(ByteBuffer.wrap(text.toString().getBytes(StandardCharsets.UTF_8)));
  }

  /** Tells whether results go to a terminal, where that can be told. */
  public boolean printsToScreen() {
    try {
      return standard
          && Path.of("/dev/stdout").toRealPath().toString().matches("/dev/(pts/|tty).*");
    } catch (IOException e) {
      return false;
    }
  }

  /** Writes the remaining bytes of a buffer as results. */
  public void write(ByteBuffer bytes) {
    try {
      if (bytes.hasArray()) {
        out.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
      } else {
        Channels.newChannel(out).write(bytes);
      }
    } catch (IOException e) {
      throw outputFailure(e);
    }
  }

  public void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      throw outputFailure(e);
    }
  }

  private static RuntimeException outputFailure(IOException e) {
    return "Broken pipe".equals(e.getMessage())
        ? new Abandoned()
        : new StorageException("cannot write the results: " + e.getMessage(), e);
  }

  /** Prints one line that is not a result, escaped like one. */
  public void note(String line) {
    err.print(Escapes.plain(line) + "\n");
  }

  /** Prints the line of error, after the results so far. */
  public void fail(String message) {
    try {
      out.flush();
    } catch (IOException also) {
      // The first failure is the one to report, and may well be this one.
    }
    note("jvol: " + message);
  }

  /** Runs long work under a progress bar. A signal stops it at its next report, by an exception. */
  public <T> T withProgress(String task, Function<Progress, T> work) {
    return withProgress(task, " MiB", 1 << 20, work);
  }

  /** Does the same for work that is not counted in bytes. */
  public <T> T withProgress(String task, String unit, long unitSize, Function<Progress, T> work) {
    cancellable = true;
    try (DelayedProgressBar bar =
        interactive ? new DelayedProgressBar(task, unit, unitSize, err) : null) {
      return work.apply(
          (done, total) -> {
            if (cancelled) {
              throw new Abandoned();
            } else if (bar != null) {
              bar.report(done, total);
            }
          });
    }
  }

  /** Runs work that reports no progress. If it is long, a moving bar shows that it goes on. */
  public <T> T withClock(String task, Supplier<T> work) {
    try (DelayedProgressBar bar = interactive ? new DelayedProgressBar(task, "", 1, err) : null) {
      if (bar != null) {
        bar.showTime();
      }
      return work.get();
    }
  }

  /** Lets long work remove what it has half written, while the JVM shuts down. */
  public void cancel() {
    cancelled = true;
    try {
      if (cancellable && !finished.await(SECONDS_TO_UNWIND, TimeUnit.SECONDS)) {
        note("jvol: stopped before the work could clean up");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  public void finished() {
    finished.countDown();
  }
}
