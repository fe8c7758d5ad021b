package io.github.jvol.h5.chunkindex;

import io.github.jvol.h5.btree2.BTree2;
import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.BlockVisitor;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.StoredChunk;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Chunks in a version 2 B-tree (specification VII.E), whose records end in the grid position. */
final class BTree2Index implements ChunkIndex {
  private final BTree2 tree;
  private final ChunkGrid grid;
  private final int entryBytes;

  BTree2Index(AddressSpace space, long address, ChunkGrid grid, boolean filtered) {
    this.grid = grid;
    tree = new BTree2(space, address, filtered ? 11 : 10);
    entryBytes = tree.recordBytes() - 8 * grid.rank();
  }

  @Override
  public @Nullable StoredChunk find(long[] chunk) {
    return tree.find(entry -> Arrays.compare(position(entry), chunk), this::stored);
  }

  @Override
  public void forEach(BiConsumer<long[], StoredChunk> visitor) {
    tree.forEach(
        entry -> {
          StoredChunk stored = stored(entry.at(0));
          if (stored != null) {
            visitor.accept(position(entry), stored);
          }
        });
  }

  @Override
  public void forEachBlock(BlockVisitor visitor) {
    tree.forEachBlock(visitor);
  }

  private long[] position(Cursor entry) {
    entry.skip(entryBytes);
    long[] chunk = new long[grid.rank()];
    Arrays.setAll(chunk, d -> entry.unsigned(8));
    return chunk;
  }

  private @Nullable StoredChunk stored(Cursor entry) {
    return StoredChunk.read(entry, entryBytes, grid.chunkBytes());
  }
}
