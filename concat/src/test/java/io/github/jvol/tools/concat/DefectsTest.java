package io.github.jvol.tools.concat;

import static io.github.jvol.tools.concat.Events.array;
import static io.github.jvol.tools.concat.Events.assertRefused;
import static io.github.jvol.tools.concat.Events.column;
import static io.github.jvol.tools.concat.Events.concat;
import static io.github.jvol.tools.concat.Events.digest;
import static io.github.jvol.tools.concat.Events.events;
import static io.github.jvol.tools.concat.Events.file;
import static io.github.jvol.tools.concat.Events.info;
import static io.github.jvol.tools.concat.Events.join;
import static io.github.jvol.tools.concat.Events.longs;
import static io.github.jvol.tools.concat.Events.read;
import static io.github.jvol.tools.concat.Events.storage;
import static io.github.jvol.tools.concat.Events.texts;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.INT64;
import static io.github.jvol.type.Datatypes.INT8;
import static io.github.jvol.type.Datatypes.STRING;
import static io.github.jvol.type.Datatypes.UINT16;
import static io.github.jvol.type.Datatypes.UINT32;
import static io.github.jvol.type.Datatypes.UINT64;
import static io.github.jvol.type.Datatypes.UINT8;
import static io.github.jvol.type.Datatypes.string;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Location;
import io.github.jvol.model.Layout;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Endian;
import io.github.jvol.type.IntegerType;
import io.github.jvol.type.StringType;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * The inputs on which ph5concat crashes or silently writes wrong values, in docs/concat.md's order.
 */
class DefectsTest {
  private final Location good = file(events(array(1, 3), 1, 3, 3));

  @Test
  void aKeyValueThatSpillLacksIsRefused() {
    Location bad = file(events(array(1, 3), 1, 5));
    assertRefused(concat(good, bad).key("evt"), bad, "/hits/evt", "value 5 in row 1");
  }

  @Test
  void aKeyValueThatSpillRepeatsIsRefused() {
    Location bad = file(events(array(1, 3, 3), 1));
    assertRefused(concat(good, bad).key("evt"), bad, "/spill/evt", "value 3 is repeated");
  }

  @Test
  void keysOfAnyIntegerWidthWork() {
    for (IntegerType type : List.of(INT8, UINT16, INT64, UINT64, INT64.withOrder(Endian.BIG))) {
      // The two differ only in their highest byte.
      long low = type.signed() ? -3 : 3;
      long high = low + (1L << (8 * type.size() - 2));
      Location input =
          file(
              root -> {
                column(root, "spill/evt", type, high, low);
                column(root, "hits/evt", type, high, low, low);
              });
      Location output = join(concat(input, input).key("evt"));
      assertEquals(type, info(output, "hits/evt").type());
      assertArrayEquals(array(high, low, low, high, low, low), longs(output, "hits/evt"));
      assertArrayEquals(array(0, 1, 1, 2, 3, 3), longs(output, "hits/evt.seq"));
    }
  }

  @Test
  void anEmptyGroupBeforeSpillLeavesTheKeysRight() {
    Location input =
        file(
            root -> {
              column(root, "empty/evt", UINT32);
              column(root, "spill/evt", UINT32, 4, 6, 8);
              column(root, "tracks/evt", UINT32, 6, 8, 8);
            });
    Location output = join(concat(input, input).key("evt"));
    assertArrayEquals(array(1, 2, 2, 4, 5, 5), longs(output, "tracks/evt.seq"));
    assertEquals(Layout.COMPACT, info(output, "empty/evt.seq").layout());
  }

  @Test
  void aGroupWithoutTheIdentifierGetsNoKey() {
    Location input =
        file(events(array(1), 1).andThen(root -> column(root, "meta/gain", INT32, 7, 8)));
    Location output = join(concat(input, input).key("evt"));
    assertEquals(List.of("gain"), read(output, root -> root.group("meta").names()));
    assertArrayEquals(array(7, 8, 7, 8), longs(output, "meta/gain"));
    assertArrayEquals(array(0, 1), longs(output, "hits/evt.seq"));
  }

  @Test
  void utf8StringsWork() {
    String[] texts = {"muon", "", "électron ν", "π".repeat(40)};
    Location first = file(root -> texts(root, "g/label", STRING, texts[0], texts[1], texts[2]));
    Location output = join(concat(first, file(root -> texts(root, "g/label", STRING, texts[3]))));
    assertArrayEquals(texts, read(output, root -> root.dataset("g/label").readStrings()));
    assertEquals(
        new StringType.Fixed(128, StringType.Padding.NULL_TERMINATED, StringType.Encoding.UTF8),
        info(output, "g/label").type());
  }

