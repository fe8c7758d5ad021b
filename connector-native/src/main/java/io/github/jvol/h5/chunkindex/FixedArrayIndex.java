package io.github.jvol.h5.chunkindex;

import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.BlockVisitor;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.format.StoredChunk;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The fixed array index (specification VII.C): an entry for each chunk, in one data block. */
final class FixedArrayIndex implements ChunkIndex {
  private final ChunkGrid grid;
  private final Cursor header;
  private final ArrayEntries entries;
  private final long count;
  private final long block;
  private final long pages;
  private final long content;

  FixedArrayIndex(AddressSpace space, long address, ChunkGrid grid) {
    this.grid = grid;
    int size = 12 + space.sizes().lengths() + space.sizes().offsets();
    header = space.readChecked("fixed array", "FAHD", address, size);
    entries = new ArrayEntries(space, header, grid, header.skip(1).u8(), header.u8());
    count = header.length();
    block = header.address();
    if (count < grid.count() || grid.unlimited() > 0 || count >> 54 != 0) {
      throw header.corrupt("has " + count + " entries, which do not suit its dataset's shape");
    }
    pages = entries.pages(count);
    content = pages == 0 ? entries.bytes(count) : (pages + 7) / 8;
  }

  @Override
  public @Nullable StoredChunk find(long[] chunk) {
    long number = grid.numberOf(chunk);
    if (block == Sizes.UNDEFINED || number >= count) {
      return null;
    }
    return pages == 0 ? entries.entry(dataBlock(), number) : paged().find(number);
  }

  @Override
  public void forEach(BiConsumer<long[], StoredChunk> visitor) {
    if (block == Sizes.UNDEFINED) {
      return;
    }
    if (pages == 0) {
      entries.forEach(dataBlock(), 0, count, visitor);
    } else {
      paged().forEach(0, visitor);
    }
  }

  @Override
  public void forEachBlock(BlockVisitor visitor) {
    visitor.block(header.origin(), header.size());
    if (block != Sizes.UNDEFINED) {
      visitor.block(block, entries.blockBytes(content) + entries.pageBytes(count));
    }
  }

  private Cursor dataBlock() {
    return entries.block("fixed array data block", "FADB", block, content);
  }

  private ArrayEntries.Pages paged() {
    return entries.new Pages(block + entries.blockBytes(content), count, dataBlock(), 0);
  }
}
