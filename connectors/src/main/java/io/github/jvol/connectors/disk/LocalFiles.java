package io.github.jvol.connectors.disk;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.util.concurrent.Uninterruptibles;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.spi.Locking;
import java.io.File;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** File operations that mean the same on every system. An interrupt disturbs none of them. */
public final class LocalFiles {
  private static final boolean WINDOWS = File.separatorChar == '\\';
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

  /** A step that can be repeated. */
  public interface Step<T extends @Nullable Object> {
    /** Takes the step. */
    T run() throws IOException;
  }

  private LocalFiles() {}

  /**
   * Makes the names in a folder survive a power loss. Windows and some network file systems have no
   * such call, and store a name when it changes; there it does nothing.
   */
  public static void syncFolder(Path folder) throws IOException {
    try {
      if (!WINDOWS) {
        force(folder, READ);
      }
    } catch (IOException e) {
      if (!isInvalidArgument(e)) {
        throw e;
      }
    }
  }

  private static void force(Path path, OpenOption mode) throws IOException {
    try (var channel = AsynchronousFileChannel.open(path, mode)) {
      channel.force(true);
    }
  }

  /** Java gives only an error's text, in the user's language. Syncing a device gives EINVAL's. */
  private static boolean isInvalidArgument(IOException failure) {
    try {
      force(Path.of("/dev/null"), WRITE);
      return false;
    } catch (IOException invalid) {
      return Objects.equals(invalid.getMessage(), failure.getMessage());
    }
  }

  /**
   * Opens, replaces or deletes a file that others have open only briefly. Windows denies that until
   * they have closed it, so there the step is repeated for some seconds.
   */
  public static <T extends @Nullable Object> T patiently(Step<T> step) throws IOException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      try {
        return step.run();
      } catch (FileSystemException e) {
        // A sharing violation has no class of its own.
        boolean inUse =
            e instanceof AccessDeniedException || e.getClass() == FileSystemException.class;
        if (!WINDOWS || !inUse || System.nanoTime() - deadline > 0) {
          throw e;
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1));
      }
    }
  }

  /**
   * Reports that a lock could not be had, though nobody holds it. A process warns of each cause
   * once.
   *
   * @throws UnsupportedException if locks are required
   */
  public static void lockUnavailable(Locking locking, Path file, String cause) {
    String problem = "cannot lock " + file + ": " + cause;
    if (locking == Locking.REQUIRED) {
      throw new UnsupportedException(
          problem + "; locking=best-effort goes on, which is safe while nobody else writes");
    }
    if (locking == Locking.BEST_EFFORT && WARNED.add(cause)) {
      System.getLogger(LocalFiles.class.getName())
          .log(System.Logger.Level.WARNING, problem + "; let no other program write meanwhile");
    }
  }
}
