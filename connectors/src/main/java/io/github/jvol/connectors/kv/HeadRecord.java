package io.github.jvol.connectors.kv;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The one value of a file that is ever overwritten. Putting it is the commit point.
 *
 * @param oldest the first epoch that can be read
 * @param swept the first epoch whose keys may still exist; below oldest until a prune has finished
 */
record HeadRecord(UUID history, long newest, long oldest, long swept, long retention) {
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
                    in.getLong()));
  }

  void write(CheckedStore backend) {
    backend.put(
        KEY,
        SealedValue.seal(
            48,
            out ->
                out.putLong(history.getMostSignificantBits())
                    .putLong(history.getLeastSignificantBits())
                    .putLong(newest)
                    .putLong(oldest)
                    .putLong(swept)
                    .putLong(retention)));
  }

  /** Writes the head for good. Whatever it leads to has been synced. */
  void commit(CheckedStore backend) {
    backend.decide(() -> write(backend));
  }

  HeadRecord next() {
    return new HeadRecord(history, newest + 1, oldest, swept, retention);
  }

  HeadRecord pruned(long oldestKept) {
    return new HeadRecord(history, newest, oldestKept, swept, retention);
  }

  HeadRecord allSwept() {
    return new HeadRecord(history, newest, oldest, oldest, retention);
  }

  HeadRecord retaining(long epochs) {
    return new HeadRecord(history, newest, oldest, swept, epochs);
  }
}
