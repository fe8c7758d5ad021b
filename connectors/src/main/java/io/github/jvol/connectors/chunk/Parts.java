package io.github.jvol.connectors.chunk;

import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Filters;
import io.github.jvol.spi.PartWriter;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What an owner does to its parts, for a connector's {@link PartWriter}. */
public final class Parts {
  private Parts() {}

  /** Gives the stored form of the chunk with an index, or null if it was never written. */
  @FunctionalInterface
  public interface OldChunks {
    /** Reads a chunk, as {@link ChunkStore#read} does. */
    @Nullable EncodedChunk read(int index, IntFunction<ByteBuffer> buffers);
  }

  /**
   * Completes chunks with their old content or the fill value, and encodes them on all cores. A
   * chunk that was written whole is not read.
   */
  public static List<EncodedChunk> encode(
      DatasetInfo info, Filters filters, List<PartWriter.Part> chunks, OldChunks old) {
    Shape chunk = Objects.requireNonNull(info.chunk());
    Elements fill = info.fillOrZero();
    Pipeline pipeline = new Pipeline(info.type(), chunk.count(), info.filters(), filters);
    EncodedChunk[] encoded = new EncodedChunk[chunks.size()];
    IntConsumer encoder =
        i -> {
          PartWriter.Part part = chunks.get(i);
          try (Scratch scratch = Scratch.take(pipeline.workingBytes())) {
            if (!isWhole(part)) {
              EncodedChunk stored = old.read(i, bytes -> pipeline.bufferFor(bytes, scratch));
              long needed = Chunks.needed(part.position(), chunk.dims(), info.shape());
              complete(
                  part, stored == null ? fill : pipeline.decode(stored, needed, fill, scratch));
            }
            EncodedChunk lent = pipeline.encode(part.values(), scratch);
            encoded[i] = pipeline.isIdentity() ? lent : Chunks.own(lent);
          }
        };
    Parallel.runSelfLeasing(
        pipeline.workingBytes(),
        tasks ->
            IntStream.range(0, encoded.length).forEach(i -> tasks.accept(() -> encoder.accept(i))));
    return List.of(encoded);
  }

  /** Tells whether a part has no gaps. */
  public static boolean isWhole(PartWriter.Part part) {
    return part.written().nextClearBit(0) >= part.values().count();
  }

  /** Fills a part's gaps from a buffer of the same length, or with copies of one element. */
  public static void complete(PartWriter.Part part, Elements old) {
    int step = old.count() == 1 ? 0 : 1;
    int count = part.values().count();
    for (int gap = part.written().nextClearBit(0); gap < count; ) {
      int next = part.written().nextSetBit(gap);
      int end = next < 0 ? count : next;
      Elements.copy(old, gap * step, step, part.values(), gap, 1, end - gap);
      gap = part.written().nextClearBit(end);
    }
  }
}
