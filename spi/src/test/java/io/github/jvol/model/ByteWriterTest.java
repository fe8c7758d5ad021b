package io.github.jvol.model;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.jvol.error.InvalidException;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.SequenceType;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ByteWriterTest {
  private static final SequenceType TYPE = new SequenceType(Datatypes.INT16);
  private static final byte[] RECORD =
      HexFormat.of()
          .parseHex(
              "02 ac02 ffffffffffffffffff01  02 c3a9  01 01 07  09 00 02 00 01 00 10  00 01 03 03"
                  .replace(" ", ""));

  @Test
  void theBytesAreFixed() {
    ByteWriter out = new ByteWriter().numbers(new long[] {300, -1}).text("é");
    out.optional(Optional.of(new byte[] {7})).type(TYPE).shape(Shape.of(3));
    assertArrayEquals(RECORD, out.toBytes());
    readAll(RECORD);
  }

  private static void readAll(byte[] bytes) {
    ByteReader in = new ByteReader(bytes);
    assertArrayEquals(new long[] {300, -1}, in.numbers());
    assertEquals("é", in.text());
    assertArrayEquals(new byte[] {7}, in.optional().orElseThrow());
    assertEquals(TYPE, in.type());
    assertEquals(Shape.of(3), in.shape());
    assertFalse(in.hasMore());
  }

  @Test
  void bytesThatAreCutShortOrClaimTooMuchAreRefused() {
    for (int length = 0; length < RECORD.length; length++) {
      byte[] cut = Arrays.copyOf(RECORD, length);
      assertThrows(InvalidException.class, () -> readAll(cut));
    }
    byte[] huge = new ByteWriter().number(1L << 31).toBytes();
    assertThrows(InvalidException.class, new ByteReader(huge)::bytes);
    assertThrows(InvalidException.class, new ByteReader(huge)::numbers);
    assertThrows(InvalidException.class, new ByteReader(huge)::integer);
  }
}
