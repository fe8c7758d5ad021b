package io.github.jvol.tck.model;

import static io.github.jvol.spi.Capability.FILTERS;
import static io.github.jvol.tck.model.Ladder.LARGE;
import static io.github.jvol.tck.model.Ladder.LONG;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT8;
import static io.github.jvol.type.Datatypes.STRING;
import static io.github.jvol.type.Datatypes.UINT8;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.space.Shape;
import io.github.jvol.type.ArrayType;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.EnumType;
import io.github.jvol.type.OpaqueType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The content of section 20: values of every round size, and one byte more and less. */
final class LargeValues {
  private static final int MEBIBYTE = 1 << 20;

  private LargeValues() {}

  static void attributes(Specimen top) {
    for (int size : Ladder.upTo(LARGE)) {
      top.attribute(Specimens.noise(UINT8, size));
    }
  }

  static void datasets(Specimen top) {
    Specimen smaller = top.group(top.next());
    for (int size : Ladder.upTo(MEBIBYTE + 1)) {
      Elements values = Specimens.noise(UINT8, size);
      smaller.dataset(Holding.of(DatasetInfo.contiguous(UINT8, Shape.of(size)), values));
      smaller.dataset(Holding.chunked(values, size));
    }
    for (int size : Ladder.upTo(LONG)) {
      smaller.dataset(Holding.compact(Specimens.noise(UINT8, size)));
    }
    Specimen largest = top.group(top.next());
    Elements values = Specimens.noise(UINT8, LARGE);
    largest.dataset(Holding.of(DatasetInfo.contiguous(UINT8, Shape.of(LARGE)), values));
    largest.dataset(Holding.chunked(values, LARGE));
    if (top.can(FILTERS)) {
      // One that grows when it is encoded, and one that shrinks more than two hundredfold.
      smaller.dataset(
          Holding.chunked(Specimens.noise(UINT8, MEBIBYTE + 1), MEBIBYTE + 1, Holding.DEFLATE));
      Elements even = Elements.allocate(UINT8, 2 * MEBIBYTE);
      even.bytes().put(even.count() - 1, (byte) 1);
      smaller.dataset(Holding.chunked(even, even.count(), Holding.DEFLATE));
    }
  }

  static void encodedChunks(Specimen top) {
    for (int size : Ladder.upTo(LARGE)) {
      // A slice of a larger array, or memory that has no array.
      ByteBuffer bytes = ByteBuffer.wrap(Specimens.noise(size + 9, 0), 5, size).slice();
      if (size % 3 == 0) {
        bytes = ByteBuffer.allocateDirect(size).put(bytes).flip();
      }
      top.dataset(
          Holding.encoded(
              DatasetInfo.chunked(UINT8, Shape.of(2L * size), Shape.of(size)),
              Map.of(List.of(1L), new EncodedChunk(bytes, 0))));
    }
  }

  static void elements(Specimen top) {
    for (int size : new int[] {257, 4097, 32_769, LONG, 65_537, MEBIBYTE + 1}) {
      for (Datatype type :
          List.of(
              Datatypes.string(size),
              new OpaqueType(size, ""),
              CompoundType.of("first", ArrayType.of(UINT8, size - 2)).with("last", INT16))) {
        Elements values = Specimens.noise(type, 1);
        top.attribute(values);
        top.dataset(Holding.chunked(values, 1));
        top.namedType(type);
        if (size <= LONG) {
          top.dataset(Holding.filled(values));
        }
      }
    }
    Elements largest = Specimens.noise(Datatypes.string(LARGE), 1);
    top.dataset(Holding.of(DatasetInfo.contiguous(largest.type(), Shape.SCALAR), largest));
  }

  static void strings(Specimen top) {
    List<byte @Nullable []> texts = new ArrayList<>();
    for (int size : Ladder.upTo(LARGE)) {
      texts.add(Specimens.letters(size));
    }
    // Characters of three bytes, so that one lies across every round number but the multiples of 3.
    texts.add("\u6570".repeat(MEBIBYTE / 2).getBytes(UTF_8));
    variable(top, Specimens.strings(STRING, texts));
    BitPatterns.nested(top, Specimens.strings(STRING, List.of(Specimens.letters(MEBIBYTE + 1))));
    top.dataset(Holding.filled(Specimens.strings(STRING, List.of(Specimens.letters(LONG)))));
  }

  static void sequences(Specimen top) {
    variable(
        top,
        Specimens.sequences(
            IntStream.of(Ladder.upTo(LARGE)).mapToObj(n -> Specimens.noise(UINT8, n)).toList()));
    BitPatterns.nested(top, Specimens.sequences(List.of(Specimens.noise(UINT8, MEBIBYTE + 1))));
    top.dataset(Holding.filled(Specimens.sequences(List.of(Specimens.noise(UINT8, LONG)))));
  }

  private static void variable(Specimen top, Elements values) {
    top.attribute(values);
    top.dataset(Holding.chunked(values, 16));
  }

  static void types(Specimen top) {
    for (Datatype type : largeTypes()) {
      Elements values = Specimens.noise(type, 2);
      top.attribute(values);
      top.dataset(Holding.chunked(values, 2));
      top.namedType(type);
    }
  }

  static List<Datatype> largeTypes() {
    List<CompoundType.Member> members = new ArrayList<>();
    for (int i = 0; i < 2100; i++) {
      members.add(new CompoundType.Member("m" + i, i, i % 2 == 0 ? INT8 : UINT8));
    }
    Datatype deep = INT16;
    for (int level = 0; level < 110; level++) {
      deep = level % 2 == 0 ? CompoundType.of("in", deep) : ArrayType.of(deep, 1);
    }
    String name = new String(Specimens.letters(33_000), UTF_8);
    return List.of(
        new CompoundType(members.size(), members),
        EnumType.of(INT16, IntStream.range(0, 4200).mapToObj(i -> "c" + i).toArray(String[]::new)),
        deep,
        CompoundType.of(name, INT8),
        EnumType.of(INT8, name),
        new OpaqueType(2, name.substring(0, 240)));
  }

  static void names(Specimen top) {
    byte[] letters = Specimens.letters(LONG);
    Specimen named = top.group(top.next());
    Specimen links = top.group(top.next());
    for (int size : Ladder.upTo(LONG)) {
      // Each is the start of the next, so that names which are cut become one.
      Name name = Name.of(Arrays.copyOf(letters, size));
      named.group(name).attribute(Specimens.ramp(size, 1));
      named.attribute(name, Shape.SCALAR, Specimens.ramp(size, 1));
      links.link(name, new Link.Soft(name));
      links.link(new Link.External(name, Name.of("/")));
      links.link(new Link.External(Name.of("f"), name));
      links.link(new Link.UserDefined(255 - size % 191, Specimens.noise(size, 0)));
    }
    links.link(new Link.UserDefined(65, new byte[0]));
    links.link(new Link.UserDefined(255, Specimens.noise(0xffff, 0)));
    Specimen others = named.group(Name.of("others"));
    others.dataset(Name.of(letters), Holding.compact(Specimens.ramp(1, 2)));
    others.namedType(Name.of(Arrays.copyOf(letters, LONG - 1)), INT8);
  }
}
