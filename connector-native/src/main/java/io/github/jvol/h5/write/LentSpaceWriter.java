package io.github.jvol.h5.write;

import io.github.jvol.connectors.chunk.Parts;
import io.github.jvol.h5.storage.Lanes;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.spi.PartWriter;
import io.github.jvol.spi.Request;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** An owner of parts of an HDF5 file. It writes only where {@link SpaceLender} has told it to. */
public final class LentSpaceWriter implements PartWriter {
  /** A gap of up to so many bytes is read and written back, to save a write. */
  private static final int MAX_GAP = 4096;

  /** Chunks that lie side by side are joined into writes of up to so many bytes. */
  private static final int MAX_JOINED = 4 << 20;

  private final Request request;
  private final Storage storage;
  private final Lanes lanes;
  private volatile boolean written;

  /** Takes over writable storage, which another handle has locked. */
  public LentSpaceWriter(Request request, Storage storage, Lanes lanes) {
    this.request = request;
    this.storage = storage;
    this.lanes = lanes;
  }

  @Override
  public List<Integer> concentrators(List<String> nodes) {
    return lanes.concentrators(nodes);
  }

  @Override
  public Encoded encode(DatasetInfo dataset, byte[] ticket, List<Part> chunks) {
    ByteBuffer old = ByteBuffer.wrap(ticket);
    List<EncodedChunk> encoded =
        Parts.encode(
            dataset,
            request.filters(),
            chunks,
            (i, buffers) -> {
              if (old.getLong(16 * i) == SpaceLender.NOWHERE) {
                return null;
              }
              ByteBuffer bytes = buffers.apply(old.getInt(16 * i + 8));
              read(old.getLong(16 * i), bytes.duplicate());
              return new EncodedChunk(bytes, old.getInt(16 * i + 12));
            });
    ByteBuffer receipt = ByteBuffer.allocate(8 * (dataset.shape().rank() + 1) * chunks.size());
    for (int i = 0; i < chunks.size(); i++) {
      Arrays.stream(chunks.get(i).position()).forEach(receipt::putLong);
      receipt.putInt(encoded.get(i).bytes().remaining()).putInt(encoded.get(i).skippedFilters());
    }
    return new Encoded() {
      @Override
      public byte[] receipt() {
        return receipt.array();
      }

      @Override
      public List<Parcel> parcels(byte[] answer) {
        return join(encoded.stream().map(EncodedChunk::bytes).toList(), ByteBuffer.wrap(answer));
      }
    };
  }

  private List<Parcel> join(List<ByteBuffer> chunks, ByteBuffer positions) {
    List<Parcel> parcels = new ArrayList<>();
    for (int first = 0; first < chunks.size(); ) {
      long start = positions.getLong(8 * first);
      int length = chunks.get(first).remaining();
      int end = first + 1;
      while (end < chunks.size()
          && positions.getLong(8 * end) == start + length
          && chunks.get(end).remaining() <= MAX_JOINED - length) {
        length += chunks.get(end++).remaining();
      }
      ByteBuffer bytes = chunks.get(first);
      if (end > first + 1) {
        ByteBuffer joined = ByteBuffer.allocate(length);
        chunks.subList(first, end).forEach(chunk -> joined.put(chunk.duplicate()));
        bytes = joined.flip();
      }
      cut(start, bytes, parcels);
      first = end;
    }
    return parcels;
  }

  @Override
  public List<Parcel> place(DatasetInfo dataset, byte[] ticket, Part range) {
    int size = dataset.type().size();
    long offset = range.position()[0] * size;
    long target = ByteBuffer.wrap(ticket).getLong(0);
    long source = ByteBuffer.wrap(ticket).getLong(8);
    ByteBuffer bytes = range.values().bytes();
    List<Parcel> parcels = new ArrayList<>(1);
    if (source != target || Parts.isWhole(range)) {
      complete(dataset, source == SpaceLender.NOWHERE ? source : source + offset, range);
      cut(target + offset, bytes, parcels);
      return parcels;
    }
    BitSet marks = range.written();
    for (int first = marks.nextSetBit(0); first >= 0; ) {
      int end = marks.nextClearBit(first);
      int next = marks.nextSetBit(end);
      for (; next >= 0 && next - end <= MAX_GAP / size; next = marks.nextSetBit(end)) {
        end = marks.nextClearBit(next);
      }
      ByteBuffer span = bytes.slice(first * size, (end - first) * size);
      long position = target + offset + (long) first * size;
      complete(
          dataset,
          position,
          new Part(range.position(), Elements.wrap(dataset.type(), span), marks.get(first, end)));
      cut(position, span, parcels);
      first = next;
    }
    return parcels;
  }

  private void complete(DatasetInfo dataset, long source, Part part) {
    if (!Parts.isWhole(part)) {
      Elements old = dataset.fillOrZero();
      if (source != SpaceLender.NOWHERE) {
        old = Elements.allocate(dataset.type(), part.values().count());
        read(source, old.bytes().duplicate());
      }
      Parts.complete(part, old);
    }
  }

  /** Space that was allocated as zeros may lie past the storage's end. */
  private void read(long position, ByteBuffer into) {
    storage.read(position, into);
    Arrays.fill(
        into.array(),
        into.arrayOffset() + into.position(),
        into.arrayOffset() + into.limit(),
        (byte) 0);
  }

  private void cut(long position, ByteBuffer bytes, List<Parcel> parcels) {
    for (int done = 0; done < bytes.remaining(); ) {
      long at = position + done;
      int length = (int) Math.min(bytes.remaining() - done, lanes.runEnd(at) - at);
      parcels.add(
          new Parcel(
              lanes.laneOf(at),
              ByteBuffer.allocate(8).putLong(0, at),
              bytes.slice(bytes.position() + done, length)));
      done += length;
    }
  }

  @Override
  public void write(Parcel parcel) {
    written = true;
    storage.write(parcel.address().getLong(0), parcel.bytes().duplicate());
  }

  /** On a shared file system, the commit's sync does not reach what another machine has cached. */
  @Override
  public void close() {
    try (storage) {
      if (written && request.sync()) {
        storage.sync();
      }
    }
  }
}
