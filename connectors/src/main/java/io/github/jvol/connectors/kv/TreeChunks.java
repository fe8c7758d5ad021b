package io.github.jvol.connectors.kv;

import io.github.jvol.connectors.chunk.Amendments;
import io.github.jvol.connectors.chunk.ByteRange;
import io.github.jvol.connectors.chunk.ChunkExtent;
import io.github.jvol.connectors.chunk.ChunkStore;
import io.github.jvol.model.EncodedChunk;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A dataset's chunks in a tree. A chunk's key ends with its position, and its value is its bytes
 * and then the mask of the filters that were skipped. An edit has its chunk's key and a number of
 * four bytes. A large chunk without filters may have {@link BlockSums}, under its key and one more
 * byte.
 */
final class TreeChunks implements ChunkStore, Amendments {
  private static final int MASK_BYTES = 4;
  private static final int EDIT_SUFFIX = 4;
  private static final int SUMS_SUFFIX = 1;

  /** A chunk that is visited more often is read whole, which lets the engine cache it. */
  private static final int PARTIAL_VISITS = 3;

  private static final int MAX_VISITED = 256;

  private final Tree tree;
  private final byte[] prefix;

  /** The length of the values that can be read in part, or -1. */
  private final long rangedLength;

  /** How often chunks have lately been read in part. */
  private final Map<Blob, Integer> visits = new ConcurrentHashMap<>();

  /** Edits that came with their chunk, until they are asked for. */
  private final Map<Value, byte[]> early = new ConcurrentHashMap<>();

  /** Opens the chunks, whose size is given if they have no filters, and is otherwise 0. */
  TreeChunks(Tree tree, byte[] prefix, long plainBytes) {
    this.tree = tree;
    this.prefix = prefix;
    rangedLength =
        plainBytes >= BlockSums.LEAST_VALUE && tree.history.backend.hasRanges()
            ? plainBytes + MASK_BYTES
            : -1;
  }

  private byte[] keyOf(long[] chunk) {
    byte[] key = Arrays.copyOf(prefix, prefix.length + 8 * chunk.length);
    ByteBuffer.wrap(key).position(prefix.length).asLongBuffer().put(chunk);
    return key;
  }

  private int suffixOf(Tree.Entry entry) {
    return (entry.key.length - prefix.length) % 8;
  }

  /** Returns a chunk's entry and those that go with it, in order. */
  private List<Tree.Entry> entriesOf(byte[] key) {
    List<Tree.Entry> entries = new ArrayList<>();
    tree.scan(key, entries::add);
    return entries;
  }

  private List<Tree.Entry> editsOf(byte[] key) {
    List<Tree.Entry> edits = entriesOf(key);
    edits.removeIf(entry -> suffixOf(entry) != EDIT_SUFFIX);
    return edits;
  }

  long storedBytes() {
    long[] total = {0};
    tree.scan(
        prefix,
        entry ->
            total[0] +=
                switch (suffixOf(entry)) {
                  case 0 -> entry.length() - MASK_BYTES;
                  case EDIT_SUFFIX -> entry.length();
                  default -> 0;
                });
    return total[0];
  }

  @Override
  public @Nullable EncodedChunk read(long[] chunk, IntFunction<ByteBuffer> buffers) {
    byte[] value = requests() > 0 ? getWithEdits(keyOf(chunk)) : tree.get(keyOf(chunk));
    if (value == null) {
      return null;
    }
    int length = value.length - MASK_BYTES;
    return new EncodedChunk(
        ByteBuffer.wrap(value, 0, length), ByteBuffer.wrap(value).getInt(length));
  }

  /** Edits that have keys of their own are wanted next, and would take another round trip. */
  private byte @Nullable [] getWithEdits(byte[] key) {
    List<Tree.Entry> entries = entriesOf(key);
    entries.removeIf(
        entry ->
            suffixOf(entry) != 0
                && !(suffixOf(entry) == EDIT_SUFFIX && entry.value instanceof Blob));
    if (entries.size() < 2) {
      return entries.isEmpty() ? null : tree.bytesOf(entries.get(0).value);
    }
    List<byte[]> values = tree.bytesOf(entries);
    for (int i = 1; i < values.size(); i++) {
      early.put(entries.get(i).value, values.get(i));
    }
    return values.get(0);
  }

  @Override
  public int requests() {
    return tree.history.backend.readsInFlight();
  }

