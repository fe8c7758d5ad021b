package io.github.jvol.daos;

import io.github.jvol.connectors.chunk.ByteRange;
import io.github.jvol.connectors.chunk.ChunkStore;
import io.github.jvol.daos.store.Address;
import io.github.jvol.daos.store.Extent;
import io.github.jvol.error.InvalidException;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.space.Shape;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A dataset's chunks, a dkey each. In an unfiltered chunk of a plain type every element is a record
 * of its own. Any other chunk is one record: its encoded bytes, and the mask of skipped filters.
 */
final class DaosChunks implements ChunkStore {
  private static final int MASK_BYTES = 4;

  private final EpochIo io;
  private final long dataset;
  private final Shape shape;
  private final long[] dims;
  private final Elements fill;
  private final int size;
  private final boolean byElement;
  private final ChunkLog log;

  /** Opens the chunks. {@code amending} gives the epoch that may add edits to them, or -1. */
  DaosChunks(EpochIo io, long dataset, DatasetInfo info, LongSupplier amending) {
    this.io = io;
    this.dataset = dataset;
    shape = Objects.requireNonNull(info.chunk());
    dims = shape.dims();
    fill = info.fillOrZero();
    size = info.type().size();
    byElement = info.filters().isEmpty() && info.type().isPlain();
    log = new ChunkLog(io, chunk -> Keys.chunk(dataset, chunk, dims), amending);
  }

  @Override
  public @Nullable ChunkLog amendments() {
    return byElement ? null : log;
  }

  private Extent extentOf(long position, ByteBuffer bytes) {
    return new Extent(position / size, bytes.remaining() / size);
  }

  /** A fetch leaves unwritten records untouched, so the fill value goes in first. */
  private long fetch(Address address, long position, ByteBuffer into) {
    Elements elements = Elements.wrap(fill.type(), into);
    elements.put(0, fill, 0, 0, elements.count());
    return io.fetch(address, extentOf(position, into), into);
  }

  @Override
  public @Nullable EncodedChunk read(long[] chunk, IntFunction<ByteBuffer> buffers) {
    Address address = Keys.chunk(dataset, chunk, dims);
    if (byElement) {
      ByteBuffer bytes =
          buffers.apply(
              (int) Math.min(Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, shape.count()) * size));
      return fetch(address, 0, bytes) == 0 ? null : new EncodedChunk(bytes, 0);
    }
    byte[] record = io.fetch(address);
    if (record == null) {
      return null;
    }
    int length = record.length - MASK_BYTES;
    return new EncodedChunk(
        ByteBuffer.wrap(record, 0, length), ByteBuffer.wrap(record).getInt(length));
  }

  @Override
  public void forEach(Consumer<long[]> visitor) {
    io.dkeys(dataset, Keys::isChunk, dkey -> visitor.accept(Keys.positionOf(dkey, dims)));
  }

  @Override
  public void write(long[] chunk, EncodedChunk data) {
    Address address = Keys.chunk(dataset, chunk, dims);
    ByteBuffer bytes = data.bytes().duplicate();
    if (!byElement) {
      log.clear(chunk);
      io.update(address, Extent.SINGLE, recordOf(data));
    } else if (bytes.remaining() % size == 0 && bytes.remaining() / size == shape.count()) {
      io.update(address, extentOf(0, bytes), bytes);
    } else {
      throw new InvalidException(
          bytes.remaining() + " bytes are not an unfiltered chunk of " + shape);
    }
  }

  @Override
  public void remove(long[] chunk) {
    io.removeChunk(Keys.chunk(dataset, chunk, dims));
  }

  @Override
  public ByteRange range(long[] chunk, boolean forWriting) {
    Address address = Keys.chunk(dataset, chunk, dims);
    return new ByteRange() {
      @Override
      public void read(long position, ByteBuffer into) {
        fetch(address, position, into);
        into.position(into.limit());
      }

      @Override
      public void write(long position, ByteBuffer from) {
        io.update(address, extentOf(position, from), from);
      }

      @Override
      public int writeGap() {
        return 0;
      }
    };
  }

  static ByteBuffer recordOf(EncodedChunk chunk) {
    ByteBuffer record = ByteBuffer.allocate(chunk.bytes().remaining() + MASK_BYTES);
    return record.put(chunk.bytes().duplicate()).putInt(chunk.skippedFilters()).flip();
  }
}
