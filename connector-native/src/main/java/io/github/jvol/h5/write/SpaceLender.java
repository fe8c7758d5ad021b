package io.github.jvol.h5.write;

import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.h5.format.StoredChunk;
import io.github.jvol.model.Token;
import io.github.jvol.space.Region;
import io.github.jvol.spi.SharedWrites;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * Lends a draft's fresh space to other ranks, which write it with a {@link LentSpaceWriter}.
 *
 * <p>A range's ticket has the positions of the dataset's block and of the block that fills its
 * gaps, or -1 for the fill value. A ticket for chunks has each one's position, size and filter
 * mask. The receipt has each one's coordinates, new size and mask, and the answer its position.
 */
final class SpaceLender implements SharedWrites {
  static final long NOWHERE = -1;

  private final DraftSpace space;
  private final byte[] handle;
  private final Function<Token, DatasetEdit> datasets;

  /** The function opens a dataset for changing. */
  SpaceLender(DraftSpace space, byte[] handle, Function<Token, DatasetEdit> datasets) {
    this.space = space;
    this.handle = handle;
    this.datasets = datasets;
  }

  @Override
  public byte[] handle() {
    return handle.clone();
  }

  @Override
  public Optional<byte[]> lendRanges(Token dataset, Region ranges, long elements) {
    ContiguousData data = (ContiguousData) datasets.apply(dataset).change();
    OptionalLong gaps = data.lend(ranges, elements);
    if (gaps.isEmpty()) {
      return Optional.empty();
    }
    space.share();
    long source = gaps.getAsLong() == NOWHERE ? NOWHERE : space.position(gaps.getAsLong());
    return Optional.of(
        ByteBuffer.allocate(16).putLong(space.position(data.address())).putLong(source).array());
  }

  @Override
  public byte[] lendChunks(Token dataset, List<long[]> chunks) {
    ChunkedData data = (ChunkedData) datasets.apply(dataset).change();
    data.writer().flush();
    ByteBuffer ticket = ByteBuffer.allocate(16 * chunks.size());
    for (long[] chunk : chunks) {
      StoredChunk old = data.store().lend(chunk);
      ticket.putLong(old == null ? NOWHERE : space.position(old.address()));
      ticket.putInt(old == null ? 0 : (int) Math.min(Integer.MAX_VALUE, old.size()));
      ticket.putInt(old == null ? 0 : old.skippedFilters());
    }
    space.share();
    return ticket.array();
  }

  @Override
  public byte[] accept(Token dataset, byte[] receipt) {
    DatasetEdit edit = datasets.apply(dataset);
    ChunkedData data = (ChunkedData) edit.change();
    int rank = edit.info().shape().rank();
    ByteBuffer in = ByteBuffer.wrap(receipt);
    ByteBuffer answer = ByteBuffer.allocate(receipt.length / (rank + 1));
    while (in.hasRemaining()) {
      long[] chunk = new long[rank];
      Arrays.setAll(chunk, d -> in.getLong());
      data.writer().forget(chunk);
      answer.putLong(space.position(data.store().reserve(chunk, in.getInt(), in.getInt())));
    }
    space.share();
    return answer.array();
  }
}
