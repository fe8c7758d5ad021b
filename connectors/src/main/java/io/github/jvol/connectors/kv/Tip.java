package io.github.jvol.connectors.kv;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the head holds in a {@link ConditionalStore}, beside what every head does.
 *
 * @param serial counts the head's changes, through every file that has had the name
 * @param changes the ids of the last of them, newest first, by which a writer that lost a reply
 *     learns the outcome
 * @param fence changes before keys of unfinished work are collected, so that this can never commit
 * @param last the newest epoch's record. Rivals cannot share a key for it, so it gets one from the
 *     next commit
 * @param hot copies of the nodes that recent commits used, which saves a round trip for each level
 * @param carried what the newest epoch has stored, by the keys' numbers, if that is little. Like
 *     the record, it gets its keys from the next commit
 */
record Tip(
    long serial,
    List<Long> changes,
    long fence,
    @Nullable Commit last,
    Map<Blob, byte[]> hot,
    Map<Long, byte[]> carried) {
  static final Tip NONE = new Tip(0, List.of(), 0, null, Map.of(), Map.of());

  static final int CHANGES = 64;

  static Tip read(ByteBuffer in) {
    long serial = in.getLong();
    List<Long> changes = new ArrayList<>();
    for (int left = in.getInt(); left > 0; left--) {
      changes.add(in.getLong());
    }
    long fence = in.getLong();
    byte[] last = TreeNode.take(in, in.getInt());
    Map<Long, byte[]> carried = new HashMap<>();
    for (int left = in.getInt(); left > 0; left--) {
      carried.put(in.getLong(), TreeNode.take(in, in.getInt()));
    }
    Map<Blob, byte[]> hot = new HashMap<>();
    Map<Long, List<byte[]>> packs = new HashMap<>();
    for (Blob blob : Blob.readList(in)) {
      byte[] pack = carried.get(blob.keySerial());
      hot.put(
          blob,
          pack == null
              ? TreeNode.take(in, blob.length())
              : NodePack.nodeOf(
                  packs.computeIfAbsent(
                      blob.keySerial(), unused -> NodePack.decode(HeadRecord.KEY, pack)),
                  blob));
    }
    return new Tip(
        serial,
        changes,
        fence,
        last.length == 0 ? null : Commit.decode(HeadRecord.KEY, last),
        hot,
        carried);
  }

  byte[] encode() {
    byte[] record = last == null ? new byte[0] : last.encode();
    List<Blob> blobs = List.copyOf(hot.keySet());
    List<Blob> copied =
        blobs.stream().filter(blob -> !carried.containsKey(blob.keySerial())).toList();
    int nodes = Blob.listBytes(blobs) + copied.stream().mapToInt(Blob::length).sum();
    int values = carried.values().stream().mapToInt(value -> 12 + value.length).sum();
    ByteBuffer out = ByteBuffer.allocate(28 + 8 * changes.size() + record.length + values + nodes);
    out.putLong(serial).putInt(changes.size());
    changes.forEach(out::putLong);
    out.putLong(fence).putInt(record.length).put(record).putInt(carried.size());
    carried.forEach((number, value) -> out.putLong(number).putInt(value.length).put(value));
    Blob.writeList(blobs, out);
    copied.forEach(blob -> out.put(hot.get(blob)));
    return out.array();
  }

  Tip withEpoch(Commit commit, Map<Blob, byte[]> nodes, Map<Long, byte[]> values) {
    return new Tip(serial, changes, fence, commit, nodes, values);
  }

  Tip withFence(long other) {
    return new Tip(serial, changes, other, last, hot, carried);
  }

  /** Returns this tip as the change that follows a stored one. */
  Tip following(Tip stored, long id) {
    List<Long> ids = Stream.concat(Stream.of(id), stored.changes.stream()).limit(CHANGES).toList();
    return new Tip(stored.serial + 1, ids, fence, last, hot, carried);
  }
}
