package io.github.jvol.tools.concat;

import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.tools.concat.OutputPlan.Target;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The compressed chunks and other prepared rows of one batch, on their way to rank 0. Each is a
 * header and its bytes. Threads may add at once.
 */
final class BatchParcel {
  /** In place of a number of rows, marks a chunk. */
  private static final long CHUNK = -1;

  private final List<ByteBuffer> parts = new ArrayList<>();

  RowWriter.Sink sink(Target target) {
    return new RowWriter.Sink() {
      @Override
      public void chunk(long index, EncodedChunk chunk) {
        add(target, index, CHUNK, chunk.skippedFilters(), chunk.bytes());
      }

      @Override
      public void values(Rows rows, Elements values) {
        add(target, rows.first(), rows.count(), values.count(), ByteBuffer.wrap(values.toBytes()));
      }
    };
  }

  private synchronized void add(Target target, long place, long rows, int more, ByteBuffer bytes) {
    var header = new ByteWriter().number(target.index()).number(place).number(rows);
    parts.add(ByteBuffer.wrap(header.number(more).toBytes()));
    parts.add(bytes);
  }

  synchronized List<ByteBuffer> parts() {
    return List.copyOf(parts);
  }

  static void unpack(
      List<ByteBuffer> parts, List<Target> targets, Function<Target, RowWriter.Sink> sinks) {
    for (int i = 0; i < parts.size(); i += 2) {
      ByteReader header = new ByteReader(parts.get(i));
      Target target = targets.get(header.integer());
      long place = header.number();
      long rows = header.number();
      ByteBuffer bytes = parts.get(i + 1);
      if (rows == CHUNK) {
        sinks.apply(target).chunk(place, new EncodedChunk(bytes, header.integer()));
      } else {
        Elements values = Elements.fromBytes(target.info().type(), header.integer(), bytes);
        sinks.apply(target).values(new Rows(place, rows), values);
      }
    }
  }
}
