package io.github.jvol.connectors.chunk;

import io.github.jvol.error.CorruptException;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.space.Piece;
import io.github.jvol.space.Region;
import io.github.jvol.space.RunVisitor;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One dataset's stored chunks as decoded elements, through the cache. */
final class Chunks {
  final Datatype type;
  final long[] dims;
  final Elements fill;
  final ChunkStore store;
  final Pipeline pipeline;
  final @Nullable Amendments amendments;

  private final ChunkEngine engine;
  private final long id;
  private final Shape openedShape;

  /** Whether chunks from a slow store are kept as {@link FetchedChunks}. They must not change. */
  volatile boolean keepsFetched;

  /** False in a transaction, which changes plain chunks in place. */
  volatile boolean lasting;

  Chunks(ChunkEngine engine, long id, DatasetInfo info, ChunkStore store) {
    Shape chunk = Objects.requireNonNull(info.chunk(), "the dataset is not chunked");
    this.engine = engine;
    this.id = id;
    this.store = store;
    type = info.type();
    openedShape = info.shape();
    dims = chunk.dims();
    fill = info.fillOrZero();
    pipeline = new Pipeline(type, chunk.count(), info.filters(), engine.filters(), store.decoder());
    amendments =
        info.filters().stream().allMatch(FilterSpec::isLossless) ? store.amendments() : null;
  }

  ChunkKey key(long[] chunk) {
    return new ChunkKey(id, chunk);
  }

  /**
   * Pushes a region to a sink. The overlay gives the chunks that are newer than the stored ones.
   */
  void read(Region region, Function<ChunkKey, @Nullable Elements> overlay, ElementSink sink) {
    int requests = store.requests();
    SlowChunks slow = requests > 0 ? new SlowChunks(this, requests, sink) : null;
    Parallel.runSelfLeasing(
        pipeline.workingBytes(),
        tasks ->
            region.forEachPiece(
                dims,
                piece -> {
                  ChunkKey key = key(piece.chunk());
                  Elements newer = overlay.apply(key);
                  Elements known = newer != null ? newer : engine.cache().get(key);
                  if (known == null && slow != null) {
                    EncodedChunk fetched = keepsFetched ? engine.fetched.get(key) : null;
                    if (fetched == null) {
                      slow.add(key, piece);
                    } else {
                      tasks.accept(() -> pushFetched(key, fetched, List.of(), piece, sink));
                    }
                  } else if (known == null) {
                    tasks.accept(() -> readStored(key, piece, sink));
                  } else if (piece.count() > 1 << 14) {
                    tasks.accept(() -> push(known, piece, sink));
                  } else {
                    push(known, piece, sink);
                  }
                }));
    if (slow != null) {
      slow.flush();
    }
  }

  private void readStored(ChunkKey key, Piece piece, ElementSink sink) {
    ByteRange range =
        pipeline.isIdentity() && !isFrequented(key, piece) ? store.range(key.chunk, false) : null;
    if (range != null && isSmallAndFull(piece)) {
      try (Scratch scratch = Scratch.take(0)) {
        ByteBuffer bytes = scratch.window(pipeline.chunkBytes());
        range.read(0, bytes.slice());
        push(Elements.wrap(type, bytes), piece, sink);
      }
      return;
    } else if (range != null) {
      RunBatch.read(type, range, piece::forEachRun, sink);
      return;
    }
    try (Scratch scratch = Scratch.take(pipeline.workingBytes())) {
      pushDecoded(key, decode(key.chunk, scratch), piece, sink);
    }
  }

  private boolean isFrequented(ChunkKey key, Piece piece) {
    return isFrequented(key, piece, Visits.CALL_BYTES);
  }

  /** Counts a read of part of a plain chunk, by a call that costs as much as so many bytes. */
  boolean isFrequented(ChunkKey key, Piece piece, int callBytes) {
    return lasting
        && !piece.isWhole()
        && engine.cache().canHold(4L * pipeline.chunkBytes())
        && Visits.SHARED.pay(key, pipeline.chunkBytes() / callBytes);
  }

  void pushFetched(
      ChunkKey key,
      @Nullable EncodedChunk stored,
      List<byte[]> edits,
      Piece piece,
      ElementSink sink) {
    keep(key, stored, edits);
    try (Scratch scratch = Scratch.take(pipeline.workingBytes())) {
      Elements chunk =
          stored == null
              ? null
              : naming(
                  key.chunk, () -> decode(key.chunk, atStart(stored, scratch), edits, scratch));
      pushDecoded(key, chunk, piece, sink);
    }
  }

