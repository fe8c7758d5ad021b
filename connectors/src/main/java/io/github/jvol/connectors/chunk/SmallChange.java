package io.github.jvol.connectors.chunk;

import io.github.jvol.error.CorruptException;
import io.github.jvol.model.Elements;
import io.github.jvol.space.Piece;
import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * Which elements of a stored chunk a transaction has written, while they are few.
 *
 * <p>As an edit it is the number of runs, the first element and the count of each, all as
 * big-endian 32-bit numbers, and then the runs' elements as {@link Elements#toBytes} gives them.
 */
final class SmallChange {
  private final BitSet written = new BitSet();
  private final int most;

  /** The element that completes the chunk, or -1 if it has a value already. */
  private final int last;

  private int count;
  private boolean outgrown;

  SmallChange(int elements, int last) {
    this.last = last;
    most = elements / 4;
  }

  /** Notes a write, and tells whether the change is still small. */
  boolean add(Piece piece) {
    if (count + piece.count() > most) {
      return false;
    }
    piece.forEachRun(
        (index, offset, step, length) -> {
          long each = step == 1 ? length : 1;
          for (long done = 0; done < length; done += each) {
            int first = (int) (offset + done * step);
            written.set(first, first + (int) each);
          }
        });
    count += (int) piece.count();
    return true;
  }

  int count() {
    return count;
  }

  /** Notes that the dataset has grown to the chunk's end. */
  void outgrow() {
    outgrown = true;
  }

  boolean completes() {
    return outgrown || (last >= 0 && written.get(last));
  }

  byte[] edit(Elements chunk) {
    Elements packed = Elements.allocate(chunk.type(), written.cardinality());
    ByteBuffer runs = ByteBuffer.allocate(8 * packed.count());
    for (int first = written.nextSetBit(0), done = 0; first >= 0; ) {
      int length = written.nextClearBit(first) - first;
      runs.putInt(first).putInt(length);
      packed.put(done, chunk, first, 1, length);
      done += length;
      first = written.nextSetBit(first + length);
    }
    byte[] values = packed.toBytes();
    ByteBuffer edit = ByteBuffer.allocate(4 + runs.position() + values.length);
    return edit.putInt(runs.position() / 8).put(runs.flip()).put(values).array();
  }

  static void apply(byte[] edit, Elements chunk) {
    ByteBuffer in = ByteBuffer.wrap(edit);
    int runs = edit.length < 4 ? -1 : in.getInt();
    check(runs >= 0 && runs <= in.remaining() / 8);
    long count = 0;
    for (int i = 0; i < runs; i++) {
      int first = in.getInt();
      int length = in.getInt();
      count += length;
      check(first >= 0 && length > 0 && Math.max(count, (long) first + length) <= chunk.count());
    }
    Elements packed = Elements.fromBytes(chunk.type(), (int) count, in.slice());
    in.position(4);
    for (int done = 0; done < count; ) {
      int first = in.getInt();
      int length = in.getInt();
      chunk.put(first, packed, done, 1, length);
      done += length;
    }
  }

  private static void check(boolean valid) {
    if (!valid) {
      throw new CorruptException("it has an edit that does not fit it");
    }
  }
}
