package io.github.jvol.connectors.kv;

import com.google.common.primitives.Longs;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StaleException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ObjLongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one run of epochs. They all start with its id, so that a file that is being created
 * can lie beside the one it will replace.
 */
final class HistoryKeys {
  static final int RECORDS_AT_ONCE = 256;

  private static final Pattern KEY =
      Pattern.compile("([0-9a-f]{32})-(draft|([0-9]{1,18})-(commit|[0-9]+))");

  final UUID id;
  final CheckedStore backend;
  final Nodes nodes = new Nodes(this);

  /** What a draft has yet to put. */
  final Map<String, byte[]> unsent = new ConcurrentHashMap<>();

  private final String name;
  private volatile HeadRecord seen;

  /** The head of a file that has not been published, and so has none in the store. */
  private volatile @Nullable HeadRecord staged;

  HistoryKeys(CheckedStore backend, UUID id) {
    this.backend = backend;
    this.id = id;
    name = nameOf(id);
    seen = HeadRecord.before(id);
  }

  /** Returns what a history's keys start with, which also names its creator's lock. */
  static String nameOf(UUID id) {
    return id.toString().replace("-", "");
  }

  /** Returns the name of the history that a key belongs to, if it belongs to any. */
  static Optional<String> ownerOf(String key) {
    Matcher matcher = KEY.matcher(key);
    return matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
  }

  /** Returns the epoch that a key of some history belongs to; for its mark, one after all. */
  static long epochOf(String key) {
    Matcher matcher = KEY.matcher(key);
    return matcher.matches() && matcher.group(3) != null
        ? Long.parseLong(matcher.group(3))
        : Long.MAX_VALUE;
  }

  String epochPrefix(long epoch) {
    return name + "-" + epoch + "-";
  }

  String blobKey(long epoch, long serial) {
    return epochPrefix(epoch) + serial;
  }

  String keyOf(Blob blob) {
    return blobKey(blob.epoch(), blob.keySerial());
  }

  String commitKey(long epoch) {
    return epochPrefix(epoch) + "commit";
  }

  /** Returns the key that exists while there may be keys of an epoch that was not committed. */
  String draftKey() {
    return draftKeyOf(name);
  }

  static String draftKeyOf(String history) {
    return history + "-draft";
  }

  boolean isStaged() {
    return staged != null;
  }

  void stage(@Nullable HeadRecord head) {
    seen = head != null ? head : seen;
    staged = head;
  }

  HeadRecord head() {
    HeadRecord head = staged;
    return head != null ? head : saw(HeadRecord.read(backend));
  }

  /** Checks that a stored head is this history's, and keeps it with the nodes that it holds. */
  HeadRecord saw(@Nullable HeadRecord stored) {
    HeadRecord head = HeadRecord.of(id, stored);
    seen = head;
    return head;
  }

  byte @Nullable [] hot(Blob node) {
    return seen.tip().hot().get(node);
  }

  /** Returns the head as it was last seen, without asking the store. */
  HeadRecord known() {
    return seen;
  }

  Commit commit(HeadRecord head, long epoch) {
    Commit last = head.tip().last();
    String key = commitKey(epoch);
    return last != null && epoch == head.newest() ? last : Commit.decode(key, required(key, epoch));
  }

  /** Returns the records that are there, of the epochs from one up to and with another. */
  Map<Long, Commit> commits(HeadRecord head, long from, long to) {
    Map<Long, Commit> found = new TreeMap<>();
    Commit last = head.tip().last();
    if (last != null && to == head.newest()) {
      found.put(to, last);
    }
    List<String> keys =
        LongStream.rangeClosed(from, to - found.size()).mapToObj(this::commitKey).toList();
    backend
        .getAll(keys)
        .forEach((key, value) -> found.put(epochOf(key), Commit.decode(key, value)));
    return found;
  }

