package io.github.jvol.tck.model;

import static io.github.jvol.spi.Capability.ENCODED_CHUNKS;
import static io.github.jvol.spi.Capability.REFERENCES;
import static io.github.jvol.spi.Capability.RESIZE;
import static io.github.jvol.spi.Capability.VARIABLE_LENGTH;
import static io.github.jvol.type.Datatypes.FLOAT16;
import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.FLOAT64;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.INT64;
import static io.github.jvol.type.Datatypes.INT8;
import static io.github.jvol.type.Datatypes.UINT64;
import static io.github.jvol.type.Datatypes.UINT8;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.model.Name;
import io.github.jvol.model.Reference;
import io.github.jvol.model.Token;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.type.ArrayType;
import io.github.jvol.type.BitfieldType;
import io.github.jvol.type.ComplexType;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Endian;
import io.github.jvol.type.EnumType;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.IntegerType;
import io.github.jvol.type.ReferenceType;
import io.github.jvol.type.StringType;
import io.github.jvol.type.TimeType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The content of section 19: every number, with more bits than a narrow field has. */
final class WideNumbers {
  private WideNumbers() {}

  static void coordinates(Specimen top) {
    sparse(top, 60, new long[] {0}, 1);
    sparse(top, 60, new long[] {0}, 3);
    sparse(top, 54, new long[] {0, 2}, 1, 2);
    sparse(top, 54, new long[] {2, 0}, 2, 1);
    sparse(top, 54, new long[] {2, 0, 2}, 1, 1, 1);
    long side = (1L << 17) + 1; // Each coordinate is small, and only their product is not.
    top.dataset(
        Holding.of(
            DatasetInfo.chunked(INT32, Shape.of(side, side), Shape.of(1, 1)),
            Selection.slice("::32768, ::32768"),
            Specimens.ramp(1, 25)));
    top.dataset(
        Holding.of(
            DatasetInfo.chunked(INT32, Shape.of(1L << 40), Shape.of(2)),
            Selection.hyperslab(
                new long[] {(1L << 32) + 1},
                new long[] {(1L << 33) + 2},
                new long[] {4},
                new long[] {3}),
            Specimens.ramp(1, 12)));
    if (top.can(ENCODED_CHUNKS)) {
      Map<List<Long>, EncodedChunk> chunks = new LinkedHashMap<>();
      for (long position : Ladder.wide(60)) {
        chunks.put(
            List.of(position), new EncodedChunk(Specimens.ramp(chunks.size(), 1).bytes(), 0));
      }
      top.dataset(
          Holding.encoded(
              DatasetInfo.chunked(INT32, Shape.of((1L << 60) + 2), Shape.of(1)), chunks));
    }
  }

  /** Adds a dataset with a few values along the axis whose size is given as 0. */
  private static void sparse(Specimen top, int bits, long[] sizes, long... chunk) {
    int axis = Longs.indexOf(sizes, 0);
    long[] far = Ladder.wide(bits);
    long[][] points = new long[far.length][];
    for (int i = 0; i < far.length; i++) {
      points[i] = LongStream.of(sizes).map(size -> size - 1).toArray();
      points[i][axis] = far[i];
    }
    long[] dims = sizes.clone();
    dims[axis] = (1L << bits) + 2;
    top.dataset(
        Holding.of(
            DatasetInfo.chunked(INT32, Shape.of(dims), Shape.of(chunk)),
            Selection.points(points),
            Specimens.ramp(1, far.length)));
  }

  static void shapes(Specimen top) {
    for (long size : Ladder.wide(60)) {
      top.dataset(Holding.unwritten(DatasetInfo.contiguous(INT8, Shape.of(size, 1))));
      top.dataset(Holding.unwritten(DatasetInfo.chunked(INT8, Shape.of(2, size), Shape.of(1, 1))));
      top.attribute(top.next(), Shape.of(size, 0), Elements.allocate(INT8, 0));
      if (top.can(RESIZE)) {
        Shape growing =
            Shape.of(new long[] {0, 0, 0}, new long[] {size + 1, Shape.UNLIMITED, size + 2});
        top.dataset(Holding.unwritten(DatasetInfo.chunked(INT8, growing, Shape.of(1, 1, 1))));
      }
      if (size > 0 && size <= Ladder.LARGE) {
        top.dataset(
            Holding.unwritten(DatasetInfo.chunked(INT8, Shape.of(1, size), Shape.of(1, size))));
      }
    }
    for (int rank : new int[] {5, 9, 17, Shape.MAX_RANK}) {
      long[] dims =
          LongStream.range(0, rank).map(d -> d == 0 ? 3 : d == rank - 1 ? 2 : 1).toArray();
      long[] chunk = dims.clone();
      chunk[rank - 1] = 1;
      top.attribute(top.next(), Shape.of(dims), Specimens.ramp(1, 6));
      top.dataset(
          Holding.of(
              DatasetInfo.chunked(INT32, Shape.of(dims), Shape.of(chunk)), Specimens.ramp(1, 6)));
    }
  }

