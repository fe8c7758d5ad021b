package io.github.jvol.tck.model;

import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.FLOAT64;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.INT64;
import static io.github.jvol.type.Datatypes.UINT64;

import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Endian;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** Numbers that invite a store to pack them as a constant, runs, differences or a dictionary. */
final class Columns {
  private Columns() {}

  static void all(Specimen top) {
    for (Datatype type : List.of(INT16, INT32, INT64, UINT64, FLOAT32, FLOAT64)) {
      Specimen group = top.group(top.next());
      for (int length : new int[] {3, 1100}) {
        for (LongUnaryOperator pattern : patterns(type, length)) {
          Elements values =
              Specimens.bits(
                  type, Endian.LITTLE, LongStream.range(0, length).map(pattern).toArray());
          group.attribute(values);
          group.dataset(
              length % 2 == 0
                  ? Holding.chunked(values, length)
                  : Holding.of(DatasetInfo.contiguous(type, Shape.of(length)), values));
        }
      }
    }
  }

  /**
   * The sign bit alone is the least integer and negative zero; all others, the greatest and a NaN.
   */
  private static List<LongUnaryOperator> patterns(Datatype type, int length) {
    long sign = 1L << (8 * type.size() - 1);
    long one = sign >>> 1;
    List<LongUnaryOperator> patterns = new ArrayList<>();
    for (long odd : new long[] {sign, sign - 1, -1}) {
      patterns.add(i -> i == length / 2 ? odd : one);
      patterns.add(i -> i == length / 2 ? odd : i);
    }
    patterns.add(i -> i == length / 2 ? sign : 0);
    patterns.add(i -> i == 0 ? sign : i == length - 1 ? sign - 1 : 5);
    patterns.add(i -> i % 2 == 0 ? sign : sign - 1);
    patterns.add(i -> sign - length / 2 + i);
    patterns.add(i -> one - i % 257);
    return patterns;
  }
}
