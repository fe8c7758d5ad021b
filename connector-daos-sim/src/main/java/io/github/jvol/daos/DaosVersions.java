package io.github.jvol.daos;

import io.github.jvol.connectors.objects.EpochSearch;
import io.github.jvol.connectors.objects.ObjectModel;
import io.github.jvol.daos.FileAttributes.Keeping;
import io.github.jvol.daos.store.Container;
import io.github.jvol.daos.store.Mode;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Marks;
import io.github.jvol.model.SpaceUse;
import io.github.jvol.spi.StoreView;
import io.github.jvol.spi.Versions;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A file's notes and standing properties, which are records of the global object, and its tags. */
record DaosVersions(DaosFile file, Container reader, ObjectModel objects) implements Versions {
  /** Adds a note to the epoch being made. Later epochs see the record too, so it has the number. */
  static void put(EpochIo io, long epoch, CommitNote note) {
    Marks before = propertiesIn(io);
    Marks after = before.after(note);
    if (!after.equals(before)) {
      io.setValue(Keys.PROPERTIES, after.write(new ByteWriter()).toBytes());
    }
    io.setValue(Keys.NOTE, note.write(new ByteWriter().number(epoch)).toBytes());
  }

  private static Marks propertiesIn(EpochIo io) {
    byte[] record = io.value(Keys.PROPERTIES);
    return record == null
        ? Marks.NONE
        : FileAttributes.decode(ByteBuffer.wrap(record), "record of properties", Marks::read);
  }

  @Override
  public CommitNote note(long epoch) {
    file.checkReadable(epoch);
    byte[] record = reader.fetch(epoch, Keys.NOTE);
    return record == null
        ? CommitNote.NONE
        : FileAttributes.decode(
            ByteBuffer.wrap(record),
            "commit note",
            in -> in.number() == epoch ? CommitNote.read(in) : CommitNote.NONE);
  }

  @Override
  public Marks marks() {
    Marks properties =
        file.following(state -> propertiesIn(new EpochIo(reader, state.containerHce())));
    return Keeping.read(reader).marks().withPropertiesOf(properties);
  }

  @Override
  public Optional<Epoch> epochAt(Instant time) {
    return file.following(
        state -> EpochSearch.at(time, DaosFile.oldest(state), state.containerHce(), file::epoch));
  }

  private void mark(UnaryOperator<Marks> change) {
    try (Container writer = reader.reopen(Mode.SOLE_WRITER)) {
      Keeping old = Keeping.read(writer);
      new Keeping(old.epochs(), change.apply(old.marks())).write(writer);
    }
  }

  @Override
  public void tag(String name, long epoch) {
    mark(
        marks -> {
          file.checkReadable(epoch);
          return marks.withTag(name, epoch);
        });
  }

  @Override
  public void untag(String name) {
    mark(marks -> marks.withoutTag(name));
  }

  @Override
  public void retainFor(Duration age) {
    mark(marks -> marks.retainingFor(age));
  }

  @Override
  public StoreView restore(long epoch, CommitNote note) {
    try (DaosDraft draft = file.draft()) {
      file.checkReadable(epoch);
      new Restoration(reader, epoch, draft).run();
      draft.describe(note);
      return objects.view(draft.commit());
    }
  }

  @Override
  public Optional<SpaceUse> space() {
    return file.following(state -> reader.space(state.containerHce()));
  }
}
