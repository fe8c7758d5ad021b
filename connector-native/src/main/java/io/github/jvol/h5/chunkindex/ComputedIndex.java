package io.github.jvol.h5.chunkindex;

import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.BlockVisitor;
import io.github.jvol.h5.format.LongMath;
import io.github.jvol.h5.format.StoredChunk;
import io.github.jvol.h5.message.LayoutMessage;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Chunks that lie one after another, so that no index is stored: the single chunk and implicit
 * indexes (specification VII.A and B), and a dataset without any chunk.
 */
record ComputedIndex(ChunkGrid grid, long count, StoredChunk first) implements ChunkIndex {
  static ComputedIndex of(AddressSpace space, LayoutMessage.Chunked layout, ChunkGrid grid) {
    long count = layout.index() == LayoutMessage.IndexType.IMPLICIT ? grid.count() : 1;
    long size = layout.singleSize() < 0 ? grid.chunkBytes() : layout.singleSize();
    space.checkValues("block of chunks", layout.address(), LongMath.saturatedMultiply(count, size));
    return new ComputedIndex(
        grid, count, new StoredChunk(layout.address(), size, layout.singleMask()));
  }

  @Override
  public @Nullable StoredChunk find(long[] chunk) {
    long number = grid.numberOf(chunk);
    return number < count ? at(number) : null;
  }

  @Override
  public void forEach(BiConsumer<long[], StoredChunk> visitor) {
    for (long number = 0; number < count; number++) {
      visitor.accept(grid.chunkAt(number), at(number));
    }
  }

  @Override
  public void forEachBlock(BlockVisitor visitor) {}

  private StoredChunk at(long number) {
    return new StoredChunk(
        first.address() + number * first.size(), first.size(), first.skippedFilters());
  }
}