  static void typeFields(Specimen top) {
    for (Datatype type : types(top)) {
      List<Datatype> forms = List.of(type, CompoundType.of("inner", ArrayType.of(type, 2)));
      for (Datatype form : forms) {
        top.attribute(Elements.allocate(form, 1));
        top.dataset(Holding.unwritten(DatasetInfo.contiguous(form, Shape.of(1))));
        top.namedType(form);
      }
    }
  }

  static List<Datatype> types(Specimen top) {
    List<Datatype> types = new ArrayList<>();
    for (Endian order : List.of(Endian.LITTLE, Endian.BIG)) {
      types.add(new IntegerType(1, order, true, 1, 6));
      types.add(new IntegerType(300, order, false, 1030, 1100));
      types.add(new BitfieldType(300, order, 1030, 1100));
      types.add(new BitfieldType(1, order, 2, 3));
      types.add(new TimeType(300, order, 1100));
      types.add(new TimeType(8, order, 33));
      types.add(new ComplexType(FLOAT64.withOrder(order)));
      types.add(new ComplexType(FLOAT16.withOrder(order)));
      for (FloatType.Normalization leading : FloatType.Normalization.values()) {
        FloatType odd = new FloatType(4, order, 2, 28, 2, 3, 7, 10, 20, 50, leading);
        types.addAll(List.of(odd, new ComplexType(odd)));
        FloatType wide =
            new FloatType(32, order, 0, 256, 255, 222, 33, 0, 222, (1L << 32) - 1, leading);
        types.addAll(List.of(wide, new ComplexType(wide)));
      }
      types.add(
          enumOf(INT64.withOrder(order), LongStream.of(Ladder.wide(62)).map(value -> -value)));
    }
    types.add(FLOAT32.withOrder(Endian.VAX));
    types.add(new ComplexType(FLOAT32.withOrder(Endian.VAX)));
    types.add(enumOf(INT64, LongStream.of(Long.MAX_VALUE, 0, Long.MIN_VALUE, 7)));
    types.add(enumOf(UINT64, LongStream.concat(LongStream.of(-1), LongStream.of(Ladder.wide(62)))));
    types.add(enumOf(new IntegerType(2, Endian.BIG, true, 3, 9), LongStream.of(-2, 5)));
    types.add(enumOf(UINT8, LongStream.of(255, 128, 0)));
    types.add(ArrayType.of(INT8, 2, 300, 3));
    types.add(ArrayType.of(INT8, 1, 66_000));
    types.add(
        new ArrayType(INT8, IntStream.range(0, 32).mapToObj(d -> d % 31 == 0 ? 2 : 1).toList()));
    types.add(
        new CompoundType(
            70_000,
            List.of(
                new CompoundType.Member("z", 66_000, INT16),
                new CompoundType.Member("a", 300, FLOAT32),
                new CompoundType.Member("m", 33_000, UINT8))));
    for (StringType.Padding padding : StringType.Padding.values()) {
      for (StringType.Encoding encoding : StringType.Encoding.values()) {
        types.add(new StringType.Fixed(3, padding, encoding));
        if (top.can(VARIABLE_LENGTH)) {
          types.add(new StringType.Variable(padding, encoding));
        }
      }
    }
    if (top.can(REFERENCES)) {
      types.addAll(List.of(ReferenceType.values()));
    }
    return types;
  }

  private static EnumType enumOf(IntegerType base, LongStream values) {
    return new EnumType(
        base, values.mapToObj(value -> new EnumType.Constant("is " + value, value)).toList());
  }

