package io.github.jvol.connectors.kv;

import io.github.jvol.error.BusyException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.spi.Options;
import io.github.jvol.spi.Request;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writers that take no lock. All that one puts has keys of its own, and each change of the file is
 * one conditional put of the head.
 *
 * <p>A deleted file leaves a head without epochs. Some servers take a condition on a missing key
 * for met, and a put that was only slow would bring back a file whose other keys are gone.
 */
final class OptimisticWriters implements Arbiter {
  private static final int UNNOTED_EPOCHS = 8;

  private final CheckedStore backend;
  private final long retries;
  private final Duration grace;

  /** How far this handle has swept, which the head learns with its next change. */
  private volatile long swept;

  OptimisticWriters(CheckedStore backend, Request request) {
    this.backend = backend;
    retries = request.option(Options.RETRIES).orElse(5L);
    grace = request.option(KeyValueConnector.GRACE).orElse(Duration.ofHours(1));
  }

  private ConditionalHead read() {
    return new ConditionalHead(backend, retries);
  }

  private static void checkFence(Tip tip, long fence) {
    if (tip.fence() != fence) {
      throw new BusyException(
          "a prune has collected unfinished work, which may include this writer's; nothing was changed");
    }
  }

  @Override
  public Turn turn(HistoryKeys history, boolean drafting, Runnable release) {
    return new OptimisticTurn(history, drafting, release);
  }

  private final class OptimisticTurn implements Turn {
    private final HistoryKeys history;
    private final boolean drafting;
    private final Runnable release;
    private @Nullable ConditionalHead seen;
    private HeadRecord head;

    OptimisticTurn(HistoryKeys history, boolean drafting, Runnable release) {
      this.release = release;
      this.history = history;
      this.drafting = drafting;
      seen = read();
      head = history.saw(seen.get());
    }

    @Override
    public HeadRecord head() {
      return noted(head);
    }

    private HeadRecord noted(HeadRecord record) {
      return record.sweptTo(Math.min(swept, record.oldest()));
    }

    @Override
    public void check() {
      checked(history.head());
    }

    /** A tag or a prune takes nothing from the newest epoch, so a draft goes on after one. */
    private HeadRecord checked(HeadRecord now) {
      if (drafting) {
        if (now.newest() != head.newest()) {
          throw new BusyException(
              "another writer has committed epoch "
                  + (head.newest() + 1)
                  + " first; nothing was changed");
        }
        checkFence(now.tip(), head.tip().fence());
      }
      return now;
    }

    @Override
    public void change(UnaryOperator<HeadRecord> change) {
      ConditionalHead stored = seen != null ? seen : read();
      seen = null;
      HeadRecord put =
          stored.replace(
              () -> {
                HeadRecord now = checked(HeadRecord.of(history.id, stored.get()));
                HeadRecord next = change.apply(now);
                return next.equals(now) ? null : noted(next);
              });
      head = history.saw(put != null ? put : stored.get());
    }

    /** Saves two round trips, unless handles that come and go have each left their note unmade. */
    @Override
    public void noteSwept(long epoch) {
      swept = epoch;
      if (swept - head.swept() > UNNOTED_EPOCHS) {
        change(now -> now.sweptTo(epoch));
      }
    }

    @Override
    public void close() {
      release.run();
    }
  }

  @Override
  public Creation create(HistoryKeys history, boolean replace) {
    ConditionalHead stored = read();
    if (!replace && stored.isTaken()) {
      throw Arbiter.taken();
    }
    return new OptimisticCreation(history.id, replace, stored.tip().fence());
  }

  private final class OptimisticCreation implements Creation {
    private final UUID own;
    private final boolean replace;
    private final long fence;

    /** The history that can never be the file, if one is known. */
    private @Nullable UUID dead;

    OptimisticCreation(UUID history, boolean replace, long fence) {
      this.replace = replace;
      this.fence = fence;
      own = history;
      dead = history;
    }

    @Override
    public void check() {
      checkFence(read().tip(), fence);
    }

    @Override
    public void publish(HeadRecord head) {
      ConditionalHead stored = read();
      AtomicReference<@Nullable HeadRecord> replaced = new AtomicReference<>();
      try {
        stored.replace(
            () -> {
              if (!replace && stored.isTaken()) {
                throw Arbiter.taken();
              }
              checkFence(stored.tip(), fence);
              replaced.set(stored.getIfWhole());
              return head.with(head.tip().withFence(fence));
            });
      } catch (UnknownOutcomeException | Error e) {
        dead = null;
        throw e;
      }
      HeadRecord old = replaced.get();
      dead = old == null ? null : old.history();
    }

    @Override
    public void end() {
      UUID history = dead;
      if (history != null) {
        Cleanup.attempt(
            history.equals(own) ? Level.DEBUG : Level.WARNING,
            () -> backend.deleteAll(backend.list(HistoryKeys.nameOf(history) + "-")));
      }
    }
  }

  @Override
  public void deleteFile() {
    ConditionalHead stored = read();
    HeadRecord put =
        stored.replace(
            () -> {
              HeadRecord head = stored.getIfWhole();
              UUID history = head == null ? UUID.randomUUID() : head.history();
              return stored.isTaken()
                  ? HeadRecord.before(history).with(Tip.NONE.withFence(stored.tip().fence()))
                  : null;
            });
    Cleanup.attempt(() -> new Collector(backend, read(), grace).run());
    if (put == null) {
      throw Arbiter.missing();
    }
  }

  @Override
  public void collect() {
    new Collector(backend, read(), grace).run();
  }
}
