package io.github.jvol;

import static java.util.stream.Collectors.joining;

import io.github.jvol.convert.FloatCodec;
import io.github.jvol.convert.NumberCodec;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Layout;
import io.github.jvol.model.Reference;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Capability;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.IntegerType;
import io.github.jvol.type.ReferenceType;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the elements that two arrays of like types both have, a block at a time. */
final class ValueComparison {
  /** One side: it turns an element into its canonical bytes. */
  private static final class Side {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final LinkTree tree;
    private final CanonicalEncoding canonical;

    Side(LinkTree tree) {
      this.tree = tree;
      canonical =
          new CanonicalEncoding(
              tree::pathOf,
              part ->
                  bytes.write(
                      part.array(), part.arrayOffset() + part.position(), part.remaining()));
    }

    byte[] encode(CanonicalEncoding.Encoding encoding, Elements from, int index) {
      bytes.reset();
      encoding.encode(from, index, 1);
      return bytes.toByteArray();
    }

    byte[] encode(Reference reference) {
      Elements one = Elements.allocate(ReferenceType.REVISED, 1);
      one.setReference(0, reference);
      return encode(canonical.of(one.type()), one, 0);
    }

    String show(Elements from, int index) {
      return show(Mapping.of(from.type(), Object.class).get(from, index * from.type().size()));
    }

    private String show(@Nullable Object value) {
      if (value instanceof List<?> items) {
        return items.stream().map(this::show).collect(joining(", ", "[", "]"));
      } else if (value instanceof Map<?, ?> members) {
        return members.entrySet().stream()
            .map(member -> member.getKey() + "=" + show(member.getValue()))
            .collect(joining(", ", "{", "}"));
      } else if (value instanceof Reference reference) {
        String path = reference.file() == null ? tree.pathOf(reference.target()) : "";
        return "a reference to "
            + (reference.region() == null ? "" : "part of ")
            + (path.isEmpty() ? reference.target() : path)
            + (reference.attribute() == null ? "" : " @" + reference.attribute())
            + (reference.file() == null ? "" : " in " + reference.file());
      }
      return value instanceof byte[] opaque
          ? HexFormat.of().formatHex(opaque)
          : value instanceof String ? "'" + value + "'" : String.valueOf(value);
    }
  }

  /** How many characters of an element are shown. */
  private static final int LONGEST = 60;

  private final Side first;
  private final Side second;
  private final ProgressMeter meter;
  private long differing;
  private final DiffOptions options;
  private final NumberGaps gaps;

  /** The first differing elements, by their offsets. Blocks do not come in that order. */
  private final TreeMap<Long, String> examples = new TreeMap<>();

  private double largest;
  private long largestAt;

  ValueComparison(LinkTree first, LinkTree second, ProgressMeter meter, DiffOptions options) {
    this.first = new Side(first);
    this.second = new Side(second);
    this.meter = meter;
    this.options = options;
    gaps =
        new NumberGaps(
            options, (a, b) -> Arrays.equals(this.first.encode(a), this.second.encode(b)));
  }

  /** Tells whether values are compared although their types differ. */
  boolean bridges(Datatype one, Datatype other) {
    return options.tolerant && isNumber(one) && isNumber(other);
  }

  private static boolean isNumber(Datatype type) {
    return type instanceof IntegerType || type instanceof FloatType;
  }

  /** Says how the values differ, if they do. */
  Optional<String> compare(Values one, Values other) {
    if (areSmallAndSame(one, other)) {
      return Optional.empty();
    }
    long[] dims = one.shape().dims();
    Arrays.setAll(dims, d -> Math.min(one.shape().dim(d), other.shape().dim(d)));
    Shape common = one.shape().isNull() ? Shape.NULL : Shape.of(dims);
    differing = 0;
    examples.clear();
    largest = -1;
    Datatype wider =
        Blocks.usualCount(one.type()) <= Blocks.usualCount(other.type())
            ? one.type()
            : other.type();
    blocksToRead(one, other, common, wider)
        .forEachOrdered(
            block ->
                Blocks.leased(
                    block.within(common),
                    2,
                    List.of(one, other),
                    () -> compare(one, other, common, block)));
    if (differing == 0 || common.rank() == 0) {
      return examples.values().stream().findFirst();
    }
    StringBuilder text =
        new StringBuilder(differing + " of " + common.count() + " elements differ");
    examples.forEach(
        (at, example) ->
            text.append("; at " + Arrays.toString(common.coordinatesOf(at)) + " " + example));
    if (largest >= 0) {
      boolean whole =
          !one.type().contains(FloatType.class::isInstance)
              && !other.type().contains(FloatType.class::isInstance)
              && largest < 0x1p53;
      text.append("; the largest difference is ")
          .append(whole ? Long.toString((long) largest) : Double.toString(largest))
          .append(", at ")
          .append(Arrays.toString(common.coordinatesOf(largestAt)));
    }
    return Optional.of(text.toString());
  }

  /** Most objects are like this, and planning their blocks would take longer than reading them. */
  private static boolean areSmallAndSame(Values one, Values other) {
    Shape shape = one.shape();
    return one.chunkShape() == null
        && other.chunkShape() == null
        && one.type().isPlain()
        && shape.equals(other.shape())
        && shape.isCountable()
        && shape.count() <= 4096 / one.type().size()
        && one.readElements(Region.all(shape)).equals(other.readElements(Region.all(shape)));
  }

