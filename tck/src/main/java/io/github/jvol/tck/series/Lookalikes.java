package io.github.jvol.tck.series;

import static io.github.jvol.spi.Capability.VARIABLE_LENGTH;
import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.FLOAT64;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.INT64;
import static io.github.jvol.type.Datatypes.STRING;
import static io.github.jvol.type.Datatypes.UINT32;
import static io.github.jvol.type.Datatypes.string;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.jvol.model.Elements;
import io.github.jvol.model.Name;
import io.github.jvol.model.Reference;
import io.github.jvol.model.Token;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Storable;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.type.ArrayType;
import io.github.jvol.type.BitfieldType;
import io.github.jvol.type.ComplexType;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Endian;
import io.github.jvol.type.EnumType;
import io.github.jvol.type.IntegerType;
import io.github.jvol.type.OpaqueType;
import io.github.jvol.type.ReferenceType;
import io.github.jvol.type.SequenceType;
import io.github.jvol.type.StringType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Draws names, types, shapes and values from a few that are easily taken for one another, so that
 * they meet again and again.
 */
final class Lookalikes {
  private static final List<String> NAMES =
      List.of(
          "a",
          "b",
          "c",
          "ab",
          "a1",
          "a10",
          "A",
          "a ",
          "a.b",
          "a_b",
          "\u00e4",
          "n".repeat(300) + "1",
          "n".repeat(300) + "2");

  private static final List<Datatype> TYPES =
      List.of(
          INT32,
          UINT32,
          INT32.withOrder(Endian.BIG),
          new IntegerType(4, Endian.LITTLE, true, 0, 31),
          FLOAT32,
          FLOAT32.withOrder(Endian.BIG),
          new BitfieldType(4, Endian.LITTLE, 0, 32),
          new OpaqueType(4, "a"),
          new OpaqueType(4, "b"),
          string(4),
          new StringType.Fixed(4, StringType.Padding.SPACE_PADDED, StringType.Encoding.ASCII),
          EnumType.of(INT32, "a", "b"),
          EnumType.of(INT32, "b", "a"),
          EnumType.of(UINT32, "a", "b"),
          INT64,
          FLOAT64,
          new ComplexType(FLOAT32),
          ArrayType.of(INT32, 2),
          ArrayType.of(INT32, 1, 2),
          ArrayType.of(INT32, 2, 1),
          ArrayType.of(FLOAT32, 2),
          CompoundType.of("x", INT32).with("y", FLOAT32),
          CompoundType.of("x", FLOAT32).with("y", INT32),
          CompoundType.of("y", INT32).with("x", FLOAT32),
          new CompoundType(
              8,
              List.of(
                  new CompoundType.Member("x", 4, INT32),
                  new CompoundType.Member("y", 0, FLOAT32))));

  private static final List<Datatype> VARIABLE =
      List.of(
          STRING,
          new StringType.Variable(StringType.Padding.NULL_TERMINATED, StringType.Encoding.ASCII),
          new SequenceType(INT32),
          new SequenceType(FLOAT32),
          new SequenceType(STRING),
          ArrayType.of(STRING, 2),
          CompoundType.of("x", INT32).with("y", STRING));

  /** Texts with equal hash codes and with equal CRC-32s are among them. */
  private static final List<String> TEXTS =
      List.of("", "a", "A", "a ", "ab", "ba", "Aa", "BB", "plumless", "buckeroo");

  /** Zeros of both signs, and bytes with equal sums and hash codes. */
  private static final int[] WORDS = {0, 0x80, 1, 0x100, 0x1f, 0x1000000, -1};

  /** The shape of the dataset that references lead to. */
  static final Shape TARGET = Shape.of(3, 4);

  final Random random;
  final Storable storable;
  final List<Name> linkNames;
  final List<Name> attributeNames;
  private final List<Datatype> types = new ArrayList<>(TYPES);
  private final boolean variable;
  private @Nullable Token target;

  Lookalikes(Topic topic, Random random) {
    this.random = random;
    storable = topic.storable();
    linkNames = NAMES.stream().map(Name::of).filter(storable::linkName).toList();
    attributeNames = NAMES.stream().map(Name::of).filter(storable::attributeName).toList();
    variable = topic.can(VARIABLE_LENGTH);
    if (variable) {
      types.addAll(VARIABLE);
    }
    types.removeIf(type -> !storable.dataset(type) || !storable.attribute(type));
  }

