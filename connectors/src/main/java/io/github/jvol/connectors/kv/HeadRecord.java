package io.github.jvol.connectors.kv;

import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Marks;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The one value of a file that is ever overwritten. Putting it is the commit point.
 *
 * @param oldest the first epoch that can be read
 * @param swept the first epoch whose keys may still exist; below oldest until a prune has finished
 * @param version of the file's format. It rises only when something is stored that needs it
 */
record HeadRecord(
    UUID history, long newest, long oldest, long swept, long retention, int version, Marks marks) {
  static final String KEY = "jvol-head";

  static @Nullable HeadRecord read(CheckedStore backend) {
    byte[] value = backend.get(KEY);
    return value == null
        ? null
        : SealedValue.open(
            KEY,
            value,
            in ->
                new HeadRecord(
                    new UUID(in.getLong(), in.getLong()),
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    SealedValue.versionOf(in),
                    in.hasRemaining() ? Marks.read(new ByteReader(in)) : Marks.NONE));
  }

  void write(CheckedStore backend) {
    byte[] tail = marks.equals(Marks.NONE) ? new byte[0] : marks.write(new ByteWriter()).toBytes();
    backend.put(
        KEY,
        SealedValue.seal(
            version,
            48 + tail.length,
            out ->
                out.putLong(history.getMostSignificantBits())
                    .putLong(history.getLeastSignificantBits())
                    .putLong(newest)
                    .putLong(oldest)
                    .putLong(swept)
                    .putLong(retention)
                    .put(tail)));
  }

  /** Writes the head for good. Whatever it leads to has been synced. */
  void commit(CheckedStore backend) {
    backend.decide(() -> write(backend));
  }

  /** Returns the head of a file that has no epoch yet. */
  static HeadRecord before(UUID history) {
    return new HeadRecord(history, -1, 0, 0, 0, SealedValue.VERSION, Marks.NONE);
  }

  HeadRecord next(CommitNote note) {
    int needed = note.isEmpty() ? version : Math.max(version, 2);
    return new HeadRecord(history, newest + 1, oldest, swept, retention, needed, marks.after(note));
  }

  HeadRecord marked(Marks others) {
    int needed = others.equals(Marks.NONE) ? version : Math.max(version, 2);
    return new HeadRecord(history, newest, oldest, swept, retention, needed, others);
  }

  HeadRecord pruned(long oldestKept) {
    return new HeadRecord(history, newest, oldestKept, swept, retention, version, marks);
  }

  HeadRecord allSwept() {
    return new HeadRecord(history, newest, oldest, oldest, retention, version, marks);
  }

  HeadRecord retaining(long epochs) {
    return new HeadRecord(history, newest, oldest, swept, epochs, version, marks);
  }
}
