package io.github.jvol.daos;

import io.github.jvol.daos.store.Address;
import io.github.jvol.daos.store.Change;
import io.github.jvol.daos.store.Container;
import io.github.jvol.daos.store.Extent;
import io.github.jvol.daos.store.Key;
import io.github.jvol.daos.store.Written;
import io.github.jvol.spi.MemoryShare;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A container at one epoch, through one handle. Small changes gather here and go to the store in
 * batches, and a read first sends those that it could see. It is thread-safe.
 */
final class EpochIo {
  private static final int BATCH_BYTES = 4 << 20;
  private static final int DIRECT_BYTES = 64 << 10;
  private static final int CHANGE_OVERHEAD = 256;

  /** A record has at least one byte, so an empty value is kept as its absence. */
  private static final byte[] ABSENT = {};

  private final Container container;
  private final long epoch;
  private final Map<Address, byte[]> values = new LinkedHashMap<>();
  private final List<Change> chunkChanges = new ArrayList<>();
  private final Set<Address> changedChunks = new HashSet<>();
  private final MemoryShare share = new MemoryShare();
  private long waitingBytes;

  EpochIo(Container container, long epoch) {
    this.container = container;
    this.epoch = epoch;
  }

  byte @Nullable [] value(Address address) {
    synchronized (this) {
      byte[] waiting = values.get(address);
      if (waiting != null) {
        return waiting.length == 0 ? null : waiting;
      }
    }
    return container.fetch(epoch, address);
  }

  Map<Address, byte[]> values(List<Address> addresses) {
    send();
    return container.fetchAll(epoch, addresses);
  }

  synchronized void setValue(Address address, byte[] value) {
    values.put(address, value);
    added(value.length);
  }

  void removeValue(Address address) {
    setValue(address, ABSENT);
  }

  /** Writes records of a chunk. The buffer is free again afterwards. */
  void update(Address address, Extent extent, ByteBuffer data) {
    if (data.remaining() >= DIRECT_BYTES) {
      settle(address);
      container.apply(epoch, List.of(new Change.Update(address, List.of(extent), data)));
    } else {
      ByteBuffer copy = ByteBuffer.allocate(data.remaining()).put(data.duplicate()).flip();
      queue(address, new Change.Update(address, List.of(extent), copy), copy.remaining());
    }
  }

  void removeChunk(Address address) {
    queue(address, new Change.Punch(address.object(), address.dkey(), null), 0);
  }

  /** Removes an akey's records, before any later {@link #update} of them. */
  void removeRecords(Address address) {
    queue(address, new Change.Punch(address.object(), address.dkey(), address.akey()), 0);
  }

  private synchronized void queue(Address address, Change change, int bytes) {
    chunkChanges.add(change);
    changedChunks.add(address);
    added(bytes);
  }

  private void added(int bytes) {
    waitingBytes += CHANGE_OVERHEAD + bytes;
    share.hold(waitingBytes);
    if (waitingBytes > Math.min(BATCH_BYTES, share.limit() / 2)) {
      send();
    }
  }

  private synchronized void settle(Address chunk) {
    if (changedChunks.contains(chunk)) {
      send();
    }
  }

  /** Hands every waiting change to the store. */
  synchronized void send() {
    if (waitingBytes == 0) {
      return;
    }
    List<Change> changes = new ArrayList<>(chunkChanges);
    values.forEach(
        (at, value) ->
            changes.add(
                value.length == 0
                    ? new Change.Punch(at.object(), at.dkey(), at.akey())
                    : Change.Update.of(at, value)));
    container.apply(epoch, changes);
    values.clear();
    chunkChanges.clear();
    changedChunks.clear();
    waitingBytes = 0;
    share.hold(0);
  }

  void removeObject(long object) {
    send();
    container.apply(epoch, List.of(new Change.Punch(object, null, null)));
  }

  long fetch(Address chunk, Extent extent, ByteBuffer into) {
    settle(chunk);
    return container.fetch(epoch, chunk, List.of(extent), into);
  }

  byte @Nullable [] fetch(Address chunk) {
    settle(chunk);
    return container.fetch(epoch, chunk);
  }

  List<Written> records(Address chunk) {
    settle(chunk);
    return container.listRecords(epoch, chunk);
  }

  List<Key> akeys(long object, Key dkey) {
    send();
    return container.listAkeys(epoch, object, dkey);
  }

  void dkeys(long object, Predicate<Key> wanted, Consumer<Key> visitor) {
    send();
    container.listDkeys(
        epoch,
        object,
        dkey -> {
          if (wanted.test(dkey)) {
            visitor.accept(dkey);
          }
        });
  }
}
