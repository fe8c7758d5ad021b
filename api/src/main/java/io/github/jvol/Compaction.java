package io.github.jvol;

import io.github.jvol.error.BusyException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Marks;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Options;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.Versions;
import java.util.Map;
import java.util.Optional;

/** Rewrites a file as an exact copy of its newest epoch, while its connector keeps writers out. */
final class Compaction {
  private final ResolvedLocation target;
  private final CompactOptions options;

  private Compaction(ResolvedLocation target, CompactOptions options) {
    this.target = target;
    this.options = options;
  }

  static void run(ResolvedLocation target, CompactOptions options) {
    if (!target.capabilities().contains(Capability.COMPACTION)) {
      throw target.locate(Capability.COMPACTION.refusal(), null);
    } else if (!target.capabilities().contains(Capability.WRITE)) {
      throw target.locate(Descriptor.createOnlyRefusal(), null);
    }
    JvolFile.rewrite(target, new Compaction(target, options)::fill);
  }

  private void fill(JvolFile made, Store store) {
    try (JvolFile old = JvolFile.open(target, false)) {
      Epoch newest = old.epoch();
      CommitNote note = target.call(() -> takeOverMarks(newest, store));
      CopyOptions exact = CopyOptions.defaults().exactly().progress(options.progress);
      made.update(note, root -> root.copyContent(old.root(), exact));
      made.prune(1);
      if (target.request().option(Options.RETAIN).isEmpty()) {
        target.run(() -> store.retain(old.retention()));
      }
      old.refresh();
      if (!Epochs.same(newest, old.epoch())) {
        throw target.locate(
            new BusyException("a program that takes no lock has changed the file meanwhile"), null);
      }
    }
  }

  /** Gives the new file what the old one remembers, and returns the note for its commit. */
  private CommitNote takeOverMarks(Epoch newest, Store made) {
    // A stack may hide the tags of the file below it.
    Request.Inner bottom = target.innermost();
    try (Store old = bottom.connector().open(bottom.request(), false)) {
      Optional<Versions> versions = old.versions();
      Marks marks = versions.map(Versions::marks).orElse(Marks.NONE);
      if (!marks.tags().isEmpty() && !options.dropsTags) {
        throw new UnsupportedException(
            "the tags %s would go with the history; --drop-tags or CompactOptions.dropTags allows it"
                .formatted(String.join(", ", marks.tags().keySet())));
      }
      String message =
          options.message.isEmpty()
              ? versions.map(facet -> facet.note(newest.number()).message()).orElse("")
              : options.message;
      if (message.isEmpty() && marks.properties().isEmpty() && marks.retainFor().isZero()) {
        return CommitNote.NONE;
      }
      Versions heir =
          made.versions()
              .orElseThrow(
                  () -> new UnsupportedException("the connector keeps no messages or properties"));
      if (!marks.retainFor().isZero() && heir.marks().retainFor().isZero()) {
        heir.retainFor(marks.retainFor());
      }
      return withProperties(CommitNote.of(message), marks.properties(), made);
    }
  }

  /** Properties that are too many for one note come in empty commits before it. */
  private static CommitNote withProperties(
      CommitNote note, Map<String, String> properties, Store made) {
    try {
      return new CommitNote(note.message(), properties);
    } catch (InvalidException tooMany) {
      properties.forEach(
          (key, value) -> {
            try (var transaction = made.begin()) {
              transaction.describe(CommitNote.NONE.with(key, value));
              transaction.commit();
            }
          });
      return note;
    }
  }
}
