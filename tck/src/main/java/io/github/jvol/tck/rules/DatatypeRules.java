package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.NAMED_TYPES;
import static io.github.jvol.spi.Capability.VARIABLE_LENGTH;
import static io.github.jvol.type.Datatypes.FLOAT16;
import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.FLOAT64;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.INT64;
import static io.github.jvol.type.Datatypes.INT8;
import static io.github.jvol.type.Datatypes.STRING;
import static io.github.jvol.type.Datatypes.UINT16;
import static io.github.jvol.type.Datatypes.UINT32;
import static io.github.jvol.type.Datatypes.UINT64;
import static io.github.jvol.type.Datatypes.UINT8;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.JavaTypes;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.NamedType;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Reference;
import io.github.jvol.model.Token;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.type.ArrayType;
import io.github.jvol.type.BitfieldType;
import io.github.jvol.type.ComplexType;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.Endian;
import io.github.jvol.type.EnumType;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.IntegerType;
import io.github.jvol.type.OpaqueType;
import io.github.jvol.type.SequenceType;
import io.github.jvol.type.StringType;
import io.github.jvol.type.TimeType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** Section 6: every class of type, in datasets of each layout, in fill values and in attributes. */
public abstract class DatatypeRules extends Topic {
  private static final int COUNT = 7;

  private record Reading(int id, double value) {}

  @Rule(value = "6.1", edits = false)
  void integersAreKept() {
    keeps(
        INT8,
        UINT8,
        INT16,
        UINT16.withOrder(Endian.BIG),
        INT32.withOrder(Endian.BIG),
        UINT32,
        INT64,
        UINT64,
        IntegerType.of(3, true),
        IntegerType.of(16, false),
        new IntegerType(4, Endian.LITTLE, true, 5, 17));
  }

  @Rule(value = "6.2", edits = false)
  void floatsAreKeptBitForBit() {
    keeps(
        FLOAT16,
        FLOAT32,
        FLOAT64,
        FLOAT32.withOrder(Endian.BIG),
        FLOAT64.withOrder(Endian.BIG),
        FloatType.of(2, 8),
        FloatType.of(16, 15));
    Elements special = Elements.allocate(FLOAT64, 5);
    special
        .bytes()
        .asLongBuffer()
        .put(
            new long[] {
              0x7ff8000000000123L, 0xfff0000000000001L, Long.MIN_VALUE, 1, 0x7ff0000000000000L
            });
    roundTrip(
        root -> root.createDataset("d", Memory.of(special)),
        root -> RuleChecks.sameElements(special, root.dataset("d").readElements()));
  }

  @Rule(value = "6.3", edits = false)
  void fixedStringsAreKept() {
    keeps(
        Datatypes.string(1),
        Datatypes.string(300),
        new StringType.Fixed(9, StringType.Padding.NULL_TERMINATED, StringType.Encoding.ASCII),
        new StringType.Fixed(9, StringType.Padding.SPACE_PADDED, StringType.Encoding.UTF8));
  }

  @Rule(value = "6.4", edits = false)
  void compoundsAreKept() {
    CompoundType packed =
        CompoundType.of("id", INT8)
            .with("value", FLOAT64)
            .with("na\u00efve name", Datatypes.string(5));
    CompoundType gaps =
        new CompoundType(
            300,
            List.of(
                new CompoundType.Member("a", 2, INT16),
                new CompoundType.Member("b", 280, INT64.withOrder(Endian.BIG))));
    keeps(packed, gaps, CompoundType.of("inner", packed).with("grid", ArrayType.of(gaps, 2)));
  }

  @Rule(value = "6.5", edits = false)
  void otherPlainClassesAreKept() {
    keeps(
        Datatypes.BOOLEAN,
        new EnumType(
            INT32.withOrder(Endian.BIG),
            List.of(new EnumType.Constant("LOW", -5), new EnumType.Constant("UP", 70_000))),
        ArrayType.of(FLOAT32, 2, 3),
        ArrayType.of(ArrayType.of(INT16, 2), 3),
        new BitfieldType(2, Endian.BIG, 0, 16),
        new OpaqueType(5, "a tag"),
        new OpaqueType(1, ""),
        new TimeType(4, Endian.LITTLE, 32),
        new ComplexType(FLOAT32));
  }

