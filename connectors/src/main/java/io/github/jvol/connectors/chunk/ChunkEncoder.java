package io.github.jvol.connectors.chunk;

import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Filters;
import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * Runs a dataset's filters outside any transaction, so that many threads can prepare the chunks
 * that {@link io.github.jvol.spi.StoreTransaction#writeChunk} then stores. It is thread-safe.
 */
public final class ChunkEncoder {
  private final Pipeline pipeline;
  private final Elements fill;

  /** Creates the encoder of a chunked dataset, whose filters must all be able to write. */
  public ChunkEncoder(DatasetInfo info, Filters filters) {
    Shape chunk = Objects.requireNonNull(info.chunk(), "the dataset is not chunked");
    pipeline = new Pipeline(info.type(), chunk.count(), info.filters(), filters);
    pipeline.checkWritable();
    fill = info.fillOrZero();
  }

  /** Returns a rough size of the memory that one call takes. */
  public long workingBytes() {
    return pipeline.workingBytes();
  }

  /**
   * Encodes a chunk into a buffer that the caller may keep.
   *
   * @param leading the chunk's first elements, in a buffer backed by an array; the rest are the
   *     fill value
   */
  public EncodedChunk encode(Elements leading) {
    try (Scratch scratch = Scratch.take(pipeline.workingBytes())) {
      Elements whole = leading;
      int given = leading.count();
      if (leading.bytes().capacity() != pipeline.chunkBytes()) {
        whole = Elements.wrap(fill.type(), scratch.allocate(pipeline.chunkBytes()));
        whole.put(0, leading, 0, 1, given);
        whole.put(given, fill, 0, 0, whole.count() - given);
      }
      EncodedChunk lent = pipeline.encode(whole, scratch);
      ByteBuffer own = ByteBuffer.allocate(lent.bytes().remaining()).put(lent.bytes()).flip();
      return new EncodedChunk(own, lent.skippedFilters());
    }
  }
}
