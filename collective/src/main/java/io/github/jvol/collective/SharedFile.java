package io.github.jvol.collective;

import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.Snapshot;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.ClosedException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Epoch;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Communicator;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A file that all ranks of a communicator have open. Together they count as one writer. Rank 0 owns
 * the metadata and commits.
 *
 * <pre>{@code
 * try (var file = SharedFile.create(ranks, Location.parse("run.h5"))) {
 *   file.update(tx -> tx.createDataset("t", spec).write(myPart, Memory.of(myValues)));
 *   float[] halo = file.root().dataset("t").readFloats(myHalo);
 * }
 * }</pre>
 *
 * <p>The factories and the methods that say so are collective. If one rank throws in such a call,
 * or makes another call, all ranks fail with that cause and nothing is committed.
 */
public final class SharedFile implements AutoCloseable {
  private final Communicator ranks;
  private final Location location;
  private final List<String> nodes;
  private final AtomicReference<Statistics> statistics = new AtomicReference<>(Statistics.NONE);
  private TwoPhaseSettings settings = TwoPhaseSettings.DEFAULT;
  private @Nullable Epoch epoch;

  /** On rank 0 the writer's handle; elsewhere a reader's, once this rank has read. */
  private @Nullable JvolFile file;

  /** Held only while the newest epoch is not the one that the ranks agreed on. */
  private @Nullable Snapshot snapshot;

  private boolean updating;
  private boolean closed;

  private SharedFile(Communicator ranks, Location location, String verb) {
    this.ranks = ranks;
    this.location = location;
    byte[] variable =
        ask(
            verb + "(" + location + ")",
            () ->
                new ByteWriter()
                    .text(System.getenv().getOrDefault(TwoPhaseSettings.VARIABLE, ""))
                    .toBytes());
    nodes =
        ranks.allGather(ranks.node().getBytes(StandardCharsets.UTF_8)).stream()
            .map(name -> new String(name, StandardCharsets.UTF_8))
            .toList();
    try {
      settings = settings.with(new ByteReader(variable).text());
    } catch (InvalidException e) {
      throw new InvalidException(TwoPhaseSettings.VARIABLE + ": " + e.reason(), e);
    }
  }

  /** Opens a file for reading. */
  public static SharedFile open(Communicator ranks, Location location) {
    return start(ranks, location, "open", Jvol::open);
  }

  /** Opens a file for reading and changing. */
  public static SharedFile edit(Communicator ranks, Location location) {
    return start(ranks, location, "edit", Jvol::edit);
  }

  /** Creates an empty file, unless the name is taken. */
  public static SharedFile create(Communicator ranks, Location location) {
    return start(ranks, location, "create", Jvol::create);
  }

  /** Creates a file with its first commit. If that fails or is cut short, there is no file. */
  public static SharedFile create(
      Communicator ranks, Location location, Consumer<SharedTransaction> content) {
    return start(ranks, location, "createWithContent", Jvol::create, content);
  }

  /** Creates an empty file, in place of any that has the name. */
  public static SharedFile replace(Communicator ranks, Location location) {
    return start(ranks, location, "replace", Jvol::replace);
  }

  /** Replaces a file by one with its first commit. If that fails, the old file stays. */
  public static SharedFile replace(
      Communicator ranks, Location location, Consumer<SharedTransaction> content) {
    return start(ranks, location, "replaceWithContent", Jvol::replace, content);
  }

  private static SharedFile start(
      Communicator ranks, Location location, String verb, Function<Location, JvolFile> opener) {
    return prepare(
        ranks, location, verb, shared -> shared.moveTo(() -> shared.file = opener.apply(location)));
  }

  private static SharedFile start(
      Communicator ranks,
      Location location,
      String verb,
      BiFunction<Location, Consumer<Group>, JvolFile> creator,
      Consumer<SharedTransaction> content) {
    return prepare(
        ranks,
        location,
        verb,
        shared ->
            shared.transact(false, body -> shared.file = creator.apply(location, body), content));
  }

  private static SharedFile prepare(
      Communicator ranks, Location location, String verb, Consumer<SharedFile> preparation) {
    return ranks.together(
        () -> {
          SharedFile shared = new SharedFile(ranks, location, verb);
          try {
            preparation.accept(shared);
            return shared;
          } catch (RuntimeException | Error e) {
            try (shared) {
              throw e;
            }
          }
        });
  }

  /**
   * Changes the settings of two-phase writes for all later synchronizations. Collective.
   *
   * @param text {@code on}, {@code off} or {@code key=value;key=value}, as in the variable {@code
   *     SSLIB_2PIO}, which rank 0 reads when the file is opened
   */
  public void configure(String text) {
    collective(() -> reconfigure(text));
  }

  TwoPhaseSettings reconfigure(String text) {
    TwoPhaseSettings next = settings.with(text);
    ask("configure(" + next + ")", () -> new byte[0]);
    settings = next;
    return next;
  }