  @Rule(value = "6.6", needs = VARIABLE_LENGTH, edits = false)
  void variableStringsAreKept() {
    keeps(
        STRING, new StringType.Variable(StringType.Padding.NULL_PADDED, StringType.Encoding.ASCII));
    if (!storable().dataset(STRING)) {
      return;
    }
    String[] texts = {"", "donn\u00e9es \u6570\u636e", "long ".repeat(30_000), " padded "};
    Location file =
        roundTrip(
            root -> root.createDataset("d", texts),
            root -> assertArrayEquals(texts, root.dataset("d").readStrings()));
    texts[0] = "no longer empty";
    texts[2] = "short";
    change(
        file,
        root -> root.dataset("d").write(Selection.slice("::2"), new String[] {texts[0], texts[2]}),
        root -> assertArrayEquals(texts, root.dataset("d").readStrings()));
  }

  @Rule(value = "6.7", needs = VARIABLE_LENGTH, edits = false)
  void sequencesAreKeptAtAnyDepth() {
    SequenceType numbers = new SequenceType(INT16.withOrder(Endian.BIG));
    CompoundType mixed =
        CompoundType.of("flag", INT8)
            .with("name", STRING)
            .with("numbers", numbers)
            .with("last", INT32);
    keeps(
        numbers,
        new SequenceType(numbers),
        new SequenceType(STRING),
        ArrayType.of(STRING, 2),
        mixed,
        new SequenceType(mixed));
  }

  @Rule(value = "6.8", needs = NAMED_TYPES, edits = false)
  void namedTypeIsShared() {
    Datatype type = CompoundType.of("id", INT32).with("value", FLOAT64);
    assumeTrue(
        storable().dataset(type) && storable().attribute(type),
        "the connector's limits leave out compounds");
    List<Reading> values = List.of(new Reading(1, 0.5));
    roundTrip(
        root -> {
          NamedType named = root.createNamedType("types/reading", type);
          root.createDataset("d", DatasetSpec.of(named, 1)).write(values);
          root.createDataset("own", DatasetSpec.of(type, 1));
          root.attributes().put("a", named, Shape.of(1), Memory.of(values));
        },
        root -> {
          NamedType named = root.namedType("types/reading");
          assertEquals(type, named.type());
          assertEquals(Optional.of(named), root.dataset("d").namedType());
          assertEquals(Optional.of(named), root.attributes().get("a").namedType());
          assertEquals(Optional.empty(), root.dataset("own").namedType());
          assertEquals(values, root.dataset("d").read(Reading.class));
          assertEquals(values, root.attributes().get("a").read(Reading.class));
        });
  }

  @Rule(value = "6.9", needs = NAMED_TYPES)
  void namedTypeLivesWhileItIsUsed() {
    AtomicReference<Reference> type = new AtomicReference<>(Reference.to(new Token(0)));
    Location file =
        fileWith(
            root -> {
              NamedType named = root.createNamedType("t", INT16);
              type.set(named.reference());
              root.createDataset("d", DatasetSpec.of(named, 1));
              root.attributes().put("a", named, Shape.SCALAR, Memory.of(new int[] {5}));
            });
    change(
        file,
        root -> root.delete("t"),
        root -> assertEquals(INT16, root.dataset("d").namedType().orElseThrow().type()));
    change(
        file,
        root -> root.delete("d"),
        root -> assertEquals(INT16, root.attributes().get("a").namedType().orElseThrow().type()));
    change(
        file,
        root -> root.attributes().delete("a"),
        root ->
            assertThrows(
                NotFoundException.class,
                () -> root.get(Objects.requireNonNull(type.get())),
                "an unused type"));
  }