  /** Each chunk has a key of its own, so all that can be shared is the way to it. */
  @Override
  public @Nullable List<@Nullable ChunkExtent> locate(List<long[]> chunks) {
    tree.prefetch(chunks.stream().map(this::keyOf).toList());
    return null;
  }

  @Override
  public @Nullable ByteRange range(long[] chunk, boolean forWriting) {
    if (rangedLength < 0 || tree instanceof TreeDraft) {
      return null;
    }
    List<Tree.Entry> entries = entriesOf(keyOf(chunk));
    if (entries.size() != 2
        || suffixOf(entries.get(1)) != SUMS_SUFFIX
        || !(entries.get(0).value instanceof Blob blob)
        || isPopular(blob)) {
      return null;
    }
    BlockSums sums = new BlockSums(blob, tree.bytesOf(entries.get(1).value));
    return new ByteRange() {
      @Override
      public void read(long position, ByteBuffer into) {
        tree.read(sums, position, into);
      }

      @Override
      public int requests() {
        return TreeChunks.this.requests();
      }
    };
  }

  private boolean isPopular(Blob chunk) {
    if (visits.size() > MAX_VISITED) {
      visits.clear();
    }
    return visits.merge(chunk, 1, Integer::sum) > PARTIAL_VISITS;
  }

  @Override
  public void forEach(Consumer<long[]> visitor) {
    tree.scan(
        prefix,
        entry -> {
          if (suffixOf(entry) == 0) {
            long[] chunk = new long[(entry.key.length - prefix.length) / 8];
            ByteBuffer.wrap(entry.key).position(prefix.length).asLongBuffer().get(chunk);
            visitor.accept(chunk);
          }
        });
  }

  @Override
  public void write(long[] chunk, EncodedChunk data) {
    byte[] value = valueOf(data);
    byte[] key = cleared(chunk);
    draft().put(key, value);
    if (value.length == rangedLength && draft().incremental) {
      draft().put(Arrays.copyOf(key, key.length + SUMS_SUFFIX), BlockSums.of(value));
    }
  }

  static byte[] valueOf(EncodedChunk data) {
    ByteBuffer value = ByteBuffer.allocate(data.bytes().remaining() + MASK_BYTES);
    return value.put(data.bytes().duplicate()).putInt(data.skippedFilters()).array();
  }

  /** Makes a chunk of what a task has stored. */
  void adopt(long[] chunk, Blob value) {
    draft().change(cleared(chunk), value);
  }

  /** Removes a chunk's edits and sums, and returns its key. */
  private byte[] cleared(long[] chunk) {
    byte[] key = keyOf(chunk);
    entriesOf(key).stream().skip(1).forEach(entry -> draft().remove(entry.key));
    return key;
  }

  @Override
  public void remove(long[] chunk) {
    tree.scan(keyOf(chunk), entry -> draft().remove(entry.key));
  }

  private TreeDraft draft() {
    return (TreeDraft) tree;
  }

  @Override
  public Amendments amendments() {
    return this;
  }

  @Override
  public List<byte[]> edits(long[] chunk) {
    List<Tree.Entry> edits = editsOf(keyOf(chunk));
    edits.replaceAll(
        edit -> {
          byte[] bytes = early.remove(edit.value);
          return bytes == null ? edit : new Tree.Entry(edit.key, new Value.Inline(bytes));
        });
    return edits.isEmpty() ? List.of() : tree.bytesOf(edits);
  }

  @Override
  public boolean isAmended(long[] chunk) {
    return !editsOf(keyOf(chunk)).isEmpty();
  }

  @Override
  public boolean amend(long[] chunk, Change change) {
    byte[] key = keyOf(chunk);
    if (!draft().incremental
        || change.completes()
        || !(tree.find(key) instanceof Blob stored)
        || stored.epoch() == tree.epoch) {
      return false;
    }
    List<Tree.Entry> edits = editsOf(key);
    byte[] edit = change.edit();
    long bytes = edit.length + edits.stream().mapToLong(Tree.Entry::length).sum();
    if (!Amendments.hasRoom(stored.length(), edits.size() + 1L, bytes)) {
      return false;
    }
    draft()
        .put(
            ByteBuffer.allocate(key.length + EDIT_SUFFIX).put(key).putInt(edits.size()).array(),
            edit);
    return true;
  }
}