  @Test
  void wideStringsAndEveryRankWork() {
    Location input =
        file(
            root -> {
              root.createDataset("g/pair", DatasetSpec.of(string(2), 2, 2))
                  .write(new String[] {"a", "bb", "c", "d"});
              root.createDataset("g/flat", new int[] {1, 2});
              root.createDataset("g/cube", DatasetSpec.of(INT16, 2, 1, 2)).write(array(1, 2, 3, 4));
              root.createDataset("g/scalar", DatasetSpec.of(INT32)).write(array(9));
              root.createDataset("g/null", DatasetSpec.of(INT32, Shape.NULL));
            });
    Location output = join(concat(input, input));
    assertArrayEquals(
        new String[] {"a", "bb", "c", "d", "a", "bb", "c", "d"},
        read(output, root -> root.dataset("g/pair").readStrings()));
    assertArrayEquals(array(4), info(output, "g/flat").shape().dims());
    assertArrayEquals(array(1, 2, 1, 2), longs(output, "g/flat"));
    assertArrayEquals(array(4, 1, 2), info(output, "g/cube").shape().dims());
    assertArrayEquals(array(1, 2, 3, 4, 1, 2, 3, 4), longs(output, "g/cube"));
    assertArrayEquals(array(9, 9), longs(output, "g/scalar"));
    assertEquals(Shape.NULL, info(output, "g/null").shape());
    concat(input).append(true).run(output);
    assertEquals(digest(join(concat(input, input, input))), digest(output));
  }

  @Test
  void nestedGroupsWork() {
    Location input =
        file(
            events(array(1, 3), 3)
                .andThen(
                    root -> {
                      column(root, "hits/near/far/evt", UINT32, 1, 3);
                      column(root, "top", INT8, 5);
                      root.createGroup("hits/nothing");
                    }));
    Location output = join(concat(input, input).key("evt"));
    assertArrayEquals(array(0, 1, 2, 3), longs(output, "hits/near/far/evt.seq"));
    assertArrayEquals(array(5, 5), longs(output, "top"));
    assertEquals(List.of(), read(output, root -> root.group("hits/nothing").names()));
  }

  @Test
  void rowCountsThatDifferWithinAGroupAreRefused() {
    Consumer<Group> events = events(array(1), 1, 1);
    Location bad = file(events.andThen(root -> column(root, "hits/a", INT8, 1, 2, 3)));
    assertRefused(concat(bad), bad + ": /hits/a: it has 3 rows, but /hits/energy has 2");
  }

  @Test
  void aWiderIntegerInALaterFileWidensTheType() {
    Location narrow = file(root -> column(root, "g/n", UINT8, 200));
    Location output = join(concat(narrow, file(root -> column(root, "g/n", INT32, -70_000))));
    assertEquals(INT32, info(output, "g/n").type());
    assertArrayEquals(array(200, -70_000), longs(output, "g/n"));
  }

  @Test
  void rowsCanBeAppendedToAGroupThatWasEmpty() {
    Location empty = file(events(array(1, 2)));
    Location output = join(concat(empty).key("evt"));
    concat(good).key("evt").append(true).run(output);
    assertArrayEquals(array(2, 3, 3), longs(output, "hits/evt.seq"));
    assertArrayEquals(array(10, 30, 30), longs(output, "hits/energy"));
    assertEquals(storage(join(concat(empty, good).key("evt"))), storage(output));
  }

  @Test
  void anAppendThatNamesNoKeyContinuesTheOutputs() {
    Location output = join(concat(good).key("evt"));
    concat(good).append(true).run(output);
    assertArrayEquals(array(0, 1, 1, 2, 3, 3), longs(output, "hits/evt.seq"));
  }

  /** The thirteenth is a matter of flags; see ConcatCommandsTest. */
  @Test
  void aWideDatasetCanBeAppendedTo() {
    long[] values = LongStream.range(0, 100 * 1025).toArray();
    Location input =
        file(root -> root.createDataset("g/wide", DatasetSpec.of(INT32, 100, 1025)).write(values));
    Location output = join(concat(input));
    concat(input, input).append(true).run(output);
    assertArrayEquals(
        LongStream.range(0, 3L * values.length).map(i -> i % values.length).toArray(),
        longs(output, "g/wide"));
  }
}