  /** Visits the kept epochs' records, newest first. */
  void forEachCommit(HeadRecord head, ObjLongConsumer<Commit> visitor) {
    Map<Long, Commit> some = Map.of();
    for (long epoch = head.newest(); epoch >= head.oldest(); epoch--) {
      if (backend.gainsByBatches() && !some.containsKey(epoch)) {
        some = commits(head, Math.max(head.oldest(), epoch - RECORDS_AT_ONCE + 1), epoch);
      }
      Commit commit = some.get(epoch);
      visitor.accept(commit != null ? commit : commit(head, epoch), epoch);
    }
  }

  /** Reads a value for a view of an epoch. */
  byte[] read(Blob blob, long epoch) {
    return verified(blob, required(keyOf(blob), epoch));
  }

  List<byte[]> readAll(List<Blob> blobs, long epoch) {
    Map<String, byte[]> found = getAll(blobs.stream().map(this::keyOf).toList());
    List<byte[]> values = new ArrayList<>();
    for (Blob blob : blobs) {
      byte[] value = found.get(keyOf(blob));
      values.add(value == null ? read(blob, epoch) : verified(blob, value));
    }
    return values;
  }

  /** Reads a part of a value, which the caller checks. */
  byte[] readRange(Blob blob, int offset, int length, long epoch) {
    return present(keyOf(blob), backend.getRange(keyOf(blob), offset, length), epoch);
  }

  byte[] verified(Blob blob, byte[] bytes) {
    if (!blob.matches(bytes)) {
      throw damaged(blob);
    }
    return bytes;
  }

  CorruptException damaged(Blob blob) {
    return new CorruptException("the key " + keyOf(blob) + " fails its checksum");
  }

  /** Returns the keys and values that a head holds in place of the store. */
  Map<String, byte[]> carriedBy(HeadRecord head) {
    Map<String, byte[]> values = new HashMap<>();
    head.tip()
        .carried()
        .forEach((serial, value) -> values.put(blobKey(head.newest(), serial), value));
    return values;
  }

  private byte @Nullable [] atHand(String key, HeadRecord head) {
    byte[] value = unsent.get(key);
    Map<Long, byte[]> carried = head.tip().carried();
    if (value != null || carried.isEmpty()) {
      return value;
    }
    String prefix = epochPrefix(head.newest());
    Long serial = key.startsWith(prefix) ? Longs.tryParse(key.substring(prefix.length())) : null;
    return serial == null ? null : carried.get(serial);
  }

  /** Returns the values that are found at the first try. */
  Map<String, byte[]> getAll(Collection<String> keys) {
    Map<String, byte[]> found = new HashMap<>();
    List<String> others = new ArrayList<>();
    for (String key : keys) {
      if (found.computeIfAbsent(key, unused -> atHand(key, seen)) == null) {
        others.add(key);
      }
    }
    found.putAll(backend.getAll(others));
    return found;
  }

  byte[] required(String key, long epoch) {
    byte[] value = find(key, seen);
    if (value == null && seen.version() >= 3) {
      // Threads may have seen heads out of order. A newer one carries the key, or it has been put.
      HeadRecord head = head();
      checkKept(head, epoch);
      value = find(key, head);
    }
    return present(key, value, epoch);
  }

  private byte @Nullable [] find(String key, HeadRecord head) {
    byte[] value = atHand(key, head);
    return value != null ? value : backend.get(key);
  }

  /** Readers take no lock. A key is deleted only after the head says that nobody needs it. */
  private byte[] present(String key, byte @Nullable [] value, long epoch) {
    if (value == null) {
      checkKept(head(), epoch);
      throw new CorruptException("the key " + key + " is missing");
    }
    return value;
  }

  static void checkReadable(HeadRecord head, long epoch) {
    if (epoch < 0 || epoch > head.newest()) {
      throw new NotFoundException(
          "there is no epoch " + epoch + "; the newest is " + head.newest());
    }
    checkKept(head, epoch);
  }

  static void checkKept(HeadRecord head, long epoch) {
    if (epoch < head.oldest()) {
      throw new StaleException(
          "epoch " + epoch + " has been pruned; the oldest is " + head.oldest());
    }
  }
}
