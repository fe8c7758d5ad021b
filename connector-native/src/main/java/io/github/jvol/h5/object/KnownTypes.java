package io.github.jvol.h5.object;

import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.message.DatatypeMessage;
import io.github.jvol.h5.message.StoredType;
import org.jspecify.annotations.Nullable;

/**
 * The last few datatypes that were read, by their bytes. Most objects of a file have one of them,
 * and then share it. It is thread-safe, since an entry is immutable and a lost one costs only time.
 */
final class KnownTypes {
  private static final int MAX_BYTES = 4096;

  @SuppressWarnings("ArrayRecordComponent") // Private, and never compared.
  private record Entry(byte[] message, StoredType type) {}

  private final @Nullable Entry[] entries = new Entry[8];
  private int next;

  StoredType read(Cursor message) {
    for (Entry entry : entries) {
      if (entry != null && message.matches(entry.message)) {
        return entry.type;
      }
    }
    StoredType type = DatatypeMessage.read(message);
    if (message.size() <= MAX_BYTES) {
      entries[next++ & (entries.length - 1)] = new Entry(message.toArray(), type);
    }
    return type;
  }
}
