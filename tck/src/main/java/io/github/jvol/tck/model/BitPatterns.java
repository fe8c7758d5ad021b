package io.github.jvol.tck.model;

import static io.github.jvol.spi.Capability.VARIABLE_LENGTH;
import static io.github.jvol.type.Datatypes.BOOLEAN;
import static io.github.jvol.type.Datatypes.FLOAT16;
import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.FLOAT64;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.STRING;
import static io.github.jvol.type.Datatypes.UINT8;

import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Link;
import io.github.jvol.space.Shape;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.type.ArrayType;
import io.github.jvol.type.ComplexType;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.Endian;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.IntegerType;
import io.github.jvol.type.StringType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The content of section 21: values that change on the way through a number or a text. */
final class BitPatterns {
  private static final List<Endian> ORDERS = List.of(Endian.LITTLE, Endian.BIG);

  private BitPatterns() {}

  static void floats(Specimen top) {
    for (FloatType little : List.of(FLOAT16, FLOAT32, FLOAT64)) {
      long sign = 1L << little.signAt();
      long normal = 1L << little.mantissaBits();
      long infinity = sign - normal;
      long quiet = infinity | normal >> 1;
      // Neighbours are equal as numbers, or both not numbers, and a revision puts one for the
      // other.
      long[] patterns = {
        1,
        0,
        sign,
        quiet | 5,
        quiet,
        quiet | sign,
        normal - 1,
        infinity | 1,
        quiet | 1,
        infinity,
        infinity | sign,
        infinity - 1,
        sign | 1,
        normal,
        little.bias() * normal + 1,
        -1,
        infinity | sign | 2,
        little.bias() * normal
      };
      for (Endian order : ORDERS) {
        Elements values = Specimens.bits(little.withOrder(order), order, patterns);
        Specimen group = eachAndAll(top, values);
        nested(group, values);
        group.everywhere(Elements.wrap(new ComplexType(little.withOrder(order)), values.bytes()));
        // A whole chunk that only looks like the fill value, or like what it replaces.
        for (int[] pair : new int[][] {{1, 2}, {2, 1}, {4, 3}}) {
          Elements fill = RuleChecks.pick(values, pair[0]);
          Specimen pairs = group.group(group.next());
          pairs.dataset(
              Holding.chunked(RuleChecks.pick(values, pair[1], pair[1]), 2).withFill(fill));
          pairs.dataset(Holding.chunked(RuleChecks.pick(values, pair), 1));
        }
      }
    }
    top.attribute(Specimens.bits(FLOAT16, Endian.LITTLE, LongStream.range(0, 1 << 16).toArray()));
  }

  static void integers(Specimen top) {
    for (int size : new int[] {1, 2, 4, 8}) {
      long sign = 1L << (8 * size - 1);
      long[] patterns = {
        0, -1, sign, sign - 1, sign + 1, (1 << 24) + 1, (1L << 53) + 1, -(1L << 53) - 1, -9999
      };
      for (boolean signed : new boolean[] {true, false}) {
        eachAndAll(top, Specimens.bits(IntegerType.of(size, signed), Endian.LITTLE, patterns));
      }
      nested(
          top,
          Specimens.bits(IntegerType.of(size, false).withOrder(Endian.BIG), Endian.BIG, patterns));
    }
    eachAndAll(top, Specimens.bits(BOOLEAN, Endian.LITTLE, 0, 1, 2, -1));
  }

