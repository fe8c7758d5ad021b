package io.github.jvol.daos;

import io.github.jvol.connectors.chunk.Amendments;
import io.github.jvol.daos.store.Address;
import io.github.jvol.daos.store.Extent;
import io.github.jvol.daos.store.Written;
import io.github.jvol.error.CorruptException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * The edits of chunks that are one record each. They follow one another under a second akey, in
 * records of one byte, each after its length in four.
 */
final class ChunkLog implements Amendments {
  private final EpochIo io;
  private final Function<long[], Address> chunks;
  private final LongSupplier amending;

  /** Opens the logs. {@code amending} gives the epoch that may add to them, or -1. */
  ChunkLog(EpochIo io, Function<long[], Address> chunks, LongSupplier amending) {
    this.io = io;
    this.chunks = chunks;
    this.amending = amending;
  }

  private Address logOf(long[] chunk) {
    return Keys.editsOf(chunks.apply(chunk));
  }

  @Override
  public boolean isAmended(long[] chunk) {
    return !io.records(logOf(chunk)).isEmpty();
  }

  /** Drops the edits of a chunk that is written whole. */
  void clear(long[] chunk) {
    if (isAmended(chunk)) {
      io.removeRecords(logOf(chunk));
    }
  }

  @Override
  public List<byte[]> edits(long[] chunk) {
    Address log = logOf(chunk);
    long size = io.records(log).stream().mapToLong(run -> run.extent().count()).sum();
    if (size == 0) {
      return List.of();
    }
    ByteBuffer in = ByteBuffer.allocate(Math.toIntExact(size));
    io.fetch(log, new Extent(0, size), in.duplicate());
    List<byte[]> edits = new ArrayList<>();
    while (in.hasRemaining()) {
      int length = in.remaining() < 4 ? 0 : in.getInt();
      if (length <= 0 || length > in.remaining()) {
        throw new CorruptException("the list of its edits is malformed");
      }
      byte[] edit = new byte[length];
      in.get(edit);
      edits.add(edit);
    }
    return edits;
  }

  @Override
  public boolean amend(long[] chunk, Change change) {
    long held = change.completes() ? -1 : amending.getAsLong();
    List<Written> stored = held < 0 ? List.of() : io.records(chunks.apply(chunk));
    if (stored.isEmpty() || stored.get(0).epoch() == held) {
      return false;
    }
    List<Written> runs = io.records(logOf(chunk));
    long end = runs.stream().mapToLong(run -> run.extent().count()).sum();
    byte[] edit = change.edit();
    ByteBuffer entry = ByteBuffer.allocate(4 + edit.length).putInt(edit.length).put(edit).flip();
    if (!Amendments.hasRoom(stored.get(0).recordSize(), runs.size() + 1L, end + entry.limit())) {
      return false;
    }
    io.update(logOf(chunk), new Extent(end, entry.limit()), entry);
    return true;
  }
}
