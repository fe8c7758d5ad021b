package io.github.jvol.tck.generated;

import static io.github.jvol.type.Datatypes.FLOAT32;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.github.jvol.model.Elements;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.type.StringType;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * One way to spoil a value of a basic kind.
 *
 * @param spoil gives an equal value where the defect does not show
 */
record Defect(String name, UnaryOperator<Object> spoil) {
  private static final int MEBIBYTE = 1 << 20;

  @SuppressWarnings("unchecked")
  private static <T> Defect of(String name, UnaryOperator<T> spoil) {
    return new Defect(name, value -> spoil.apply((T) value));
  }

  static List<Defect> ofInts() {
    return List.of(
        Defect.<Integer>of("zero", value -> 0),
        Defect.<Integer>of("8-bits", value -> value & 0xff),
        Defect.<Integer>of("16-bits", value -> (int) value.shortValue()));
  }

  static List<Defect> ofLongs() {
    return List.of(
        Defect.<Long>of("zero", value -> 0L),
        Defect.<Long>of("8-bits", value -> value < 0 ? value : value & 0xff),
        Defect.<Long>of("16-bits", value -> (long) value.shortValue()),
        Defect.<Long>of("32-bits", value -> (long) value.intValue()),
        Defect.<Long>of("double", value -> (long) value.doubleValue()));
  }

  static Defect ofMaps(int cut) {
    return Defect.<Map<Object, Object>>of(
        "cut-" + cut,
        map ->
            map.entrySet().stream()
                .limit(cut)
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }

  static List<Defect> ofChoices(Object... choices) {
    return Stream.of(choices)
        .map(
            lost -> of("never-" + lost, value -> value.equals(lost) ? other(choices, lost) : value))
        .toList();
  }

  private static Object other(Object[] choices, Object choice) {
    return choices[choices[0].equals(choice) ? 1 : 0];
  }

  /** Returns the defects of bytes, which are held as Latin-1 text. */
  static List<Defect> ofBytes(int... cuts) {
    List<Defect> defects = new ArrayList<>();
    for (int cut : cuts) {
      defects.add(
          Defect.<String>of("cut-" + cut, text -> text.substring(0, Math.min(cut, text.length()))));
    }
    defects.add(Defect.<String>of("trimmed", String::trim));
    defects.add(Defect.<String>of("lower-case", Ascii::toLowerCase));
    defects.add(Defect.<String>of("nfc", text -> decoded(text, Normalizer.Form.NFC)));
    return defects;
  }

  private static String decoded(String bytes, Normalizer.Form form) {
    String text = new String(bytes.getBytes(ISO_8859_1), UTF_8);
    return new String(Normalizer.normalize(text, form).getBytes(UTF_8), ISO_8859_1);
  }

  static List<Defect> ofLists(int... pages) {
    List<Defect> defects = new ArrayList<>();
    for (int page : pages) {
      defects.add(
          Defect.<List<?>>of(
              "cut-" + page, list -> list.size() > page ? list.subList(0, page) : list));
    }
    defects.add(Defect.<List<?>>of("reversed", Lists::reverse));
    defects.add(
        Defect.<List<?>>of(
            "repeats-last",
            list ->
                list.isEmpty()
                    ? list
                    : Stream.concat(list.stream(), Stream.of(list.get(list.size() - 1))).toList()));
    return defects;
  }

  static List<Defect> ofRegions() {
    List<Defect> defects = new ArrayList<>();
    defects.add(
        Defect.<Region>of(
            "sorted", region -> region.isAscending() ? region : moved(region, LongStream::sorted)));
    for (int cut : new int[] {1024, 65_536}) {
      defects.add(
          Defect.<Region>of(
              "points-cut-" + cut,
              region ->
                  region.isAscending() || region.count() <= cut
                      ? region
                      : moved(region, offsets -> offsets.limit(cut))));
    }
    for (int bits : new int[] {32, 53}) {
      defects.add(
          Defect.<Region>of(
              bits + "-bits",
              region ->
                  region.shape().count() >> bits == 0 || region.count() > 1000
                      ? region
                      : moved(region, offsets -> offsets.map(offset -> offset % (1L << bits)))));
    }
    return defects;
  }

  private static Region moved(Region region, UnaryOperator<LongStream> change) {
    LongStream.Builder offsets = LongStream.builder();
    region.forEachRun(
        (index, offset, step, count) ->
            LongStream.range(0, count).forEach(i -> offsets.add(offset + i * step)));
    Shape shape = region.shape();
    return Selection.points(
            change.apply(offsets.build()).mapToObj(shape::coordinatesOf).toArray(long[][]::new))
        .within(shape);
  }

  static List<Defect> ofElements() {
    List<Defect> defects = new ArrayList<>();
    defects.add(floats("quiets-nans", value -> Float.isNaN(value) ? Float.NaN : value));
    defects.add(
        floats(
            "flushes-denormals",
            value -> Math.abs(value) < Float.MIN_NORMAL && value != 0 ? 0f : value));
    defects.add(floats("unsigned-zero", value -> value == 0 ? Float.valueOf(0) : value));
    defects.add(strings("null-as-empty", text -> text == null ? new byte[0] : text));
    defects.add(strings("empty-as-null", text -> text != null && text.length == 0 ? null : text));
    defects.add(
        strings(
            "utf8",
            text ->
                text == null || text.length > 100
                    ? text
                    : new String(text, UTF_8).getBytes(UTF_8)));
    for (int cut : new int[] {4096, 65_535, 16 * MEBIBYTE}) {
      defects.add(
          strings(
              "string-cut-" + cut,
              text -> text == null || text.length <= cut ? text : Arrays.copyOf(text, cut)));
      defects.add(
          Defect.<Elements>of(
              "zeros-past-" + cut,
              values -> {
                int size = values.bytes().capacity();
                if (size <= cut) {
                  return values;
                }
                Elements copy = values.copy();
                Arrays.fill(copy.bytes().array(), cut, size, (byte) 0);
                return copy;
              }));
    }
    return defects;
  }

  private static Defect floats(String name, UnaryOperator<Float> spoil) {
    return Defect.<Elements>of(
        name,
        values -> {
          if (!values.type().equals(FLOAT32)) {
            return values;
          }
          Elements copy = values.copy();
          for (int at = 0; at < 4 * copy.count(); at += 4) {
            copy.bytes().putFloat(at, spoil.apply(copy.bytes().getFloat(at)));
          }
          return copy;
        });
  }

  private static Defect strings(String name, UnaryOperator<byte[]> spoil) {
    return Defect.<Elements>of(
        name,
        values -> {
          if (!(values.type() instanceof StringType.Variable type)) {
            return values;
          }
          Elements copy = values.copy();
          for (int at = 0; at < type.size() * copy.count(); at += type.size()) {
            copy.setString(at, spoil.apply(copy.string(at)));
          }
          return copy;
        });
  }
}
