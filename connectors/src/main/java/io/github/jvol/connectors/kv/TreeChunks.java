package io.github.jvol.connectors.kv;

import io.github.jvol.connectors.chunk.Amendments;
import io.github.jvol.connectors.chunk.ChunkStore;
import io.github.jvol.model.EncodedChunk;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A dataset's chunks in a tree. A chunk's key ends with its position, and its value is its bytes
 * and then the mask of the filters that were skipped. An edit has its chunk's key and a number.
 */
final class TreeChunks implements ChunkStore, Amendments {
  private static final int MASK_BYTES = 4;

  private final Tree tree;
  private final byte[] prefix;

  TreeChunks(Tree tree, byte[] prefix) {
    this.tree = tree;
    this.prefix = prefix;
  }

  private byte[] keyOf(long[] chunk) {
    byte[] key = Arrays.copyOf(prefix, prefix.length + 8 * chunk.length);
    ByteBuffer.wrap(key).position(prefix.length).asLongBuffer().put(chunk);
    return key;
  }

  private boolean isEdit(Tree.Entry entry) {
    return (entry.key.length - prefix.length) % 8 != 0;
  }

  private List<Tree.Entry> editsOf(byte[] key) {
    List<Tree.Entry> edits = new ArrayList<>();
    tree.scan(key, edits::add);
    return edits.isEmpty() ? edits : edits.subList(1, edits.size());
  }

  long storedBytes() {
    long[] total = {0};
    tree.scan(prefix, entry -> total[0] += entry.length() - (isEdit(entry) ? 0 : MASK_BYTES));
    return total[0];
  }

  @Override
  public @Nullable EncodedChunk read(long[] chunk, IntFunction<ByteBuffer> buffers) {
    byte[] value = tree.get(keyOf(chunk));
    if (value == null) {
      return null;
    }
    int length = value.length - MASK_BYTES;
    return new EncodedChunk(
        ByteBuffer.wrap(value, 0, length), ByteBuffer.wrap(value).getInt(length));
  }

  @Override
  public void forEach(Consumer<long[]> visitor) {
    tree.scan(
        prefix,
        entry -> {
          if (!isEdit(entry)) {
            long[] chunk = new long[(entry.key.length - prefix.length) / 8];
            ByteBuffer.wrap(entry.key).position(prefix.length).asLongBuffer().get(chunk);
            visitor.accept(chunk);
          }
        });
  }

  @Override
  public void write(long[] chunk, EncodedChunk data) {
    ByteBuffer value = ByteBuffer.allocate(data.bytes().remaining() + MASK_BYTES);
    value.put(data.bytes().duplicate()).putInt(data.skippedFilters());
    byte[] key = keyOf(chunk);
    editsOf(key).forEach(edit -> draft().remove(edit.key));
    draft().put(key, value.array());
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
    return editsOf(keyOf(chunk)).stream().map(edit -> tree.bytesOf(edit.value)).toList();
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
    draft().put(ByteBuffer.allocate(key.length + 4).put(key).putInt(edits.size()).array(), edit);
    return true;
  }
}
