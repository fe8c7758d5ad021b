package io.github.jvol.connectors.filter;

import java.nio.ByteBuffer;

/** Appends bits to a buffer, the most significant of each byte first. */
final class BitWriter {
  private final ByteBuffer output;

  /** The bits that are not yet in the buffer, at the bottom. */
  private long window;

  private int held;

  BitWriter(ByteBuffer output) {
    this.output = output;
  }

  /** Writes a number that fits 0 to 32 bits. */
  void write(long value, int bits) {
    window = window << bits | value;
    held += bits;
    if (held >= 32) {
      held -= 32;
      output.putInt((int) (window >>> held));
    }
  }

  /** Writes so many zeros, and a 1. */
  void zeros(long count) {
    long left = count;
    for (; left >= 32; left -= 32) {
      write(0, 32);
    }
    write(1, (int) left + 1);
  }

  /** Fills the last byte with zeros. */
  void finish() {
    for (; held > 0; held -= 8) {
      output.put((byte) (held >= 8 ? window >>> (held - 8) : window << (8 - held)));
    }
    held = 0;
  }
}
