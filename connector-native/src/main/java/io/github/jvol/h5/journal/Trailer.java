package io.github.jvol.h5.journal;

import io.github.jvol.error.InvalidException;
import io.github.jvol.model.ByteReader;
import java.nio.ByteBuffer;

/**
 * The end of an undo record: its epoch's note, and what a restore must know of the next commit. The
 * first release wrote none, and skips it.
 */
record Trailer(ByteBuffer bytes) {
  private static final int HAS_NOTE = 1;
  private static final int REVIVES = 2;

  /**
   * What a commit did.
   *
   * @param taken the space that it allocated
   * @param revived the space that it brought back from older epochs, which pruning them must spare
   * @param objects the first bytes of the objects that it made
   * @param runs for each patch in turn, how many ranges of the old bytes are its own
   */
  record Deeds(Extents taken, Extents revived, Extents objects, ByteReader runs) {}

  /** Collects a commit's deeds. Its user keeps threads apart. */
  static final class Builder {
    final Extents revived = new Extents();
    private ByteBuffer objects = Buffers.allocate(0);
    private ByteBuffer runs = Buffers.allocate(16);
    private ByteBuffer out = Buffers.allocate(64);
    private long lastObject;
    private long lastEnd;

    void addObject(long position) {
      objects = Buffers.putNumber(objects, Buffers.unsigned(position - lastObject));
      lastObject = position;
    }

    void addPatch(int ranges) {
      runs = Buffers.putNumber(runs, ranges);
    }

    Trailer build(BlockPointer note, Extents taken) {
      out.put((byte) ((note.isNone() ? 0 : HAS_NOTE) | (revived.isEmpty() ? 0 : REVIVES)));
      if (!note.isNone()) {
        note.encode(out);
      }
      write(taken);
      write(revived);
      write(objects);
      write(runs);
      return new Trailer(out.flip());
    }

    private void write(Extents ranges) {
      out = Buffers.putNumber(out, ranges.count());
      lastEnd = 0;
      ranges.forEach(
          (start, length, source) -> {
            out = Buffers.putNumber(Buffers.putNumber(out, start - lastEnd), length);
            lastEnd = start + length;
          });
    }

    private void write(ByteBuffer numbers) {
      int length = numbers.position();
      out = Buffers.withRoom(Buffers.putNumber(out, length), length).put(numbers.flip());
    }
  }

  boolean isMissing() {
    return bytes.limit() == 0;
  }

  private boolean has(int flag) {
    return !isMissing() && (bytes.get(0) & flag) != 0;
  }

  private int deedsAt() {
    int at = has(HAS_NOTE) ? 1 + BlockPointer.BYTES : 1;
    Buffers.checkRange(0, at, bytes.limit());
    return at;
  }

  boolean revives() {
    return has(REVIVES);
  }

  BlockPointer note() {
    return has(HAS_NOTE)
        ? BlockPointer.decode(bytes.slice(1, deedsAt() - 1).order(bytes.order()))
        : BlockPointer.NONE;
  }

  /** Returns the deeds, of which a missing trailer knows none. */
  Deeds deeds(Anchor anchor) {
    if (isMissing()) {
      return new Deeds(new Extents(), new Extents(), new Extents(), new ByteReader(new byte[0]));
    }
    try {
      ByteReader in = new ByteReader(bytes.slice(deedsAt(), bytes.limit() - deedsAt()));
      Extents taken = read(in, anchor);
      Extents revived = read(in, anchor);
      Extents objects = new Extents();
      ByteReader steps = new ByteReader(in.bytes());
      for (long position = 0; steps.hasMore(); ) {
        position += Buffers.signed(steps.number());
        Buffers.checkRange(position, 1, anchor.position());
        objects.add(position, 1);
      }
      return new Deeds(taken, revived, objects, new ByteReader(in.bytes()));
    } catch (InvalidException e) {
      throw Buffers.malformed(e);
    }
  }

  private static Extents read(ByteReader in, Anchor anchor) {
    Extents ranges = new Extents();
    long end = 0;
    for (long count = in.number(); count > 0; count--) {
      long start = end + in.number();
      long length = in.number();
      Buffers.checkRange(start, length, anchor.position());
      ranges.add(start, length);
      end = start + length;
    }
    return ranges;
  }
}
