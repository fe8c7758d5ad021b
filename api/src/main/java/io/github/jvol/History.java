package io.github.jvol;

import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StaleException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Marks;
import io.github.jvol.model.Token;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreView;
import io.github.jvol.spi.Versions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Asks a store about its history: through {@link Versions}, or as far as it goes without. */
final class History {
  private History() {}

  /** Returns the facet, or refuses what needs it. */
  static Versions require(Store store, String what) {
    return store
        .versions()
        .orElseThrow(() -> new UnsupportedException("the connector keeps no " + what));
  }

  /** Checks that the file can take a note. */
  static void check(Store store, CommitNote note) {
    if (!note.isEmpty()) {
      Versions versions = require(store, "messages or properties");
      if (!note.properties().isEmpty()) {
        versions.marks().after(note);
      }
    }
  }

  static Marks marks(Store store) {
    return store.versions().map(Versions::marks).orElse(Marks.NONE);
  }

  /** Returns the number of the epoch that was the newest at a time, if that is kept. */
  private static Optional<Long> numberAt(Store store, Instant time) {
    return store
        .versions()
        .map(versions -> versions.epochAt(time))
        .orElseGet(
            () ->
                store.epochs().stream()
                    .filter(epoch -> !epoch.time().isAfter(time))
                    .reduce((earlier, later) -> later))
        .map(Epoch::number);
  }

  static StoreView viewAt(Store store, Instant time) {
    Optional<Long> number = numberAt(store, time);
    if (number.isPresent()) {
      return store.view(number.get());
    }
    Epoch oldest = store.epochs().get(0);
    String reason =
        "there is no epoch as early as %s; the oldest, %s, is from %s"
            .formatted(time, oldest.number(), oldest.time());
    throw oldest.number() == 0
        ? new NotFoundException(reason)
        : new StaleException(reason + ", and those before it have been pruned");
  }

  /** Returns the oldest of the epochs that are among the last few, or were the newest lately. */
  static long oldestWanted(Store store, long newest, long keep, Duration age) {
    long oldest = Math.max(0, newest - Math.max(1, keep) + 1);
    if (age.isZero()) {
      return oldest;
    }
    Instant now = Instant.now();
    return age.toSeconds() > now.getEpochSecond()
        ? 0
        : Math.min(oldest, numberAt(store, now.minus(age)).orElse(0L));
  }

  /** Gives a transaction an old epoch's content, where the connector cannot restore by itself. */
  static void copyBack(Group old, Group root) {
    Token token = root.token();
    root.handle.apply(
        transaction -> {
          List.copyOf(transaction.links(token))
              .forEach(link -> transaction.removeLink(token, link.name()));
          List.copyOf(transaction.attributeNames(token))
              .forEach(name -> transaction.removeAttribute(token, name));
        });
    root.handle.scope.noteRemoval();
    root.handle.track(old.tracking());
    root.copyContent(old, CopyOptions.defaults());
  }
}
