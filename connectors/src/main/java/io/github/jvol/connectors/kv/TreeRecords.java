package io.github.jvol.connectors.kv;

import io.github.jvol.connectors.chunk.ChunkStore;
import io.github.jvol.connectors.objects.Field;
import io.github.jvol.connectors.objects.Records;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.Epoch;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The object model's records in a tree. A key is the object's number, the field and the name, so an
 * object's records lie together, with its chunks in row-major order at their end.
 */
class TreeRecords implements Records {
  private static final int CHUNK = 0xFF;
  private static final int PREFIX_BYTES = 9;
  private static final int MASK_BYTES = 4;

  private final Tree tree;
  private final Epoch epoch;

  TreeRecords(Tree tree, Epoch epoch) {
    this.tree = tree;
    this.epoch = epoch;
  }

  static TreeRecords of(HistoryKeys history, long number, Commit commit) {
    return new TreeRecords(
        new Tree(history, number, commit), new Epoch(history.id, number, commit.time()));
  }

  static byte[] key(long object, Field field, byte[] name) {
    return prefix(object, field.code(), name.length).put(name).array();
  }

  private static ByteBuffer prefix(long object, int code, int more) {
    return ByteBuffer.allocate(PREFIX_BYTES + more).putLong(object).put((byte) code);
  }

  @Override
  public final Epoch epoch() {
    return epoch;
  }

  @Override
  public final byte @Nullable [] get(long object, Field field, byte[] name) {
    return tree.get(key(object, field, name));
  }

  @Override
  public final void forEach(long object, Field field, BiConsumer<byte[], byte[]> visitor) {
    tree.scan(
        prefix(object, field.code(), 0).array(),
        entry ->
            visitor.accept(
                Arrays.copyOfRange(entry.key, PREFIX_BYTES, entry.key.length),
                tree.bytesOf(entry.value)));
  }

  @Override
  public final ChunkStore chunks(long dataset, DatasetInfo stored) {
    return new Chunks(dataset);
  }

  @Override
  public final long storedBytes(long dataset) {
    long[] total = {0};
    tree.scan(prefix(dataset, CHUNK, 0).array(), entry -> total[0] += entry.length() - MASK_BYTES);
    return total[0];
  }

  /** A chunk's value is its bytes, and then the mask of the filters that were skipped. */
  private final class Chunks implements ChunkStore {
    private final long dataset;

    Chunks(long dataset) {
      this.dataset = dataset;
    }

    private byte[] keyOf(long[] chunk) {
      byte[] key = prefix(dataset, CHUNK, 8 * chunk.length).array();
      ByteBuffer.wrap(key).position(PREFIX_BYTES).asLongBuffer().put(chunk);
      return key;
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
          prefix(dataset, CHUNK, 0).array(),
          entry -> {
            long[] chunk = new long[(entry.key.length - PREFIX_BYTES) / 8];
            ByteBuffer.wrap(entry.key).position(PREFIX_BYTES).asLongBuffer().get(chunk);
            visitor.accept(chunk);
          });
    }

    @Override
    public void write(long[] chunk, EncodedChunk data) {
      ByteBuffer value = ByteBuffer.allocate(data.bytes().remaining() + MASK_BYTES);
      value.put(data.bytes().duplicate()).putInt(data.skippedFilters());
      ((TreeDraft) tree).put(keyOf(chunk), value.array());
    }

    @Override
    public void remove(long[] chunk) {
      ((TreeDraft) tree).remove(keyOf(chunk));
    }
  }
}
