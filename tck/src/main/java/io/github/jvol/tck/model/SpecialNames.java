package io.github.jvol.tck.model;

import static io.github.jvol.spi.Capability.NAMED_TYPES;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT8;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.space.Shape;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.EnumType;
import io.github.jvol.type.OpaqueType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The content of section 22: names that mean something to a store, or that it takes for one. */
public final class SpecialNames {
  /** Text that databases, JSON, XML, URLs and character sets change, or read as something else. */
  private static final List<String> WORDS =
      List.of(
          "a",
          "A",
          "a ",
          " a",
          " ",
          "a\t",
          "a\n",
          "a\r\n",
          "a\rb",
          "a.",
          "a..",
          "a'b",
          "a''b",
          "a\"b",
          "a\\b",
          "a\\",
          "a\\n",
          "\\u0041",
          "a%20b",
          "a b",
          "a+b",
          "%",
          "%41",
          "&amp;",
          "<a>",
          "]]>",
          "a,b",
          "a;b",
          "${a}",
          "{}",
          "[]",
          "null",
          "NULL",
          "NaN",
          "\\N",
          "\\0",
          "None",
          "nil",
          "NA",
          "undefined",
          "\"\"",
          "''",
          "-",
          "true",
          "1",
          "01",
          "1.0",
          "1e0",
          "-0",
          "2020-01-01",
          "YQ==",
          "\u0001",
          "\u001a",
          "\u007f",
          "\u0085",
          "\u00e9",
          "e\u0301",
          "e",
          "\u00df",
          "ss",
          "\u0131",
          "\ufb01",
          "fi",
          "\ufeffa",
          "\ufffd",
          "\uffff",
          "\u2028",
          "\ud83d\ude00",
          "\ud83d\ude01");

  /** Latin-1, a cut character, a lone surrogate, a long NUL, and what lies beyond Unicode. */
  private static final List<String> NOT_UTF8 =
      List.of("61e9", "61e8", "61c3", "80", "fffe", "eda080", "c080", "f4908080");

  /** Both kinds, none with a NUL or a slash. */
  static final List<byte[]> TEXTS =
      Stream.concat(
              WORDS.stream().map(word -> word.getBytes(UTF_8)),
              NOT_UTF8.stream().map(HexFormat.of()::parseHex))
          .toList();

  /** What file systems, formats and languages reserve, patterns, and names with equal hashes. */
  private static final List<String> RESERVED =
      List.of(
          "..",
          "...",
          ".a",
          "CON",
          "con",
          "NUL",
          "nul.txt",
          "PRN",
          "AUX",
          "COM1",
          "LPT1",
          "a:b",
          "C:",
          "a::$DATA",
          "LONGNA~1",
          "a~",
          "a.tmp",
          "a.lock",
          "a.json",
          "a.b",
          "a_b",
          "a-b",
          "a%",
          "a_",
          "a*",
          "a?",
          "a#b",
          "a|b",
          "a=b",
          "a&b",
          "[a]",
          "ab",
          "a%2Fb",
          "%2E",
          ".zattrs",
          ".zarray",
          ".zgroup",
          "zarr.json",
          "attributes.json",
          ".DS_Store",
          "_$folder$",
          "_id",
          "$ref",
          "__proto__",
          "__a__",
          "_FillValue",
          "CLASS",
          "NAME",
          "DIMENSION_LIST",
          "type",
          "shape",
          "head",
          "0",
          "0.0",
          "-1",
          "--",
          "Aa",
          "BB",
          "plumless",
          "buckeroo");

  private SpecialNames() {}

  /** Returns those that are well-formed text. */
  public static List<String> words() {
    return Stream.concat(WORDS.stream(), RESERVED.stream()).toList();
  }

  private static List<Name> names() {
    Set<Name> names = new LinkedHashSet<>();
    TEXTS.forEach(text -> names.add(Name.of(text)));
    RESERVED.forEach(word -> names.add(Name.of(word)));
    IntStream.range(1, 256)
        .filter(code -> code != '/')
        .forEach(code -> names.add(Name.of(new byte[] {'x', (byte) code})));
    return new ArrayList<>(names);
  }

  static void entries(Specimen top) {
    List<Name> names = names();
    Specimen rest = top;
    // Three times, each one place on, so that a revision does everything to every name.
    for (int turn = 0; turn < 3; turn++) {
      Specimen group = rest.group(rest.next());
      rest = rest.group(rest.next());
      for (int i = 0; i < names.size(); i++) {
        Name name = names.get(i);
        Elements value = Specimens.ramp(i, 1);
        group.attribute(name, Shape.SCALAR, value);
        if (turn == 0) {
          group.dataset(name, Holding.compact(value));
        } else if (turn == 1 || !top.can(NAMED_TYPES)) {
          group.group(name).attribute(value);
        } else {
          group.namedType(name, Datatypes.string(i + 1));
        }
      }
      Collections.rotate(names, 1);
    }
    Specimen links = rest.group(rest.next());
    names.forEach(name -> links.link(name, new Link.UserDefined(65, name.bytes())));
    for (String name : List.of(".", "/", "a/b", "a/", "/a", "a//b", "a/../b", "a", "b")) {
      top.attribute(Name.of(name), Shape.SCALAR, Specimens.ramp(name.hashCode(), 1));
    }
  }

  static void inner(Specimen top) {
    List<String> words = new ArrayList<>(words());
    words.addAll(List.of(".", "/", "a/", "//a", "a//b", "./a", "a/./b", "a/../b", "file:///a"));
    Specimen links = top.group(top.next());
    List<Name> targets = new ArrayList<>(Lists.transform(words, Name::of));
    NOT_UTF8.forEach(hex -> targets.add(Name.of(HexFormat.of().parseHex(hex))));
    for (Name target : targets) {
      links.link(new Link.Soft(target));
      links.link(new Link.External(target, target));
    }
    Specimen types = top.group(top.next());
    CompoundType compound = CompoundType.of("first", INT8);
    for (String word : words) {
      compound = compound.with(word, INT8);
      types.attribute(Specimens.noise(new OpaqueType(1, word), 1));
    }
    for (Datatype type :
        List.of(
            compound,
            EnumType.of(INT16, words.toArray(String[]::new)),
            new OpaqueType(1, " A\u00b5 e\u0301\ud83d\ude00. "))) {
      types.everywhere(Specimens.noise(type, 2));
      types.namedType(type);
    }
  }
}