  static void filterFlags(Specimen top) {
    Elements values = Specimens.ramp(1, 40);
    for (boolean optional : new boolean[] {false, true}) {
      FilterSpec shuffle = new FilterSpec(2, "shuffle", optional, List.of(4));
      FilterSpec deflate = new FilterSpec(1, "deflate", !optional, List.of(optional ? 0 : 9));
      FilterSpec checksum = new FilterSpec(3, "fletcher32", optional, List.of());
      top.dataset(Holding.chunked(values, 16, checksum, shuffle, deflate));
      top.dataset(Holding.chunked(values, 16, deflate, deflate));
      top.dataset(
          Holding.chunked(values, 16, Collections.nCopies(32, shuffle).toArray(FilterSpec[]::new)));
    }
  }

  static void foreignFilters(Specimen top) {
    List<FilterSpec> steps = new ArrayList<>();
    for (int id : new int[] {127, 128, 255, 256, 257, 511, 32_767, 32_768, 40_001, 65_535}) {
      int[] parameters = {0, id, -1, 1 << 31, (1 << 24) + 1, Integer.MAX_VALUE, 0, 0};
      steps.add(new FilterSpec(id, " Filter e\u0301 " + id, id % 2 == 0, Ints.asList(parameters)));
    }
    steps.add(FilterSpec.of(50_000, "n".repeat(1100), RuleChecks.ramp(-5, 1100)));
    while (steps.size() < 32) {
      steps.add(FilterSpec.of(60_000 - steps.size(), "", RuleChecks.ramp(1, steps.size() - 11)));
    }
    Map<List<Long>, EncodedChunk> chunks = new LinkedHashMap<>();
    for (int bit = 0; bit < 32; bit++) {
      for (int mask : new int[] {1 << bit, ~(1 << bit)}) {
        ByteBuffer bytes = ByteBuffer.wrap(Specimens.noise(1 + bit, mask));
        chunks.put(List.of((long) chunks.size()), new EncodedChunk(bytes, mask));
      }
    }
    top.dataset(
        Holding.encoded(
            DatasetInfo.chunked(
                INT32, Shape.of(256), Shape.of(4), steps.toArray(FilterSpec[]::new)),
            chunks));
  }

  static void references(Specimen top) {
    Shape shape = Shape.of((1L << 54) + 2, 3);
    long[] far = Ladder.wide(54);
    long[][] many = new long[Ladder.MANY][];
    Arrays.setAll(many, i -> new long[] {Ladder.MANY - i, i % 3});
    List<Selection> regions = new ArrayList<>(List.of(Selection.all(), Selection.none()));
    regions.add(Selection.points(many));
    regions.add(
        Selection.points(
            LongStream.of(far).mapToObj(x -> new long[] {x, 1}).toArray(long[][]::new)));
    for (long size : new long[] {300, 70_000, (1L << 32) + 1}) {
      regions.add(Selection.box(new long[] {size, 1}, new long[] {size + 1, 2}));
    }
    regions.add(
        Selection.hyperslab(
            new long[] {(1L << 53) + 1, 0},
            new long[] {(1L << 33) + 1, 1},
            new long[] {3, 1},
            new long[] {5, 2}));
    regions.replaceAll(
        region -> region instanceof Selection.All ? region : region.within(shape).toSelection());
    for (ReferenceType type : List.of(ReferenceType.REGION, ReferenceType.REVISED)) {
      Function<Token, Elements> values = self -> referring(type, self, regions);
      int count = values.apply(new Token(1)).count();
      Region where = Selection.slice(":" + count + ", 0").within(shape);
      DatasetInfo info = DatasetInfo.chunked(type, shape, Shape.of(64, 1));
      Specimen dataset = top.dataset(new Holding(info, where, values, false, Map.of()));
      dataset.attribute(
          dataset.next(), self -> new AttributeData(Shape.of(count), values.apply(self)));
    }
  }

  private static Elements referring(ReferenceType type, Token self, List<Selection> regions) {
    List<Reference> references = new ArrayList<>();
    regions.forEach(region -> references.add(new Reference(self, region, null, null)));
    if (type == ReferenceType.REVISED) {
      for (Name name :
          List.of(
              Name.of(Specimens.letters(Ladder.LONG)),
              Name.of(" A\u00b5/../e\u0301. "),
              Name.of(new byte[] {'a', (byte) 0xff}))) {
        references.add(new Reference(self, null, name, null));
        references.add(new Reference(new Token((1L << 53) + 1), null, name, name));
      }
    }
    Elements elements = Elements.allocate(type, references.size() + 1);
    for (int i = 0; i < references.size(); i++) {
      elements.setReference(i * type.size(), references.get(i));
    }
    return elements;
  }
}
