package io.github.jvol.daos;

import io.github.jvol.connectors.chunk.ChunkEngine;
import io.github.jvol.connectors.chunk.ChunkReader;
import io.github.jvol.connectors.chunk.Parts;
import io.github.jvol.daos.store.Address;
import io.github.jvol.daos.store.Change;
import io.github.jvol.daos.store.Container;
import io.github.jvol.daos.store.Extent;
import io.github.jvol.daos.store.Key;
import io.github.jvol.daos.store.Pool;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.space.RunList;
import io.github.jvol.space.RunVisitor;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.PartWriter;
import io.github.jvol.spi.Request;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * An owner of parts, on a container handle that {@link DaosLoans} shared. A parcel is the update of
 * one dkey; its address has the object, the dkey and the record extents.
 */
final class DaosParts implements PartWriter {
  private final Request request;
  private final Pool pool;
  private final Container container;
  private final long epoch;

  /** Takes over a connection to the pool. */
  DaosParts(Request request, Pool pool, byte[] handle) {
    this.request = request;
    this.pool = pool;
    epoch = ByteBuffer.wrap(handle).getLong();
    container = pool.attach(Arrays.copyOfRange(handle, 8, handle.length));
  }

  private record Ticket(long object, Shape piece) {
    static Ticket of(byte[] bytes) {
      LongBuffer in = ByteBuffer.wrap(bytes).asLongBuffer();
      long[] dims = new long[in.remaining() - 1];
      in.get(1, dims);
      return new Ticket(in.get(0), Shape.of(dims));
    }

    Parcel parcel(long[] chunk, List<Extent> extents, ByteBuffer records) {
      byte[] dkey = Keys.chunk(object, chunk, piece.dims()).dkey().bytes();
      ByteBuffer address = ByteBuffer.allocate(12 + dkey.length + 16 * extents.size());
      address.putLong(object).putInt(dkey.length).put(dkey);
      extents.forEach(extent -> address.putLong(extent.first()).putLong(extent.count()));
      return new Parcel(0, address.flip(), records.slice());
    }
  }

  @Override
  public Encoded encode(DatasetInfo dataset, byte[] bytes, List<Part> chunks) {
    Ticket ticket = Ticket.of(bytes);
    List<Parcel> parcels = new ArrayList<>();
    if (dataset.filters().isEmpty()) {
      for (Part chunk : chunks) {
        parcels.add(
            records(ticket, chunk.position(), chunk.values(), runs -> forEachWritten(chunk, runs)));
      }
    } else {
      DaosChunks old =
          new DaosChunks(new EpochIo(container, epoch), ticket.object(), dataset, () -> -1);
      List<EncodedChunk> encoded;
      try (ChunkEngine engine = new ChunkEngine(request)) {
        ChunkReader edited = engine.reader(dataset, old);
        encoded =
            Parts.encode(
                dataset,
                request.filters(),
                chunks,
                (i, buffers) -> edited.readChunk(chunks.get(i).position()).orElse(null));
      }
      for (int i = 0; i < chunks.size(); i++) {
        ByteBuffer record = DaosChunks.recordOf(encoded.get(i));
        parcels.add(ticket.parcel(chunks.get(i).position(), List.of(Extent.SINGLE), record));
      }
    }
    return new Encoded() {
      @Override
      public byte[] receipt() {
        return new byte[0];
      }

      @Override
      public List<Parcel> parcels(byte[] answer) {
        return parcels;
      }
    };
  }

  /** Visits the written runs of a part; both index and offset are positions in it. */
  private static void forEachWritten(Part part, RunVisitor visitor) {
    for (int first = part.written().nextSetBit(0); first >= 0; ) {
      int end = part.written().nextClearBit(first);
      visitor.run(first, first, 1, end - first);
      first = part.written().nextSetBit(end);
    }
  }

  @Override
  public List<Parcel> place(DatasetInfo dataset, byte[] bytes, Part range) {
    Ticket ticket = Ticket.of(bytes);
    RunList written = new RunList(dataset.shape());
    Elements packed = Elements.allocate(dataset.type(), range.written().cardinality());
    long[] done = {0};
    forEachWritten(
        range,
        (index, offset, step, count) -> {
          written.add(range.position()[0] + offset, count);
          packed.put(done[0], range.values(), (int) index, 1, (int) count);
          done[0] += count;
        });
    List<Parcel> parcels = new ArrayList<>();
    written
        .toRegion()
        .forEachPiece(
            ticket.piece().dims(),
            piece -> parcels.add(records(ticket, piece.chunk(), packed, piece::forEachRun)));
    return parcels;
  }

  /** Makes one update of exactly the records that were written. */
  private static Parcel records(
      Ticket ticket, long[] chunk, Elements values, Consumer<RunVisitor> runs) {
    long[] done = {0};
    runs.accept((index, offset, step, count) -> done[0] += count);
    Elements packed = Elements.allocate(values.type(), done[0]);
    done[0] = 0;
    List<Extent> extents = new ArrayList<>();
    runs.accept(
        (index, offset, step, count) -> {
          long length = step == 1 ? count : 1;
          for (long i = 0; i < count; i += length) {
            extents.add(new Extent(offset + i * step, length));
          }
          packed.put(done[0], values, (int) index, 1, (int) count);
          done[0] += count;
        });
    return ticket.parcel(chunk, extents, packed.bytes());
  }

  @Override
  public void write(Parcel parcel) {
    ByteBuffer in = parcel.address().slice();
    long object = in.getLong();
    byte[] dkey = new byte[in.getInt()];
    in.get(dkey);
    List<Extent> extents = new ArrayList<>();
    while (in.hasRemaining()) {
      extents.add(new Extent(in.getLong(), in.getLong()));
    }
    Address address = Keys.chunk(object, Key.of(dkey));
    List<Change> changes = new ArrayList<>();
    changes.add(new Change.Update(address, extents, parcel.bytes().slice()));
    Address edits = Keys.editsOf(address);
    if (extents.equals(List.of(Extent.SINGLE)) && !container.listRecords(epoch, edits).isEmpty()) {
      changes.add(new Change.Punch(object, edits.dkey(), edits.akey()));
    }
    container.apply(epoch, changes);
  }

  /** The commit flushes every target, whoever wrote to it. */
  @Override
  public void close() {
    pool.close();
  }
}