  /**
   * Runs the changes on every rank, ships what is still queued, and commits it all as one epoch.
   * Collective.
   *
   * @return the new epoch's number
   * @throws BusyException if another writer has a transaction open on the file
   */
  public long update(Consumer<SharedTransaction> changes) {
    return update(CommitNote.NONE, changes);
  }

  /** Does the same in a commit that has rank 0's message and properties. Collective. */
  public long update(CommitNote note, Consumer<SharedTransaction> changes) {
    return collective(
        () -> {
          if (updating) {
            throw new BusyException("these ranks already have a transaction open");
          }
          transact(true, body -> own().update(note, body), changes);
          return epoch().number();
        });
  }

  /** Rank 0 runs the changes inside the API's transaction, and the others beside it. */
  private void transact(
      boolean existing, Consumer<Consumer<Group>> onRoot, Consumer<SharedTransaction> changes) {
    updating = true;
    try {
      if (ranks.rank() == 0) {
        onRoot.accept(
            root -> SharedTransaction.run(new RankSession(this, ranks, root, existing), changes));
      } else {
        SharedTransaction.run(new RankSession(this, ranks, null, existing), changes);
      }
    } finally {
      updating = false;
    }
    moveTo(() -> {});
  }

  /** Moves all ranks to the newest epoch, whoever committed it. Collective. */
  public long refresh() {
    return collective(
        () -> {
          moveTo(() -> own().refresh());
          return epoch().number();
        });
  }

  /** Lets rank 0 act, and gives all ranks the epoch that its handle then has. */
  private void moveTo(Runnable onRoot) {
    byte[] answer =
        ask(
            "refresh",
            () -> {
              onRoot.run();
              Epoch now = own().epoch();
              return new ByteWriter()
                  .text(now.history().toString())
                  .number(now.number())
                  .text(now.time().toString())
                  .toBytes();
            });
    ByteReader in = new ByteReader(answer);
    epoch = new Epoch(UUID.fromString(in.text()), in.number(), Instant.parse(in.text()));
    if (snapshot != null) {
      snapshot.close();
      snapshot = null;
    }
    JvolFile reader = ranks.rank() == 0 ? null : file;
    if (reader != null) {
      try {
        reader.refresh(); // Its old epoch would otherwise never be pruned.
      } catch (JvolException reportedByTheNextRead) {
        file = null;
        reader.close();
      }
    }
  }

  /** Returns the epoch that the ranks last opened, committed or refreshed to. */
  public Epoch epoch() {
    return Objects.requireNonNull(epoch);
  }

  /**
   * Returns the root group of {@link #epoch}, through which this rank reads from storage by itself.
   * A file that only rank 0's process can see is read by {@link #read}.
   */
  public Group root() {
    checkOpen();
    if (file == null) {
      file = Jvol.open(location);
    }
    if (snapshot == null && !file.epoch().equals(epoch())) {
      snapshot = file.at(epoch());
    }
    return snapshot != null ? snapshot.root() : file.root();
  }

  /**
   * Reads each rank's own selection of a dataset. Collective. Where the connector is not
   * persistent, rank 0 reads for all.
   */
  public void read(String path, Selection selection, Memory into) {
    collective(
        () -> {
          byte[] answer = ask("read(" + path + ")", () -> RootReads.describe(own(), path));
          if (ranks.rank() == 0 || answer.length == 0) {
            root().dataset(path).read(selection, into);
          } else {
            RootReads.fetch(ranks, DatasetInfo.fromBytes(answer), selection, into);
          }
          if (ranks.rank() == 0 && answer.length > 0) {
            RootReads.serve(ranks, root().dataset(path));
          }
          ranks.barrier();
          return true;
        });
  }

  /** Returns what this rank has done as an owner so far. */
  public Statistics statistics() {
    return Objects.requireNonNull(statistics.get());
  }

  /** Closes this rank's handle. It is not collective, and twice does no harm. */
  @Override
  public void close() {
    closed = true;
    if (file != null) {
      file.close();
    }
  }

  private <T> T collective(Supplier<T> work) {
    return ranks.together(
        () -> {
          checkOpen();
          return work.get();
        });
  }

  private void checkOpen() {
    if (closed) {
      throw new ClosedException("the file is closed").at(toString(), null);
    }
  }

  private JvolFile own() {
    return Objects.requireNonNull(file);
  }

  /** Checks that all ranks make the same call on this file, and gives them rank 0's answer. */
  byte[] ask(String call, Supplier<byte[]> onRoot) {
    return ranks.combine(
        call + " on " + this, new byte[0], (low, high) -> low, none -> onRoot.get());
  }

  void count(Statistics more) {
    statistics.accumulateAndGet(more, Statistics::plus);
  }

  Location location() {
    return location;
  }

  TwoPhaseSettings settings() {
    return settings;
  }

  List<String> nodes() {
    return nodes;
  }

  /** Returns the location without its options. */
  @Override
  public String toString() {
    return location
        .secrets()
        .mask(location.connector().map(name -> name + ":").orElse("") + location.name());
  }
}
