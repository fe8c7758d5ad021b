package io.github.jvol.connectors.kv;

import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.CommitNote;
import java.time.Instant;
import java.util.List;

/**
 * The record of one epoch.
 *
 * @param freed blobs that the epoch before used and this one does not
 * @param freedPages blobs that list more of them
 */
record Commit(Instant time, Blob root, List<Blob> freed, List<Blob> freedPages, CommitNote note) {
  static Commit decode(String key, byte[] value) {
    return SealedValue.open(
        key,
        value,
        in ->
            new Commit(
                Instant.ofEpochMilli(in.getLong()),
                Blob.read(in),
                Blob.readList(in),
                Blob.readList(in),
                in.hasRemaining() ? CommitNote.read(new ByteReader(in)) : CommitNote.NONE));
  }

  boolean is(Commit other) {
    return time.equals(other.time) && root.checksum() == other.root.checksum();
  }

  byte[] encode() {
    byte[] tail = note.isEmpty() ? new byte[0] : note.write(new ByteWriter()).toBytes();
    return SealedValue.seal(
        note.isEmpty() ? 1 : 2,
        8 + Blob.BYTES + Blob.listBytes(freed) + Blob.listBytes(freedPages) + tail.length,
        out -> {
          root.write(out.putLong(time.toEpochMilli()));
          Blob.writeList(freedPages, Blob.writeList(freed, out)).put(tail);
        });
  }
}
