package io.github.jvol.connectors.filter;

import io.github.jvol.error.UnsupportedException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/**
 * What Blosc does to a block before it compresses it.
 *
 * @param size the bytes of an element
 */
record BloscStep(Kind kind, int size) {
  /** The steps that a reader has to undo. */
  enum Kind {
    BYTE_SHUFFLE,
    /** Blosc 1's, which leaves a block alone unless it holds whole eights of elements. */
    OLD_BIT_SHUFFLE,
    BIT_SHUFFLE,
    /**
     * An exclusive or with the element before in the first block, and with that block in others.
     */
    DELTA,
    /** Differences between neighbours, in each plane of shuffled bytes. */
    BYTE_DELTA
  }

  /** Returns the step in a slot of Blosc 2's header, unless it leaves nothing to undo. */
  static Optional<BloscStep> of(int id, int meta, int size) {
    int chosen = meta == 0 ? size : meta;
    return switch (id) {
      // The last two round floats and integers.
      case 0, 4, 36 -> Optional.empty();
      case 1 -> Optional.of(new BloscStep(Kind.BYTE_SHUFFLE, chosen));
      case 2 -> Optional.of(new BloscStep(Kind.BIT_SHUFFLE, size));
      case 3 -> Optional.of(new BloscStep(Kind.DELTA, size));
      case 35 -> Optional.of(new BloscStep(Kind.BYTE_DELTA, chosen));
      default -> throw new UnsupportedException("blosc2's own filter " + id + " is not included");
    };
  }

  boolean movesBits() {
    return kind == Kind.BIT_SHUFFLE || kind == Kind.OLD_BIT_SHUFFLE;
  }

  /** Applies one of the shuffles. The scratch array is as long as a block if bits move. */
  void shuffle(ByteBuffer input, ByteBuffer output, byte[] scratch) {
    int bytes = input.remaining();
    if (movesBits()) {
      int moved = movedBytes(bytes);
      BitShuffle.shuffle(input.slice(0, moved), output.slice(0, moved), scratch, size);
      output.put(moved, input, moved, bytes - moved);
    } else {
      ByteShuffle.shuffle(
          Words.array(input),
          Words.start(input),
          Words.array(output),
          Words.start(output),
          bytes,
          size);
    }
  }

  /**
   * Undoes the step between two buffers at position 0.
   *
   * @param first the chunk's first block, decoded, if this is another and the step needs it
   */
  void undo(ByteBuffer input, ByteBuffer output, @Nullable ByteBuffer first, BloscSpace space)
      throws DataFormatException {
    int bytes = input.remaining();
    byte[] out = Words.array(output);
    int to = Words.start(output);
    switch (kind) {
      case BYTE_SHUFFLE ->
          ByteShuffle.unshuffle(Words.array(input), Words.start(input), out, to, bytes, size);
      case BIT_SHUFFLE, OLD_BIT_SHUFFLE -> {
        int moved = movedBytes(bytes);
        byte[] scratch = Words.array(space.buffer(BloscSpace.Use.BITS, moved));
        BitShuffle.unshuffle(input.slice(0, moved), output.slice(0, moved), scratch, size);
        output.put(moved, input, moved, bytes - moved);
      }
      case DELTA -> {
        output.put(0, input, 0, bytes);
        int word = size % 8 == 0 ? 8 : size == 2 || size == 4 ? size : 1;
        byte[] other = first == null ? out : Words.array(first);
        int from = first == null ? to - word : Words.start(first);
        for (int i = first == null ? word : 0; i < bytes - bytes % word; i++) {
          out[to + i] ^= other[from + i];
        }
      }
      case BYTE_DELTA -> {
        output.put(0, input, 0, bytes);
        int count = bytes / size;
        for (int plane = 0; plane < size; plane++) {
          for (int at = to + plane * count + 1; at < to + (plane + 1) * count; at++) {
            out[at] += out[at - 1];
          }
        }
      }
    }
  }

  private int movedBytes(int bytes) {
    int count = bytes / size;
    return size * (kind == Kind.OLD_BIT_SHUFFLE && count % 8 != 0 ? 0 : count & -8);
  }
}
