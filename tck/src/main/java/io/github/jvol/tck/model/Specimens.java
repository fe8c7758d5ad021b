package io.github.jvol.tck.model;

import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Endian;
import io.github.jvol.type.SequenceType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Makes and compares the values of specimens, which may be too large to print. */
public final class Specimens {
  /** HDF5 stores no name for the filters below this number, which are its own. */
  private static final int FIRST_NAMED_FILTER = 256;

  private Specimens() {}

  /** Returns bytes that do not compress. The same arguments give the same in every process. */
  public static byte[] noise(int count, long seed) {
    byte[] bytes = new byte[count];
    new SplittableRandom(seed * 31 + count).nextBytes(bytes);
    return bytes;
  }

  /** Returns random elements of a plain type without gaps. */
  public static Elements noise(Datatype type, int count) {
    return of(type, noise(count * type.size(), 0));
  }

  /** Returns random letters. */
  static byte[] letters(int count) {
    byte[] bytes = noise(count, 1);
    for (int i = 0; i < count; i++) {
      bytes[i] = (byte) ('a' + (bytes[i] & 15));
    }
    return bytes;
  }

  static Elements of(Datatype type, byte[] bytes) {
    return Elements.wrap(type, ByteBuffer.wrap(bytes));
  }

  /** Returns elements of up to eight bytes with those bits, in that byte order. */
  static Elements bits(Datatype type, Endian order, long... patterns) {
    int size = type.size();
    byte[] bytes = new byte[patterns.length * size];
    for (int i = 0; i < bytes.length; i++) {
      int place = order == Endian.BIG ? size - 1 - i % size : i % size;
      bytes[i] = (byte) (patterns[i / size] >>> (8 * place));
    }
    return of(type, bytes);
  }

  /** Returns 32-bit integers that count up. */
  public static Elements ramp(int first, int count) {
    return bits(INT32, Endian.LITTLE, LongStream.range(first, first + count).toArray());
  }

  static Elements strings(Datatype type, List<byte @Nullable []> texts) {
    Elements strings = Elements.allocate(type, texts.size());
    for (int i = 0; i < texts.size(); i++) {
      strings.setString(i * type.size(), texts.get(i));
    }
    return strings;
  }

  static Elements sequences(List<Elements> parts) {
    SequenceType type = new SequenceType(parts.get(0).type());
    Elements sequences = Elements.allocate(type, parts.size());
    for (int i = 0; i < parts.size(); i++) {
      sequences.setSequence(i * type.size(), parts.get(i));
    }
    return sequences;
  }

  /** Returns all that describes a dataset but its type and its fill value. */
  public static List<@Nullable Object> facts(DatasetInfo info) {
    List<FilterSpec> filters =
        Lists.transform(
            info.filters(),
            step ->
                step.id() >= FIRST_NAMED_FILTER
                    ? step
                    : new FilterSpec(step.id(), "", step.optional(), step.parameters()));
    return Arrays.asList(info.shape(), info.layout(), info.chunk(), filters, info.namedType());
  }

  static void sameType(Datatype expected, Datatype found) {
    if (!expected.equals(found)) {
      fail("the type " + shown(expected) + " came back as another " + shown(found));
    }
  }

  private static String shown(Datatype type) {
    return Ascii.truncate(type.toString(), 200, "...") + " of " + type.size() + " bytes";
  }

  /** Compares elements bit for bit, and names the first that differs. */
  public static void sameValues(Elements expected, Elements found) {
    if (expected.equals(found)) {
      return;
    }
    sameType(expected.type(), found.type());
    assertEquals(expected.count(), found.count(), "the number of elements");
    int from = Math.max(0, expected.bytes().mismatch(found.bytes())) / expected.type().size();
    for (int i = from; i < expected.count(); i++) {
      Elements wanted = RuleChecks.pick(expected, i);
      Elements got = RuleChecks.pick(found, i);
      if (!wanted.equals(got)) {
        byte[] left = wanted.toBytes();
        byte[] right = got.toBytes();
        int at = Math.max(0, Arrays.mismatch(left, right)) & -8;
        fail(
            "element %d of %d x %s ==> from its byte %d, expected %s but found %s"
                .formatted(
                    i, found.count(), shown(found.type()), at, hex(left, at), hex(right, at)));
      }
    }
  }

  private static String hex(byte[] bytes, int from) {
    return HexFormat.of().formatHex(bytes, from, Math.min(bytes.length, from + 24))
        + " (of "
        + bytes.length
        + " bytes)";
  }
}