  /**
   * Leaves out the chunks that are stored alike. That spares sparse datasets, and lets a copy be
   * checked whose filter is not installed.
   */
  private static Stream<Selection> blocksToRead(
      Values one, Values other, Shape common, Datatype type) {
    if (isUnwritten(one)
        && isUnwritten(other)
        && ((Dataset) one).info().fillOrZero().equals(((Dataset) other).info().fillOrZero())
        && one.type().isPlain()) {
      return Stream.empty();
    }
    if (one instanceof Dataset a && other instanceof Dataset b && areStoredAlike(a, b)) {
      long[] chunk = a.chunk().orElseThrow().dims();
      Set<long[]> stored = new TreeSet<>(Arrays::compare);
      stored.addAll(a.storedChunks());
      stored.addAll(b.storedChunks());
      boolean decodable =
          a.filters().stream()
              .allMatch(
                  step ->
                      a.handle.scope.file.target().request().filters().find(step.id()).isPresent());
      if (!decodable || stored.size() < common.count() / a.chunk().orElseThrow().count() / 2) {
        return stored.stream()
            .filter(position -> decodable || !a.readChunk(position).equals(b.readChunk(position)))
            .map(position -> Blocks.cell(common, chunk, position));
      }
    }
    return Blocks.tiles(common, one.chunkShape(), type);
  }

  private static boolean isUnwritten(Values values) {
    return values instanceof Dataset dataset
        && dataset.layout() == Layout.CONTIGUOUS
        && dataset.storedBytes().orElse(1) == 0;
  }

  private static boolean areStoredAlike(Dataset a, Dataset b) {
    DatasetInfo one = a.info();
    DatasetInfo other = b.info();
    return one.chunk() != null
        && one.chunk().equals(other.chunk())
        && one.type().isPlain()
        && one.fillOrZero().equals(other.fillOrZero())
        && Arrays.equals(one.shape().dims(), other.shape().dims())
        && one.filters().equals(other.filters())
        && a.handle.scope.can(Capability.ENCODED_CHUNKS)
        && b.handle.scope.can(Capability.ENCODED_CHUNKS);
  }

  private void compare(Values one, Values other, Shape common, Selection block) {
    Region theirs = block.within(other.shape());
    Region shared = block.within(common);
    for (ElementBatch left : ElementBatch.of(one, block.within(one.shape()))) {
      Region same = Blocks.part(theirs, left.first(), left.region().count());
      for (ElementBatch right : ElementBatch.of(other, same)) {
        Region place = Blocks.part(shared, left.first() + right.first(), right.region().count());
        compare(left.elements(), (int) right.first(), right.elements(), place);
      }
      meter.advance(one instanceof Dataset ? left.elements().bytes().capacity() : 0);
    }
  }

  /** Compares all elements on the right with those on the left from an index on. */
  private void compare(Elements left, int start, Elements right, Region place) {
    if (left.type().isPlain() && left.equals(right)) {
      return;
    }
    IntPredicate differs = test(left, start, right);
    place.forEachRun(
        (index, offset, step, count) -> {
          for (int i = (int) index; i < index + count; i++) {
            if (differs.test(i)) {
              differing++;
              long at = offset + (i - index) * step;
              if (examples.size() < options.examples || at < examples.lastKey()) {
                examples.put(at, change(first.show(left, start + i), second.show(right, i)));
                if (examples.size() > options.examples) {
                  examples.pollLastEntry();
                }
              }
              if (options.largest
                  && (gaps.gap > largest || (gaps.gap == largest && at < largestAt))) {
                largest = gaps.gap;
                largestAt = at;
              }
            }
          }
        });
  }

  /** Of long elements, shows the part in which they first differ. */
  private static String change(String before, String after) {
    int differ = Arrays.mismatch(before.toCharArray(), after.toCharArray());
    int start = differ < LONGEST * 3 / 4 ? 0 : differ - LONGEST / 2;
    return Stream.of(before, after)
        .map(
            text ->
                (start > 0 ? "..." : "")
                    + (text.length() <= start + LONGEST
                        ? text.substring(start)
                        : text.substring(start, start + LONGEST) + "..."))
        .collect(joining(" became "));
  }

  /** Returns whether an element on the right differs, and leaves by how much in {@link #gaps}. */
  private IntPredicate test(Elements left, int start, Elements right) {
    int leftSize = left.type().size();
    int rightSize = right.type().size();
    if (left.type() instanceof FloatType a
        && a.isIeee()
        && right.type() instanceof FloatType b
        && b.isIeee()) {
      FloatCodec leftCodec = (FloatCodec) NumberCodec.of(a);
      FloatCodec rightCodec = (FloatCodec) NumberCodec.of(b);
      return i -> {
        double one = leftCodec.getDouble(left.bytes(), (start + i) * leftSize);
        double other = rightCodec.getDouble(right.bytes(), i * rightSize);
        return gaps.differ(one, other) || (!options.tolerant && Double.compare(one, other) != 0);
      };
    }
    CanonicalEncoding.Encoding leftEncoding = first.canonical.of(left.type());
    CanonicalEncoding.Encoding rightEncoding = second.canonical.of(right.type());
    Mapping leftMapping = Mapping.of(left.type(), Object.class);
    Mapping rightMapping = Mapping.of(right.type(), Object.class);
    IntPredicate apart =
        i ->
            gaps.differ(
                left.type(),
                leftMapping.get(left, (start + i) * leftSize),
                rightMapping.get(right, i * rightSize));
    if (bridges(left.type(), right.type())) {
      return apart;
    }
    boolean measured = options.tolerant || options.largest;
    return i ->
        !Arrays.equals(
                first.encode(leftEncoding, left, start + i), second.encode(rightEncoding, right, i))
            && ((measured && apart.test(i)) || !options.tolerant);
  }
}
