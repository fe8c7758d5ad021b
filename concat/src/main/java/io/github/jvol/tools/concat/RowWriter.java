package io.github.jvol.tools.concat;

import io.github.jvol.Dataset;
import io.github.jvol.Memory;
import io.github.jvol.connectors.chunk.ChunkEncoder;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Filters;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Prepares rows of one dataset for storing, on any thread or rank. A transaction takes one call at
 * a time, so chunks are compressed before they are handed to it.
 */
final class RowWriter {
  /** Where prepared rows go. The bytes of values are only lent. */
  interface Sink {
    void chunk(long index, EncodedChunk chunk);

    void values(Rows rows, Elements values);

    static Sink of(Dataset dataset) {
      Shape shape = dataset.shape();
      return new Sink() {
        @Override
        public void chunk(long index, EncodedChunk chunk) {
          long[] position = new long[shape.rank()];
          position[0] = index;
          dataset.writeChunk(position, chunk);
        }

        @Override
        public void values(Rows rows, Elements values) {
          dataset.write(rows.in(shape), Memory.of(values));
        }
      };
    }
  }

  private final long allRows;
  private final long chunkRows;
  private final @Nullable ChunkEncoder encoder;

  /** Starts on a dataset as it will be at the end, in a file that may take encoded chunks. */
  RowWriter(DatasetInfo info, boolean encodedChunks, Filters filters) {
    Shape chunk = info.chunk();
    allRows = info.shape().dim(0);
    chunkRows = chunk == null ? 1 : chunk.dim(0);
    boolean direct =
        encodedChunks
            && chunk != null
            && chunk.equals(Rows.resized(info.shape(), chunkRows))
            && chunk.count() <= StorageRules.MAX_CHUNK_BYTES / info.type().size()
            && info.type().isPlain();
    encoder = direct ? new ChunkEncoder(info, filters) : null;
  }

  /** Returns a rough size of the memory that a write takes beside its values. */
  long workingBytes() {
    return encoder == null ? 0 : encoder.workingBytes();
  }

  void write(Rows rows, Elements values, Sink sink) {
    boolean wholeChunks =
        rows.first() % chunkRows == 0 && (rows.end() % chunkRows == 0 || rows.end() == allRows);
    if (encoder == null || !wholeChunks) {
      sink.values(rows, values);
      return;
    }
    long rowBytes = values.bytes().capacity() / rows.count();
    for (Rows part : rows.split(chunkRows)) {
      int at = (int) ((part.first() - rows.first()) * rowBytes);
      ByteBuffer bytes = values.bytes().slice(at, (int) (part.count() * rowBytes));
      sink.chunk(part.first() / chunkRows, encoder.encode(Elements.wrap(values.type(), bytes)));
    }
  }
}