  /** Filters have always had their input at the start of an array. */
  private EncodedChunk atStart(EncodedChunk stored, Scratch scratch) {
    ByteBuffer bytes = stored.bytes();
    return pipeline.isIdentity() || bytes.arrayOffset() + bytes.position() == 0
        ? stored
        : new EncodedChunk(
            scratch.allocate(bytes.remaining()).put(bytes.duplicate()).flip(),
            stored.skippedFilters());
  }

  void keep(ChunkKey key, @Nullable EncodedChunk stored, List<byte[]> edits) {
    if (keepsFetched && stored != null && edits.isEmpty() && engine.fetched.get(key) == null) {
      engine.fetched.put(key, stored);
    }
  }

  Arrivals arrivals() {
    return engine.arrivals;
  }

  /**
   * Tells whether reading a piece leaves its chunk in the cache. One read whole is part of a scan,
   * which would only push others out.
   */
  boolean isCachedBy(Piece piece) {
    return !piece.isWhole() && engine.cache().canHold(pipeline.chunkBytes());
  }

  /** Pushes a piece if its chunk is in the cache, and tells whether it was. */
  boolean pushCached(ChunkKey key, Piece piece, ElementSink sink) {
    Elements known = engine.cache().get(key);
    if (known != null) {
      push(known, piece, sink);
    }
    return known != null;
  }

  FetchedChunks fetched() {
    return engine.fetched;
  }

  private void pushDecoded(ChunkKey key, @Nullable Elements chunk, Piece piece, ElementSink sink) {
    if (chunk == null) {
      pushFill(piece, sink);
      return;
    }
    push(chunk, piece, sink);
    if (isCachedBy(piece)) {
      engine.cache().put(engine, key, chunk.copy());
    }
  }

  void pushFill(Piece piece, ElementSink sink) {
    piece.forEachRun((index, offset, step, count) -> FlatArrays.repeat(fill, index, count, sink));
  }

  private boolean isSmallAndFull(Piece piece) {
    long count = piece.count();
    return count <= Scratch.WINDOW_BYTES / type.size() && count == pipeline.elements();
  }

  private static void push(Elements chunk, Piece piece, ElementSink sink) {
    piece.forEachRun(
        new RunVisitor() {
          @Override
          public void run(long index, long offset, long step, long count) {
            sink.put(index, chunk, (int) offset, (int) step, (int) count);
          }

          @Override
          public void rows(
              long index, long indexPitch, long offset, long pitch, long count, long rows) {
            sink.putRows(
                index, indexPitch, chunk, (int) offset, (int) pitch, (int) count, (int) rows);
          }
        });
  }

  private @Nullable Elements decode(long[] chunk, Scratch scratch) {
    return store.<@Nullable Elements>attempt(() -> decodeOnce(chunk, scratch));
  }

  private @Nullable Elements decodeOnce(long[] chunk, Scratch scratch) {
    try {
      EncodedChunk stored = store.read(chunk, bytes -> pipeline.bufferFor(bytes, scratch));
      return stored == null ? null : decode(chunk, stored, editsOf(chunk), scratch);
    } catch (CorruptException e) {
      throw named(chunk, e);
    }
  }

  private static CorruptException named(long[] chunk, CorruptException e) {
    return new CorruptException("chunk " + Arrays.toString(chunk) + ": " + e.reason(), e);
  }

  /** Runs a step, and says which chunk it has found damaged. */
  static <T> T naming(long[] chunk, Supplier<T> step) {
    try {
      return step.get();
    } catch (CorruptException e) {
      throw named(chunk, e);
    }
  }

  private Elements decode(long[] chunk, EncodedChunk encoded, List<byte[]> edits, Scratch scratch) {
    Elements stored =
        pipeline.decode(chunk, encoded, needed(chunk, dims, openedShape), fill, scratch);
    Elements elements = edits.isEmpty() ? stored : stored.copy();
    edits.forEach(edit -> SmallChange.apply(edit, elements));
    return elements;
  }

  List<byte[]> editsOf(long[] chunk) {
    return amendments == null ? List.of() : amendments.edits(chunk);
  }

  /** Counts a chunk's elements up to the last one inside the extent; all if it has none there. */
  static long needed(long[] chunk, long[] dims, Shape openedShape) {
    boolean inside = isInside(chunk, dims, openedShape);
    long last = 0;
    for (int d = 0; d < dims.length; d++) {
      long size = inside ? Math.min(dims[d], openedShape.dim(d) - chunk[d] * dims[d]) : dims[d];
      last = last * dims[d] + size - 1;
    }
    return last + 1;
  }

