package io.github.jvol.h5.chunkindex;

import io.github.jvol.h5.format.BlockVisitor;
import io.github.jvol.h5.format.StoredChunk;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An index whose partial edge chunks are stored without filters, which their entries do not say.
 */
record UnfilteredEdges(ChunkIndex index, ChunkGrid grid, int allFilters) implements ChunkIndex {
  @Override
  public @Nullable StoredChunk find(long[] chunk) {
    StoredChunk stored = index.find(chunk);
    return stored == null ? null : marked(chunk, stored);
  }

  @Override
  public void forEach(BiConsumer<long[], StoredChunk> visitor) {
    index.forEach((chunk, stored) -> visitor.accept(chunk, marked(chunk, stored)));
  }

  @Override
  public void forEachBlock(BlockVisitor visitor) {
    index.forEachBlock(visitor);
  }

  private StoredChunk marked(long[] chunk, StoredChunk stored) {
    return grid.isPartial(chunk)
        ? new StoredChunk(stored.address(), stored.size(), allFilters)
        : stored;
  }
}