  static void bytes(Specimen top) {
    List<byte[]> values = new ArrayList<>();
    for (String hex :
        List.of(
            "00",
            "ff",
            "20",
            "0001",
            "0100",
            "610062",
            "610000ff",
            "1f8b0800",
            "789c0300",
            "28b52ffd",
            "894844460d0a1a0a")) {
      values.add(HexFormat.of().parseHex(hex));
    }
    values.addAll(SpecialNames.TEXTS);
    values.addAll(EncodedStreams.all());
    int size = 24;
    ByteBuffer rows = ByteBuffer.allocate(size * values.size());
    Specimen raw = top.group(top.next());
    for (int i = 0; i < values.size(); i++) {
      byte[] value = values.get(i);
      rows.put(i * size, value, 0, Math.min(size, value.length));
      raw.attribute(Specimens.of(Datatypes.string(value.length), value));
      raw.dataset(Holding.chunked(Specimens.of(UINT8, value), value.length));
      raw.link(new Link.UserDefined(200, value));
    }
    Specimen typed = top.group(top.next());
    for (StringType.Padding padding : StringType.Padding.values()) {
      for (StringType.Encoding encoding : StringType.Encoding.values()) {
        typed.everywhere(Elements.wrap(new StringType.Fixed(size, padding, encoding), rows));
      }
    }
    Elements strings = Elements.wrap(Datatypes.string(size), rows);
    eachAndAll(typed, strings);
    nested(typed, strings);
    typed.everywhere(Specimens.bits(UINT8, Endian.LITTLE, LongStream.range(0, 257).toArray()));
  }

  static void texts(Specimen top) {
    List<byte @Nullable []> texts = new ArrayList<>(SpecialNames.TEXTS);
    Elements strings = Specimens.strings(STRING, texts);
    nested(eachAndAll(top, strings), strings);
    top.everywhere(
        Specimens.strings(
            new StringType.Variable(StringType.Padding.SPACE_PADDED, StringType.Encoding.ASCII),
            texts));
  }

  static void nulls(Specimen top) {
    byte[] empty = {};
    byte[] text = {'x'};
    Elements strings =
        Specimens.strings(STRING, Arrays.asList(text, null, empty, text, empty, null));
    nested(eachAndAll(top, strings), strings);
    top.dataset(Holding.unwritten(DatasetInfo.contiguous(STRING, Shape.of(2))));
    for (int[] pair : new int[][] {{0, 1}, {1, 0}, {1, 2}, {2, 1}}) {
      Specimen group = top.group(top.next());
      group.dataset(Holding.chunked(RuleChecks.pick(strings, pair), 1));
      group.dataset(
          Holding.chunked(RuleChecks.pick(strings, pair), 1).withFill(RuleChecks.pick(strings, 0)));
    }
    Elements none = Elements.allocate(INT32, 0);
    Elements zeros = Elements.allocate(INT32, 2);
    Elements sequences = Specimens.sequences(List.of(none, none, zeros, none));
    top.everywhere(sequences);
    top.everywhere(Specimens.sequences(List.of(sequences, RuleChecks.pick(sequences, 0))));
    top.dataset(Holding.chunked(sequences, 1).withFill(RuleChecks.pick(sequences, 2)));
  }

  /** Adds a group with the values everywhere, and with each alone as a scalar and a fill value. */
  private static Specimen eachAndAll(Specimen top, Elements values) {
    Specimen group = top.group(top.next());
    group.everywhere(values);
    Specimen alone = group.group(group.next());
    for (int i = 0; i < values.count(); i++) {
      Elements value = RuleChecks.pick(values, i);
      alone.attribute(value);
      alone.dataset(Holding.filled(value));
      alone.dataset(Holding.of(DatasetInfo.contiguous(value.type(), Shape.SCALAR), value));
    }
    return group;
  }

  /** Adds the values inside a compound, an array and a sequence. */
  static void nested(Specimen group, Elements values) {
    List<Elements> forms = new ArrayList<>();
    for (Datatype type :
        List.of(CompoundType.of("member", values.type()), ArrayType.of(values.type(), 1))) {
      Elements form = Elements.allocate(type, values.count());
      Elements.copy(values, 0, 1, form, 0, 1, values.count());
      forms.add(form);
    }
    if (group.can(VARIABLE_LENGTH)) {
      forms.add(Specimens.sequences(List.of(values)));
    }
    for (Elements form : forms) {
      group.attribute(form);
      group.dataset(Holding.chunked(form, form.count()));
    }
  }
}