  /** Returns a stored chunk's elements in a buffer of their own, to be changed. */
  @Nullable Elements load(ChunkKey key) {
    Elements cached = engine.cache().get(key);
    if (cached != null) {
      return cached.copy();
    }
    try (Scratch scratch = Scratch.take(pipeline.workingBytes())) {
      Elements stored = decode(key.chunk, scratch);
      return stored == null ? null : stored.copy();
    }
  }

  Elements blank() {
    return filled(Elements.wrap(type, ByteBuffer.allocate(pipeline.chunkBytes())));
  }

  /** Starts to note the writes to a stored chunk, if the store can use that. */
  @Nullable SmallChange track(ChunkKey key, Elements stored) {
    if (amendments == null) {
      return null;
    }
    long last = 0;
    for (int d = 0; d < dims.length; d++) {
      long most = openedShape.maxDim(d);
      long size = most == Shape.UNLIMITED ? dims[d] : most - key.chunk[d] * dims[d];
      last = last * dims[d] + Math.max(1, Math.min(dims[d], size)) - 1;
    }
    Elements value = Elements.allocate(type, 1);
    value.put(0, stored, (int) last, 1, 1);
    return new SmallChange(stored.count(), value.equals(fill) ? (int) last : -1);
  }

  Elements filled(Elements chunk) {
    chunk.put(0, fill, 0, 0, chunk.count());
    return chunk;
  }

  void save(ChunkKey key, Elements chunk, Scratch scratch) {
    store.write(key.chunk, pipeline.encode(chunk, scratch));
  }

  /** Offers a small change to the store, and tells whether that has kept it. */
  boolean amend(ChunkKey key, Elements chunk, SmallChange change, Scratch scratch) {
    return amendments != null
        && amendments.amend(key.chunk, new Offer(pipeline, chunk, change, scratch));
  }

  private record Offer(Pipeline pipeline, Elements chunk, SmallChange change, Scratch scratch)
      implements Amendments.Change {
    @Override
    public long bytes() {
      return (long) change.count() * chunk.type().size();
    }

    @Override
    public boolean completes() {
      return change.completes();
    }

    @Override
    public EncodedChunk encode(int skippedFilters) {
      return pipeline.encode(chunk, skippedFilters, scratch);
    }

    @Override
    public byte[] edit() {
      return change.edit(chunk);
    }
  }

  void forget(ChunkKey key) {
    engine.cache().remove(key);
  }

  /** Reads a chunk as it is stored, but with its edits, into a buffer that the caller may keep. */
  Optional<EncodedChunk> readEncoded(long[] chunk) {
    try (Scratch scratch = Scratch.take(pipeline.workingBytes())) {
      if (!editsOf(chunk).isEmpty()) {
        return Optional.ofNullable(decode(chunk, scratch))
            .map(elements -> own(pipeline.encode(elements, scratch)));
      }
      // What the store reads into a buffer of ours needs no copy.
      ByteBuffer[] fresh = {ByteBuffer.allocate(0)};
      IntFunction<ByteBuffer> buffers =
          bytes -> {
            fresh[0] = ByteBuffer.allocate(pipeline.checkStored(bytes));
            return fresh[0].duplicate();
          };
      return store
          .attempt(() -> Optional.ofNullable(store.read(chunk, buffers)))
          .map(
              read ->
                  fills(read.bytes(), fresh[0])
                      ? new EncodedChunk(fresh[0], read.skippedFilters())
                      : own(read));
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // The arrays are only compared.
  private static boolean fills(ByteBuffer part, ByteBuffer whole) {
    return part.hasArray() && part.array() == whole.array() && part.remaining() == whole.capacity();
  }

  /** Tells whether any element of a chunk lies inside a shape. */
  boolean isInside(long[] chunk, Shape shape) {
    return isInside(chunk, dims, shape);
  }

  private static boolean isInside(long[] chunk, long[] dims, Shape shape) {
    for (int d = 0; d < dims.length; d++) {
      if (shape.dim(d) == 0 || chunk[d] > (shape.dim(d) - 1) / dims[d]) {
        return false;
      }
    }
    return true;
  }

  /** Copies a chunk out of borrowed memory. */
  static EncodedChunk own(EncodedChunk lent) {
    ByteBuffer own = ByteBuffer.allocate(lent.bytes().remaining());
    return new EncodedChunk(own.put(lent.bytes().duplicate()).flip(), lent.skippedFilters());
  }
}
