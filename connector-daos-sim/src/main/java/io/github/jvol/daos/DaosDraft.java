package io.github.jvol.daos;

import io.github.jvol.connectors.objects.Field;
import io.github.jvol.connectors.objects.RecordDraft;
import io.github.jvol.connectors.objects.Records;
import io.github.jvol.daos.FileAttributes.Origin;
import io.github.jvol.daos.store.Container;
import io.github.jvol.error.JvolException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Token;
import io.github.jvol.spi.SharedWrites;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/** A transaction: the epoch that a writing handle holds. Closing the handle discards it. */
final class DaosDraft extends DaosRecords implements RecordDraft {
  private final Container writer;
  private final Container reader;
  private final long held;
  private CommitNote note = CommitNote.NONE;
  private volatile boolean amends;
  private boolean closed;

  /**
   * Takes over a handle that holds the epoch after the base.
   *
   * @param reader the handle that outlives the transaction, for the view that it commits
   */
  DaosDraft(Container writer, Container reader, Epoch base) {
    super(new EpochIo(writer, base.number() + 1), base);
    this.writer = writer;
    this.reader = reader;
    held = base.number() + 1;
  }

  @Override
  long amendingEpoch() {
    amends = amends || Origin.read(writer).format() >= 2;
    return amends ? held : -1;
  }

  @Override
  public void put(long object, Field field, byte[] name, byte[] value) {
    io.setValue(Keys.of(object, field, name), value);
  }

  @Override
  public void remove(long object, Field field, byte[] name) {
    io.removeValue(Keys.of(object, field, name));
  }

  @Override
  public void removeObject(long object) {
    io.removeObject(object);
  }

  @Override
  public Optional<SharedWrites> share(Function<Token, DatasetInfo> release) {
    return Optional.of(new DaosLoans(io, writer.share(), held, release));
  }

  @Override
  public void describe(CommitNote given) {
    note = given;
  }

  @Override
  public Records commit() {
    if (!note.isEmpty()) {
      DaosVersions.put(io, held, note);
    }
    // Times never run backwards, even if the clock does.
    long millis = Math.max(System.currentTimeMillis(), epoch().time().toEpochMilli());
    io.setValue(Keys.COMMIT_TIME, DaosFile.bytesOf(millis));
    io.send();
    if (!note.isEmpty()) {
      FileAttributes.upgrade(writer);
    }
    if (!note.isEmpty() || amends) {
      FileAttributes.stopOldHandles(writer);
    }
    writer.commit(held);
    try {
      reader.slip(held); // So that it notices if a backup takes this epoch back.
    } catch (JvolException e) {
      // The commit stands, and the next look at the file slips.
    }
    return new DaosRecords(
        new EpochIo(reader, held),
        new Epoch(epoch().history(), held, Instant.ofEpochMilli(millis)));
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      writer.close();
    }
  }
}