  /** Draws references too from now on, to a dataset of the shape {@link #TARGET} that stays. */
  void referTo(Token dataset) {
    target = dataset;
    Stream.of(ReferenceType.values())
        .filter(type -> storable.dataset(type) && storable.attribute(type))
        .forEach(types::add);
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  Datatype type() {
    if (!oneIn(6)) {
      return oneOf(types);
    }
    Datatype part = type();
    Datatype whole =
        switch (random.nextInt(3)) {
          case 0 -> ArrayType.of(part, 2);
          case 1 -> CompoundType.of("x", part).with("X", oneOf(types));
          default -> variable ? new SequenceType(part) : part;
        };
    return storable.dataset(whole) && storable.attribute(whole) ? whole : part;
  }

  /** Returns a plain type of the same size, which may be the same. */
  Datatype twin(Datatype plain) {
    List<Datatype> twins =
        types.stream().filter(type -> type.isPlain() && type.size() == plain.size()).toList();
    return twins.isEmpty() ? plain : oneOf(twins);
  }

  /** Returns a fixed shape within the limits. */
  Shape shape(int rank) {
    Shape shape =
        rank == 0 && oneIn(4)
            ? Shape.NULL
            : Shape.of(random.longs(rank, 0, 99).map(any -> extent(rank)).toArray());
    return storable.shape(shape) ? shape : shape(rank);
  }

  /** Returns the length of a dimension. */
  long extent(int rank) {
    return oneIn(12) ? 0 : 1 + random.nextInt(longest(rank));
  }

  static int longest(int rank) {
    return rank == 1 ? 14 : 7 - rank;
  }

  /** Returns some elements of a shape that has any. */
  Region region(Shape shape) {
    int rank = shape.rank();
    if (rank == 0 || oneIn(5)) {
      return Region.all(shape);
    } else if (oneIn(3)) {
      long[][] points = new long[1 + random.nextInt(oneIn(5) ? 300 : 5)][];
      Arrays.setAll(
          points,
          i -> i > 0 && oneIn(4) ? points[0] : shape.coordinatesOf(random.nextLong(shape.count())));
      return Selection.points(points).within(shape);
    }
    long[] start = new long[rank];
    long[] stride = new long[rank];
    long[] count = new long[rank];
    long[] block = new long[rank];
    for (int d = 0; d < rank; d++) {
      start[d] = random.nextLong(shape.dim(d));
      block[d] = 1 + random.nextLong(Math.min(2, shape.dim(d) - start[d]));
      stride[d] = block[d] + random.nextInt(2);
      count[d] = 1 + random.nextLong((shape.dim(d) - start[d] - block[d]) / stride[d] + 1);
    }
    return Selection.hyperslab(start, stride, count, block).within(shape);
  }

  Elements values(Datatype type, long count) {
    Elements values = Elements.allocate(type, count);
    int style = random.nextInt(8);
    for (int i = 0; style > 0 && i < count; i++) {
      if (style == 1 && i > 0) {
        values.put(i, RuleChecks.pick(values, 0), 0, 1, 1);
      } else {
        set(values, i * type.size(), type, style > 4);
      }
    }
    return values;
  }

  private void set(Elements values, int at, Datatype type, boolean rare) {
    if (type.isPlain()) {
      ByteBuffer bytes = values.bytes().duplicate().position(at);
      if (type.size() == 8 && oneIn(4)) {
        bytes.put((random.nextBoolean() ? "plumless" : "buckeroo").getBytes(UTF_8));
      }
      while (bytes.position() < at + type.size()) {
        bytes.putInt(rare ? random.nextInt() : WORDS[random.nextInt(WORDS.length)]);
      }
    } else if (type instanceof CompoundType compound) {
      compound.members().forEach(member -> set(values, at + member.offset(), member.type(), rare));
    } else if (type instanceof ArrayType array) {
      for (int i = 0; i < array.count(); i++) {
        set(values, at + i * array.base().size(), array.base(), rare);
      }
    } else if (oneIn(6)) {
      return; // It stays null.
    } else if (type instanceof SequenceType sequence) {
      values.setSequence(at, values(sequence.base(), 1 + random.nextInt(3)));
    } else if (type instanceof ReferenceType kind) {
      values.setReference(at, reference(kind));
    } else {
      values.setString(at, oneOf(TEXTS).repeat(rare ? 1 + random.nextInt(40) : 1).getBytes(UTF_8));
    }
  }

  private Reference reference(ReferenceType type) {
    Token dataset = Objects.requireNonNull(target);
    if (type == ReferenceType.REGION || (type == ReferenceType.REVISED && oneIn(2))) {
      return new Reference(dataset, region(TARGET).toSelection(), null, null);
    }
    return new Reference(
        dataset,
        null,
        type == ReferenceType.REVISED && oneIn(2) ? oneOf(attributeNames) : null,
        null);
  }
}
