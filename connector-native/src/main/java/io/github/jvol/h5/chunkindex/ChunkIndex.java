package io.github.jvol.h5.chunkindex;

import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.BlockVisitor;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.format.StoredChunk;
import io.github.jvol.h5.message.LayoutMessage;
import io.github.jvol.space.Shape;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The index of a chunked dataset (specification, appendix C). A chunk is named by its position in
 * the grid. A look-up reads only the blocks on its way. It is thread-safe.
 */
public interface ChunkIndex {
  /** Finds a chunk inside the dataset's extent, or returns null if it was never written. */
  @Nullable StoredChunk find(long[] chunk);

  /** Visits every stored chunk, in any order. The visitor may keep the array. */
  void forEach(BiConsumer<long[], StoredChunk> visitor);

  /** Visits the index's own blocks, without the chunks. */
  void forEachBlock(BlockVisitor visitor);

  /**
   * Opens the index of a dataset. Chunks at the edge that the layout keeps unfiltered come with
   * every filter marked as skipped.
   *
   * @param filters how many filters the dataset has
   * @param chunkK half the children of a version 1 B-tree node, for {@link #forEachBlock}
   */
  static ChunkIndex open(
      AddressSpace space, LayoutMessage.Chunked layout, Shape shape, int filters, int chunkK) {
    ChunkGrid grid = new ChunkGrid(layout, shape);
    ChunkIndex index =
        layout.address() == Sizes.UNDEFINED
            ? new ComputedIndex(grid, 0, new StoredChunk(Sizes.UNDEFINED, 0, 0))
            : switch (layout.index()) {
              case BTREE_1 -> new BTree1Index(space, layout, chunkK);
              case SINGLE_CHUNK, IMPLICIT -> ComputedIndex.of(space, layout, grid);
              case FIXED_ARRAY -> new FixedArrayIndex(space, layout.address(), grid);
              case EXTENSIBLE_ARRAY -> new ExtensibleArrayIndex(space, layout.address(), grid);
              case BTREE_2 -> new BTree2Index(space, layout.address(), grid, filters > 0);
            };
    return layout.filtersEdges() || filters == 0
        ? index
        : new UnfilteredEdges(index, grid, -1 >>> (32 - filters));
  }
}
