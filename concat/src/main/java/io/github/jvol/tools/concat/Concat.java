package io.github.jvol.tools.concat;

import io.github.jvol.Location;
import io.github.jvol.Progress;
import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.spi.Communicator;
import io.github.jvol.spi.Resources;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Joins files of one schema, by stacking each dataset along its first dimension in the order of the
 * inputs. A run uses all cores and bounded memory, and is one commit. Each setter changes this
 * object and returns it.
 *
 * <pre>{@code
 * Concat.of(inputs).key("evt").run(Location.parse("joined.h5"));
 * }</pre>
 */
public final class Concat {
  /** The parts of a run. Reading and writing take turns, a buffer at a time. */
  public enum Phase {
    /** Checking every input against the first, and counting rows. */
    SURVEY,
    /** Making or growing the output's groups and datasets. */
    CREATE,
    /** Reading and decompressing the inputs, and deriving keys. */
    READ,
    /** Compressing and storing chunks. */
    WRITE,
    /** Waiting for other ranks. */
    EXCHANGE,
    COMMIT
  }

  /**
   * What a run did.
   *
   * @param datasets how many it created or added rows to
   * @param bytes the size of the values that it added, uncompressed
   * @param epoch the output's new epoch
   * @param warnings what it left out, and what may surprise a reader; complete on rank 0
   * @param times this rank's time in each phase that it went through, in their order
   */
  public record Report(
      int datasets, long bytes, long epoch, List<String> warnings, Map<Phase, Duration> times) {
    /** Copies the list and the map. */
    public Report {
      warnings = List.copyOf(warnings);
      times = Collections.unmodifiableMap(new TreeMap<>(times));
    }
  }

  /** What decides the output's content, and so must be the same on all ranks. */
  record Settings(
      List<Location> inputs,
      Location output,
      boolean append,
      @Nullable String key,
      StorageRules storage,
      boolean attributes,
      boolean cutStrings,
      boolean dropKeys,
      CommitNote note) {}

  private final List<Location> inputs;
  private @Nullable String key;
  private int level = 6;
  private long contiguousBelow;
  private boolean append;
  private boolean attributes;
  private boolean cutStrings;
  private boolean dropKeys;
  private long buffer;
  private CommitNote note = CommitNote.NONE;
  private Progress progress = Progress.NONE;

  private Concat(List<Location> inputs) {
    this.inputs = inputs;
  }

  /** Starts with the inputs, which may be on any connectors. */
  public static Concat of(List<Location> inputs) {
    if (inputs.isEmpty()) {
      throw new InvalidException("there are no inputs to join");
    }
    return new Concat(List.copyOf(inputs));
  }

  /**
   * Adds the partition key {@code NAME.seq} to each group that has a dataset NAME. A row's key is
   * the output row of {@code /spill} that came from the same file and has the same NAME.
   */
  public Concat key(String name) {
    if (name.isEmpty() || name.contains("/")) {
      throw new InvalidException(
          "a key is named by a dataset of /spill, such as evt, not by '" + name + "'");
    }
    key = name;
    return this;
  }

  /**
   * Sets the level of compression, from 1 to 9, or 0 for chunks with no filter. The default is 6.
   */
  public Concat deflate(int deflateLevel) {
    if (deflateLevel < 0 || deflateLevel > 9) {
      throw new InvalidException("deflate's level is 0 to 9, not " + deflateLevel);
    }
    level = deflateLevel;
    return this;
  }

  /** Stores every dataset in one uncompressed block, to which nothing can be appended. */
  public Concat contiguous() {
    return contiguousBelow(Long.MAX_VALUE);
  }

  /** Stores the datasets that are smaller than this in that way, except for keys. */
  public Concat contiguousBelow(long bytes) {
    contiguousBelow = checkSize(bytes);
    return this;
  }

  /**
   * Sets whether rows are added to an earlier output, as its next epoch. Its storage stays as it
   * is, and a key that it has is continued.
   */
  public Concat append(boolean toExisting) {
    append = toExisting;
    return this;
  }

  /** Sets whether the first input's attributes are kept. By default none are. */
  public Concat attributes(boolean kept) {
    attributes = kept;
    return this;
  }

  /**
   * Sets whether strings are cut to 64 bytes, with a warning, for programs that need that type. By
   * default the type is widened.
   */
  public Concat cutStrings(boolean cut) {
    cutStrings = cut;
    return this;
  }

  /**
   * Sets whether an append deletes the output's keys instead of continuing them. {@link AddKey}
   * then makes them again, as is needed for a key of several columns or of another index group.
   */
  public Concat dropKeys(boolean drop) {
    dropKeys = drop;
    return this;
  }

  /**
   * Sets how many bytes of values a rank holds at a time, up to a third of the memory budget. The
   * default, 0, means 128 MiB, or 16 MiB a core if that is more.
   */
  public Concat buffer(long bytes) {
    buffer = checkSize(bytes);
    return this;
  }

  private static long checkSize(long bytes) {
    if (bytes < 0) {
      throw new InvalidException("a size cannot be negative");
    }
    return bytes;
  }

  /** Gives the commit a message and properties. */
  public Concat note(CommitNote given) {
    note = given;
    return this;
  }

  /**
   * Reports the run's progress; on rank 0, that of all ranks. A listener that throws cancels it.
   */
  public Concat progress(Progress listener) {
    progress = listener;
    return this;
  }

  /**
   * Joins the inputs. If this fails or is killed there is no output, or with {@link #append} the
   * output is as it was.
   *
   * @throws InvalidException if the inputs cannot be joined, with a line for each problem. If there
   *     are several, each is also a {@linkplain Throwable#getSuppressed suppressed} exception
   * @throws AlreadyExistsException if the output exists and is not to be appended to
   */
  public Report run(Location output) {
    return Communicator.run(new SingleRankTransport(), alone -> run(output, alone));
  }

  /**
   * Like {@link #run(Location)}, with the work shared by ranks that all make this call with the
   * same settings, and can all read every input. The content does not depend on their number.
   */
  public Report run(Location output, Communicator ranks) {
    if (dropKeys && (key != null || !append)) {
      throw new InvalidException(
          "--drop-keys needs -a, and cannot go with -k; run add-key afterwards");
    }
    var storage = new StorageRules(level, contiguousBelow);
    var settings =
        new Settings(inputs, output, append, key, storage, attributes, cutStrings, dropKeys, note);
    long usual = Math.max(8, Resources.threads()) * (16L << 20);
    long budget = Math.min(buffer == 0 ? usual : buffer, WorkUnits.MAX_BYTES);
    return ranks.together(
        () -> new RankRun(settings, budget, new PhaseMeter(progress), ranks).call());
  }
}
