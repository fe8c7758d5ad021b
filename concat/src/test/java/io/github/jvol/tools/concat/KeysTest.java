package io.github.jvol.tools.concat;

import static io.github.jvol.tools.concat.Events.array;
import static io.github.jvol.tools.concat.Events.assertInvalid;
import static io.github.jvol.tools.concat.Events.column;
import static io.github.jvol.tools.concat.Events.concat;
import static io.github.jvol.tools.concat.Events.digest;
import static io.github.jvol.tools.concat.Events.events;
import static io.github.jvol.tools.concat.Events.file;
import static io.github.jvol.tools.concat.Events.info;
import static io.github.jvol.tools.concat.Events.join;
import static io.github.jvol.tools.concat.Events.longs;
import static io.github.jvol.tools.concat.Events.read;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.INT64;
import static io.github.jvol.type.Datatypes.INT8;
import static io.github.jvol.type.Datatypes.UINT16;
import static io.github.jvol.type.Datatypes.UINT32;
import static io.github.jvol.type.Datatypes.UINT8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Digest;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.space.Shape;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class KeysTest {
  private static final List<String> INDEX = List.of("/spill/run", "/spill/evt");

  private static Consumer<Group> runs(long[] hitRuns, long... hitEvents) {
    return root -> {
      column(root, "spill/run", UINT16, 1, 1, 2, 2);
      column(root, "spill/evt", INT64, 1, 2, 1, 2);
      column(root, "hits/run", UINT32, hitRuns);
      column(root, "hits/evt", UINT8, hitEvents);
      column(root, "meta/run", UINT8, 1);
    };
  }

  @Test
  void aKeyIsTheRowWithTheSameTuple() {
    Location file = file(runs(array(1, 2, 2, 2), 2, 1, 1, 2));
    assertEquals(
        List.of("/hits/evt.seq", "/hits/evt.seq_cnt", "/spill/evt.seq", "/spill/evt.seq_cnt"),
        AddKey.of(INDEX).form(AddKey.Form.BOTH).run(file));
    assertArrayEquals(array(1, 2, 2, 3), longs(file, "hits/evt.seq"));
    assertArrayEquals(array(1, 1, 2, 2, 3, 1), longs(file, "hits/evt.seq_cnt"));
    assertEquals(Shape.of(262_144, 1), info(file, "hits/evt.seq_cnt").chunk());
    assertThrows(AlreadyExistsException.class, () -> AddKey.of(INDEX).run(file));
    assertEquals(
        List.of("/spill/evt.seq"), AddKey.of(INDEX).replace(true).skip("hits"::equals).run(file));
  }

  @Test
  void theColumnsOfOneDatasetCanBeTheTuple() {
    Location file =
        file(
            root -> {
              root.createDataset("events/id", DatasetSpec.of(INT32, 2, 2)).write(array(1, 2, 2, 1));
              root.createDataset("hits/id", DatasetSpec.of(INT32, 3, 2))
                  .write(array(1, 2, 2, 1, 2, 1));
            });
    AddKey.of(List.of("events/id")).run(file);
    assertArrayEquals(array(0, 1, 1), longs(file, "hits/id.seq"));
  }

  @Test
  void unknownAndRepeatedTuplesAreRefused() {
    Location file = file(runs(array(1, 3), 2, 1));
    Digest before = digest(file);
    assertInvalid(() -> AddKey.of(INDEX).run(file), file, "/hits/evt", "(3, 1) in row 1");
    assertInvalid(
        () -> AddKey.of(List.of("/spill/evt")).run(file), "value 1 is repeated, in rows 0 and 2");
    assertInvalid(
        () -> AddKey.of(List.of("/spill/run", "/hits/evt")).run(file), "not in one group");
    assertEquals(before, digest(file));
  }

  @Test
  void anAppendContinuesCounts() {
    Location output = join(concat(file(events(array(1, 2), 2, 2))));
    AddKey.of(List.of("/spill/evt")).form(AddKey.Form.COUNTS).run(output);
    concat(file(events(array(1, 2), 1, 2, 2, 2))).append(true).run(output);
    assertArrayEquals(array(1, 2, 2, 1, 3, 3), longs(output, "hits/evt.seq_cnt"));
  }

  @Test
  void aKeyThatCannotBeContinuedIsDroppedAndMadeAgain() {
    Location output = join(concat(file(root -> column(root, "table/id", INT64, 5, 6))));
    AddKey key = AddKey.of(List.of("/table/id"));
    key.run(output);
    Concat more = concat(file(root -> column(root, "table/id", INT64, 9))).append(true);
    Events.assertInvalid(() -> more.run(output), "/table/id.seq", "--drop-keys");
    more.dropKeys(true).run(output);
    Events.assertInvalid(() -> more.key("id").run(output), "cannot go with -k");
    key.run(output);
    assertArrayEquals(array(0, 1, 2), longs(output, "table/id.seq"));
  }

  @Test
  void aMissingFirstInputDoesNotHideOtherProblems() {
    Location missing = Events.fresh();
    Location odd = file(root -> column(root, "spill/evt", INT64, 1));
    Events.assertRefused(
        concat(missing, file(events(array(1), 1)), odd).key("evt"), missing, odd, "/hits");
  }

  @Test
  void theCheckNamesEachKeysFirstFault() {
    Location file =
        file(
            root -> {
              column(root, "spill/evt.seq", INT64, 0, 1, 3);
              column(root, "a/evt.seq", INT64, 0, 2, 1);
              column(root, "b/evt.seq", INT64, 1L << 32);
              column(root, "c/evt.seq", INT64, -1);
              column(root, "d/evt.seq", INT64, 0);
              column(root, "d/evt", INT64, 7, 7);
              column(root, "e/evt.seq", INT64, 0, 2, 2);
            });
    assertEquals(
        List.of(
            "/spill/evt.seq: row 2 is 3, not 2",
            "/a/evt.seq: row 2 is 1, after 2",
            "/b/evt.seq: row 0 is 4294967296, but there are 3 events",
            "/c/evt.seq: row 0 is -1, but there are 3 events",
            "/d/evt.seq: it has 1 rows, but /d/evt has 2"),
        read(file, root -> KeyCheck.of(root, "/spill/evt.seq")).faults());
  }

  @Test
  void eachRankGetsExactlyTheRowsOfItsEvents() {
    long[] hits = new Random(3).longs(40, 2, 9).sorted().toArray();
    Location file =
        file(
            events(LongStream.range(0, 11).toArray(), hits)
                .andThen(root -> column(root, "none/evt", INT8)));
    AddKey.of(List.of("/spill/evt")).form(AddKey.Form.BOTH).run(file);
    try (JvolFile open = Jvol.open(file)) {
      Dataset evt = open.root().dataset("hits/evt");
      for (String key : List.of("/spill/evt.seq", "/spill/evt.seq_cnt")) {
        for (int ranks : new int[] {1, 3, 11, 14}) {
          long next = 0;
          for (int rank = 0; rank < ranks; rank++) {
            Partition mine = Partition.of(open.root(), key, rank, ranks);
            Rows events = new Rows(next, 11 / ranks + (rank < 11 % ranks ? 1 : 0));
            assertEquals(events, mine.events());
            assertEquals(events, mine.groups().get("/spill"));
            assertEquals(new Rows(0, 0), mine.groups().get("/none"));
            assertArrayEquals(
                LongStream.of(hits).filter(e -> e >= events.first() && e < events.end()).toArray(),
                evt.readLongs(mine.select(evt)));
            next = events.end();
          }
        }
      }
      assertInvalid(() -> Partition.of(open.root(), "/spill/evt.seq", 2, 2), "no rank 2");
    }
  }
}
