package io.github.jvol.tools.concat;

import static io.github.jvol.tools.concat.Events.array;
import static io.github.jvol.tools.concat.Events.assertInvalid;
import static io.github.jvol.tools.concat.Events.assertRefused;
import static io.github.jvol.tools.concat.Events.column;
import static io.github.jvol.tools.concat.Events.concat;
import static io.github.jvol.tools.concat.Events.digest;
import static io.github.jvol.tools.concat.Events.events;
import static io.github.jvol.tools.concat.Events.file;
import static io.github.jvol.tools.concat.Events.fresh;
import static io.github.jvol.tools.concat.Events.info;
import static io.github.jvol.tools.concat.Events.join;
import static io.github.jvol.tools.concat.Events.longs;
import static io.github.jvol.tools.concat.Events.read;
import static io.github.jvol.tools.concat.Events.storage;
import static io.github.jvol.tools.concat.Events.texts;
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
import static io.github.jvol.type.Datatypes.string;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Digest;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.Progress;
import io.github.jvol.collective.ThreadRanks;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.model.Layout;
import io.github.jvol.space.Shape;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Endian;
import io.github.jvol.type.SequenceType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConcatTest {
  @TempDir Path folder;

  private static Location oneColumn(Datatype type, long... values) {
    return file(root -> column(root, "g/x", type, values));
  }

  @Test
  void storageFollowsTheRules() {
    Location input =
        file(
            root -> {
              column(root, "spill/evt", UINT32, 1);
              column(root, "none/evt", UINT32);
              root.createDataset("spill/three", DatasetSpec.of(INT16.withOrder(Endian.BIG), 1, 3));
              root.createDataset("big/wide", DatasetSpec.of(INT8, 1024, 1025));
            });
    FilterSpec deflate = FilterSpec.of(1, "deflate", 6);
    Location output = join(concat(input).key("evt"));
    assertEquals(
        DatasetInfo.chunked(
            INT16.withOrder(Endian.BIG),
            Shape.of(array(1, 3), array(Shape.UNLIMITED, 3)),
            Shape.of(262_144, 3),
            deflate),
        info(output, "spill/three"));
    assertEquals(Shape.of(128, 1025), info(output, "big/wide").chunk());
    assertEquals(Layout.COMPACT, info(output, "none/evt").layout());

    output = join(concat(input).key("evt").contiguousBelow(1 << 20).deflate(0));
    assertEquals(Layout.CONTIGUOUS, info(output, "spill/evt").layout());
    assertEquals(Layout.CHUNKED, info(output, "spill/evt.seq").layout());
    assertEquals(Layout.CHUNKED, info(output, "big/wide").layout());
    assertEquals(List.of(), info(output, "big/wide").filters());

    output = join(concat(input).key("evt").contiguous());
    assertEquals(DatasetInfo.contiguous(INT64, Shape.of(1, 1)), info(output, "spill/evt.seq"));
    assertEquals(Layout.COMPACT, info(output, "none/evt.seq").layout());
  }

  @Test
  void chunksAreCapped() {
    StorageRules storage = new StorageRules(6, 0);
    assertEquals(Shape.of(8192, 1024), storage.of(FLOAT64, Shape.of(7, 1024)).chunk());
    assertEquals(Shape.of(262_144, 32), storage.of(FLOAT64, Shape.of(7, 32)).chunk());
    assertEquals(Shape.of(1, 2500, 5000), storage.of(FLOAT32, Shape.of(7, 5000, 5000)).chunk());
  }

  @Test
  void typesWidenWithoutChangingAValue() {
    Datatype big = INT16.withOrder(Endian.BIG);
    assertJoins(big, big, array(-300), INT8, array(-5));
    assertJoins(INT32.withOrder(Endian.BIG), big, array(-300), UINT16, array(65_535));
    assertJoins(INT64, UINT32, array(4_000_000_000L), INT8, array(-1));
    assertJoins(INT64, UINT64, array(7), INT8, array(-1));
    assertJoins(UINT64, UINT64, array(7), INT8, array(1));
    assertJoins(FLOAT64, FLOAT32, array(3), INT32, array(16_777_217));
    assertJoins(FLOAT32, UINT8, array(3), FLOAT16, array(2048));
    assertJoins(INT8, INT8, array(1), FLOAT64, array());

    Location huge =
        file(
            root ->
                root.createDataset("g/x", DatasetSpec.of(UINT64, 1, 1))
                    .write(Memory.of(array(-1)).unsigned()));
    assertEquals(UINT64, info(join(concat(oneColumn(INT8, 1), huge)), "g/x").type());
    Location negative = oneColumn(INT8, -4);
    assertRefused(concat(negative, huge), negative, huge, "/g/x", "-4", "18446744073709551615");
    assertRefused(
        concat(oneColumn(FLOAT64, 1), oneColumn(INT64, (1L << 53) + 1)), "9007199254740993");
  }

  private static void assertJoins(
      Datatype expected, Datatype a, long[] first, Datatype b, long[] second) {
    Location output = join(concat(oneColumn(a, first), oneColumn(b, second)));
    assertEquals(expected, info(output, "g/x").type());
    assertArrayEquals(
        LongStream.concat(LongStream.of(first), LongStream.of(second)).toArray(),
        longs(output, "g/x"));
  }

  record Hit(long id, String name, List<Integer> samples) {}

  @Test
  void compoundsPairOffByName() {
    Datatype samples = new SequenceType(INT32);
    List<Location> inputs = new ArrayList<>();
    inputs.add(
        hit(
            CompoundType.of("id", INT8).with("name", string(2)).with("samples", samples),
            new Hit(7, "ab", List.of(1, 2))));
    inputs.add(
        hit(
            CompoundType.of("samples", samples).with("name", string(5)).with("id", INT32),
            new Hit(70_000, "cdefg", List.of(3))));
    List<Hit> hits = read(join(Concat.of(inputs)), root -> root.dataset("g/hit").read(Hit.class));
    assertEquals(
        List.of(new Hit(7, "ab", List.of(1, 2)), new Hit(70_000, "cdefg", List.of(3))), hits);
  }

  private static Location hit(Datatype type, Hit hit) {
    return file(
        root -> root.createDataset("g/hit", DatasetSpec.of(type, 1, 1)).write(List.of(hit)));
  }

  @Test
  void noStringIsCutUnlessThatIsAskedFor() {
    Map<String, Integer> sizes =
        Map.of(
            "x".repeat(63), 64, "x".repeat(64), 128, "a\0b", 64, "x".repeat(5000), STRING.size());
    sizes.forEach(
        (text, size) -> {
          Location input = file(root -> texts(root, "g/s", string(text.length()), text, ""));
          Location output = join(concat(input).contiguous());
          assertEquals(size, info(output, "g/s").type().size());
          assertArrayEquals(
              new String[] {text, ""}, read(output, root -> root.dataset("g/s").readStrings()));
        });
    Location output = fresh();
    Location input = file(root -> texts(root, "g/s", STRING, "x".repeat(70)));
    assertTrue(
        concat(input)
            .contiguous()
            .cutStrings(true)
            .run(output)
            .warnings()
            .get(0)
            .contains("70 bytes"));
    assertEquals("x".repeat(64), read(output, root -> root.dataset("g/s").readString()));
  }

  @Test
  void mismatchesAreReportedTogether() {
    Location first = file(events(array(1), 1).andThen(root -> column(root, "meta/gain", INT8, 1)));
    Location second =
        file(
            root -> {
              column(root, "spill/evt", UINT32, 1);
              root.createDataset("hits/evt", DatasetSpec.of(UINT32, 1, 2));
              texts(root, "hits/energy", STRING, "high");
              column(root, "more/x", INT8, 1);
            });
    Location absent = fresh();
    InvalidException refusal =
        assertRefused(
            concat(first, second, absent),
            second + ": /hits/evt: its shape is [1, 2], but [1, 1]",
            second + ": /hits/energy: its type is utf8, but float32",
            second + ": /meta: it is missing",
            second + ": /more: this group is not in",
            absent);
    assertEquals(5, refusal.getSuppressed().length);
    List<Location> many = new ArrayList<>(Collections.nCopies(30, file(events(array(1), 1))));
    many.add(0, first);
    assertEquals(20, assertRefused(Concat.of(many), "likewise in 10 more").getSuppressed().length);
  }

  @Test
  void keysNeedTheirIndexAndAFreeName() {
    Location input = file(events(array(1), 1));
    assertRefused(concat(input).key("event"), "/spill/event");
    assertRefused(
        concat(join(concat(input).key("evt"))).key("evt"), "/hits/evt.seq: the input already has");
  }

  @Test
  void warningsNameWhatMaySurprise() {
    Location input =
        file(events(array(1, 2), 2, 1).andThen(root -> root.createSoftLink("hits/e", "energy")));
    Location output = fresh();
    List<String> warnings = concat(input).key("evt").run(output).warnings();
    assertEquals(2, warnings.size());
    assertTrue(warnings.get(0).contains("/hits/e: it is left out"), warnings::toString);
    assertTrue(warnings.get(1).contains("its key decreases"), warnings::toString);
    assertArrayEquals(array(1, 0), longs(output, "hits/evt.seq"));
  }

  @Test
  void attributesAreTheFirstFilesOrNone() {
    Function<String, Location> input =
        text ->
            file(
                events(array(1), 1)
                    .andThen(
                        root -> {
                          Stream.of("/", "hits", "hits/energy")
                              .forEach(path -> root.get(path).attributes().put("from", text));
                          root.attributes().put("scale", root.dataset("hits/evt").reference());
                        }));
    Concat concat = concat(input.apply("first"), input.apply("second"));
    Location without = join(concat);
    Location with = join(concat.attributes(true));
    for (String path : List.of("/", "hits", "hits/energy")) {
      assertEquals(List.of(), read(without, root -> root.get(path).attributes().names()));
      assertEquals(List.of("from"), read(with, root -> root.get(path).attributes().names()));
      assertEquals(
          "first", read(with, root -> root.get(path).attributes().get("from").readString()));
    }
  }

  @Test
  void anAppendIsAnEpochAndWidensWhatIsThere() {
    Location output = Location.of(folder.resolve("out.h5"));
    Location small =
        file(
            root -> {
              column(root, "g/x", INT8, -1);
              texts(root, "g/s", STRING, "a");
              root.dataset("g/x").attributes().put("units", "m");
            });
    Location large =
        file(
            root -> {
              column(root, "g/x", INT32, 70_000);
              texts(root, "g/s", STRING, "b".repeat(99));
            });
    concat(small).deflate(1).attributes(true).run(output);
    assertEquals(2, concat(large).append(true).run(output).epoch());
    Location single = Location.of(folder.resolve("single.h5"));
    concat(small, large).deflate(1).run(single);
    assertEquals(storage(single), storage(output));
    assertEquals(
        digest(join(concat(small, large).deflate(0).contiguous().attributes(true))),
        digest(output));
    try (JvolFile file = Jvol.open(output)) {
      assertArrayEquals(array(-1), file.at(1).root().dataset("g/x").readLongs());
    }
  }

  @Test
  void anAppendThatCannotBeDoneChangesNothing() {
    Location input = file(events(array(1), 1));
    Location contiguous = join(concat(input).contiguous());
    assertInvalid(() -> concat(input).append(true).run(contiguous), "/hits/evt: it is contiguous");
    Location output = join(concat(input));
    Digest before = digest(output);
    assertInvalid(() -> concat(input).key("evt").append(true).run(output), "no key to continue");
    Location other =
        file(
            root -> {
              column(root, "hits/evt", UINT32, 1);
              column(root, "spill/evt", INT8, 1);
              column(root, "spill/pot", INT8, 1);
            });
    assertInvalid(
        () -> concat(other).append(true).run(output),
        "/hits/energy: the inputs lack it",
        "/spill/pot: the inputs have");
    assertEquals(before, digest(output));
  }

  @Test
  void aRunThatStopsHalfwayLeavesNothing() throws IOException {
    Location input = file(events(array(1), 1));
    Location output = Location.of(folder.resolve("out.h5"));
    Progress stop =
        (done, total) -> {
          if (done > 0) {
            throw new InvalidException("stop");
          }
        };
    assertInvalid(() -> concat(input).buffer(1).progress(stop).run(output), "stop");
    try (Stream<Path> left = Files.list(folder)) {
      assertEquals(List.of(), left.toList());
    }
    concat(input).run(output);
    Digest before = digest(output);
    assertInvalid(() -> concat(input).buffer(1).append(true).progress(stop).run(output), "stop");
    assertEquals(before, digest(output));
  }

  @Test
  void anOutputThatIsAnInputIsRefusedUnderAnyName() throws IOException {
    Path path = folder.resolve("out.h5");
    concat(file(events(array(1), 1))).run(Location.of(path));
    Location daos = Location.parse("daos-sim:out?pool=" + folder.resolve("pool"));
    concat(Location.of(path)).run(daos);
    Map.of(
            Location.of(Files.createLink(folder.resolve("hard.h5"), path)), Location.of(path),
            Location.parse("native:" + folder + "/./out.h5?cache=1MiB"), Location.of(path),
            Location.parse("daos-sim:out?pool=" + folder + "/./pool"), daos)
        .forEach(
            (input, output) ->
                assertInvalid(() -> concat(input).append(true).run(output), "is also an input"));
  }

  /** Rows that straddle files and chunks, against arrays that are joined in the plainest way. */
  @Test
  void theContentDependsOnNeitherRanksNorBufferNorConnector() {
    var random = new Random(8);
    List<Location> inputs = new ArrayList<>();
    List<long[]> energies = new ArrayList<>();
    List<long[]> keys = new ArrayList<>();
    long events = 0;
    for (int size : new int[] {200_000, 0, 3, 340_000, 1000}) {
      int count = size == 3 ? 1 : 500;
      long[] spill = random.longs(0, 1 << 20).distinct().limit(count).toArray();
      int[] rows = random.ints(size, 0, count).sorted().toArray();
      long[] hits = IntStream.of(rows).mapToLong(row -> spill[row]).toArray();
      long first = events;
      keys.add(IntStream.of(rows).mapToLong(row -> first + row).toArray());
      energies.add(LongStream.of(hits).map(evt -> 10 * evt).toArray());
      events += count;
      inputs.add(
          file(
              events(spill, hits)
                  .andThen(
                      root -> {
                        column(
                            root, "meta/n", size == 1000 ? INT32 : INT8, size == 1000 ? 70_000 : 1);
                        texts(root, "meta/s", STRING, "x".repeat(size / 100));
                      })));
    }
    List<String> outputs =
        List.of(
            folder + "/1.h5",
            folder + "/2.h5",
            "memory:ranks",
            "daos-sim:4?pool=" + folder + "/pool",
            folder + "/5.h5");
    int[] counts = {1, 2, 7, 3, 2};
    Location expected = join(Concat.of(inputs).key("evt").contiguous());
    assertArrayEquals(
        keys.stream().flatMapToLong(LongStream::of).toArray(), longs(expected, "hits/evt.seq"));
    assertArrayEquals(
        energies.stream().flatMapToLong(LongStream::of).toArray(), longs(expected, "hits/energy"));
    for (int i = 0; i < counts.length; i++) {
      Location output = Location.parse(outputs.get(i));
      long buffer = (long) i << 20;
      boolean contiguous = i == 4;
      ThreadRanks.run(
          counts[i],
          ranks -> {
            if (contiguous) {
              Concat.of(inputs).key("evt").contiguous().buffer(buffer).run(output, ranks);
            } else {
              Concat.of(inputs.subList(0, 1)).key("evt").deflate(1).run(output, ranks);
              Concat.of(inputs.subList(1, 5)).append(true).buffer(buffer).run(output, ranks);
            }
          });
      assertEquals(digest(expected), digest(output), output::toString);
    }
  }

  @Test
  void aFailureOnOneRankFailsAll() {
    Location good = file(events(array(1), 1));
    Location bad = file(events(array(1), 2));
    Location output = fresh();
    ThreadRanks.run(
        3,
        ranks -> {
          assertInvalid(
              () -> concat(good, good, bad).key("evt").run(output, ranks), bad, "value 2");
          assertInvalid(
              () -> concat(good).deflate(ranks.rank()).run(output, ranks), "different calls");
          Concat stopping =
              concat(good, good)
                  .progress(
                      (done, total) -> {
                        if (ranks.rank() == 2 && total > 1) {
                          throw new InvalidException("stop");
                        }
                      });
          assertInvalid(() -> stopping.run(output, ranks), "stop");
        });
    assertThrows(NotFoundException.class, () -> Jvol.open(output));
  }
}