  @Rule(value = "6.10", edits = false)
  void valuesAreConvertedOnTheWay() {
    boolean big = storable().dataset(INT16.withOrder(Endian.BIG));
    boolean tables = storable().dataset(JavaTypes.of(Reading.class));
    roundTrip(
        root -> {
          root.createDataset(
                  "d",
                  DatasetSpec.of(INT16.withOrder(big ? Endian.BIG : Endian.LITTLE), 3).chunks(2))
              .write(new long[] {1, -2, 300});
          if (tables) {
            root.createDataset("table", List.of(new Reading(1, 0.5), new Reading(2, -1.5)));
          }
        },
        root -> {
          assertArrayEquals(new double[] {1, -2, 300}, root.dataset("d").readDoubles());
          assertArrayEquals(
              big ? new byte[] {0, 1, -1, -2, 1, 44} : new byte[] {1, 0, -2, -1, 44, 1},
              root.dataset("d").readElements().toBytes());
          assertThrows(
              InvalidException.class, () -> root.dataset("d").readBytes(), "300 as a byte");
          if (tables) {
            assertArrayEquals(
                new float[] {0.5f, -1.5f}, root.dataset("table").member("value").readFloats());
          }
        });
  }

  /** Stores random values of each type everywhere that a value can be, and expects them back. */
  private void keeps(Datatype... types) {
    assumeTrue(
        Arrays.stream(types)
            .anyMatch(type -> storable().dataset(type) || storable().attribute(type)),
        "the connector's limits leave out these types");
    List<Elements> samples = Arrays.stream(types).map(type -> draw(random(), type, COUNT)).toList();
    roundTrip(
        root ->
            IntStream.range(0, types.length)
                .forEach(i -> write(root.createGroup("t" + i), samples.get(i))),
        root ->
            IntStream.range(0, types.length)
                .forEach(
                    i ->
                        RuleChecks.during(
                            types[i].toString(),
                            () -> check(root.group("t" + i), samples.get(i)))));
  }

  private void write(Group group, Elements values) {
    DatasetSpec spec = DatasetSpec.of(values.type(), COUNT);
    if (storable().attribute(values.type())) {
      group.attributes().put("a", values.type(), Shape.of(COUNT), Memory.of(values));
    }
    if (!storable().dataset(values.type())) {
      return;
    }
    group.createDataset("compact", spec.compact()).write(Memory.of(values));
    group.createDataset("contiguous", spec.contiguous()).write(Memory.of(values));
    group.createDataset("chunked", spec.chunks(3)).write(Memory.of(values));
    group
        .createDataset("filled", spec.chunks(3).fill(Memory.of(RuleChecks.pick(values, 1))))
        .write(Selection.slice("0"), Memory.of(RuleChecks.pick(values, 0)));
  }

  private void check(Group group, Elements values) {
    if (storable().attribute(values.type())) {
      RuleChecks.during(
          "in an attribute",
          () -> RuleChecks.sameElements(values, group.attributes().get("a").readElements()));
    }
    if (!storable().dataset(values.type())) {
      return;
    }
    for (String layout : List.of("compact", "contiguous", "chunked")) {
      RuleChecks.during(
          layout, () -> RuleChecks.sameElements(values, group.dataset(layout).readElements()));
    }
    RuleChecks.during(
        "as a fill value",
        () ->
            RuleChecks.sameElements(
                RuleChecks.pick(values, 0, 1, 1, 1, 1, 1, 1),
                group.dataset("filled").readElements()));
  }

  static Elements draw(Random random, Datatype type, int count) {
    Elements elements = Elements.allocate(type, count);
    IntStream.range(0, count).forEach(i -> draw(random, elements, i * type.size(), type));
    return elements;
  }

  /** Fills in one value. The gaps of a compound stay zero, since nobody promises to keep them. */
  private static void draw(Random random, Elements into, int at, Datatype type) {
    if (type instanceof CompoundType compound) {
      compound.members().forEach(member -> draw(random, into, at + member.offset(), member.type()));
    } else if (type instanceof ArrayType array) {
      IntStream.range(0, array.count())
          .forEach(i -> draw(random, into, at + i * array.base().size(), array.base()));
    } else if (type instanceof SequenceType sequence) {
      into.setSequence(at, draw(random, sequence.base(), random.nextInt(4)));
    } else if (type instanceof StringType.Variable) {
      into.setString(
          at, Long.toString(random.nextLong() >> random.nextInt(64), 36).getBytes(UTF_8));
    } else {
      byte[] bytes = new byte[type.size()];
      random.nextBytes(bytes);
      into.bytes().put(at, bytes);
    }
  }
}
