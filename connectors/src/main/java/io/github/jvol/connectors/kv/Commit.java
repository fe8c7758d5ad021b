package io.github.jvol.connectors.kv;

import java.time.Instant;
import java.util.List;

/**
 * The record of one epoch.
 *
 * @param freed blobs that the epoch before used and this one does not
 * @param freedPages blobs that list more of them
 */
record Commit(Instant time, Blob root, List<Blob> freed, List<Blob> freedPages) {
  static Commit decode(String key, byte[] value) {
    return SealedValue.open(
        key,
        value,
        in ->
            new Commit(
                Instant.ofEpochMilli(in.getLong()),
                Blob.read(in),
                Blob.readList(in),
                Blob.readList(in)));
  }

  boolean is(Commit other) {
    return time.equals(other.time) && root.checksum() == other.root.checksum();
  }

  byte[] encode() {
    return SealedValue.seal(
        8 + Blob.BYTES + Blob.listBytes(freed) + Blob.listBytes(freedPages),
        out -> {
          root.write(out.putLong(time.toEpochMilli()));
          Blob.writeList(freedPages, Blob.writeList(freed, out));
        });
  }
}
