package io.github.jvol.h5.chunkindex;

import io.github.jvol.h5.btree1.BTree1;
import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.BlockVisitor;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.StoredChunk;
import io.github.jvol.h5.message.LayoutMessage;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Chunks in a version 1 B-tree, whose keys are a size, a filter mask and the first element. */
final class BTree1Index implements ChunkIndex {
  private final BTree1 tree;
  private final long[] dims;
  private final int chunkK;

  BTree1Index(AddressSpace space, LayoutMessage.Chunked layout, int chunkK) {
    this.chunkK = chunkK;
    dims = layout.chunk().dims();
    tree = BTree1.ofChunks(space, layout.address(), dims.length);
  }

  @Override
  public @Nullable StoredChunk find(long[] chunk) {
    for (BTree1.Node next = tree.root(); ; ) {
      BTree1.Node node = next;
      int last = BTree1.first(node.count(), i -> compare(node.offsets(i), chunk) > 0) - 1;
      if (last < 0) {
        return null;
      }
      if (node.level() == 0) {
        return compare(node.offsets(last), chunk) == 0 ? node.chunk(last) : null;
      }
      next = tree.child(node, last);
    }
  }

  private int compare(Cursor key, long[] chunk) {
    for (int d = 0; d < dims.length; d++) {
      long offset = key.unsigned(8);
      if (offset != chunk[d] * dims[d]) {
        return Long.compare(scaled(key, offset, d), chunk[d]);
      }
    }
    return 0;
  }

  private long scaled(Cursor key, long offset, int axis) {
    if (offset % dims[axis] != 0) {
      throw key.corrupt("has a chunk that starts between two others, at " + offset);
    }
    return offset / dims[axis];
  }

  @Override
  public void forEach(BiConsumer<long[], StoredChunk> visitor) {
    tree.forEachNode(
        node -> {
          for (int i = 0; node.level() == 0 && i < node.count(); i++) {
            Cursor key = node.offsets(i);
            long[] chunk = new long[dims.length];
            for (int d = 0; d < dims.length; d++) {
              chunk[d] = scaled(key, key.unsigned(8), d);
            }
            visitor.accept(chunk, node.chunk(i));
          }
        });
  }

  @Override
  public void forEachBlock(BlockVisitor visitor) {
    tree.forEachNode(node -> visitor.block(node.address(), tree.nodeBytes(2 * chunkK)));
  }
}
