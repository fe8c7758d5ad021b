package io.github.jvol.h5;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Snapshot;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.h5.testing.SimulatedMachine;
import io.github.jvol.h5.testing.VariedCommits;
import io.github.jvol.model.CommitNote;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * The journal's version 2: a file with a hint, and one with all other parts, whose writer died in a
 * commit's one sync.
 */
class FrozenJournalTest {
  private static final Path FROZEN = Path.of("src/test/frozen/journal-2.h5");
  private static final Path HINTED = Path.of("src/test/frozen/journal-2-hint.h5");
  private static final CommitNote NOTE = CommitNote.of("first").with("batch", "1");
  private static final int LAST = 12;

  private static void set(JvolFile file, int value) {
    file.update(
        "set " + value, root -> root.dataset("a").write(Selection.index(1), new int[] {value}));
  }

  @Test
  void itOpensWholeAndCanGoOn(@TempDir Path folder) throws IOException {
    try (JvolFile file = Jvol.edit(Files.copy(FROZEN, folder.resolve("f.h5")))) {
      assertEquals(LAST + 1, file.epochs().size());
      assertEquals(Map.of("start", 1L), file.tags());
      assertEquals(Map.of("batch", "1"), file.properties());
      assertEquals(100, file.retention());
      assertEquals(NOTE, file.note(1));
      assertEquals("set " + LAST, file.note(LAST).message());
      assertArrayEquals(new int[] {1, LAST, 3}, file.root().dataset("a").readInts());
      try (Snapshot old = file.at(2)) {
        assertEquals(List.of("b"), old.root().names());
      }

      file.restore(2);
      var later = file.root().get("b").reference();
      assertArrayEquals(new int[] {4}, file.root().dataset("b").readInts());
      file.restore("start");
      assertThrows(NotFoundException.class, () -> file.root().get(later));
      file.untag("start");
      file.prune(1);
      for (int i = 0; i < 20; i++) {
        String name = "reuses" + i;
        file.update(root -> root.createDataset(name, new int[3]));
      }
      assertArrayEquals(new int[] {1, 2, 3}, file.root().dataset("a").readInts());
      assertEquals(21, file.epochs().size());
    }
  }

  @Test
  void aHintLeadsTheNextWriterToTheHeapThatHasRoom(@TempDir Path folder) throws IOException {
    Path copy = Files.copy(HINTED, folder.resolve("f.h5"));
    assertTrue(Files.readString(copy, ISO_8859_1).contains("jvolhint"));
    try (JvolFile file = Jvol.edit(copy)) {
      file.update(root -> root.createDataset("later", new String[] {"three"}));
      assertArrayEquals(new String[] {"one", "two"}, file.root().dataset("words").readStrings());
      assertArrayEquals(new String[] {"three"}, file.root().dataset("later").readStrings());
      assertEquals(List.of("words"), file.at(1).root().names());
    }
    String bytes = Files.readString(copy, ISO_8859_1);
    assertEquals(bytes.indexOf("GCOL"), bytes.lastIndexOf("GCOL"), "no second collection");
  }

  @Test
  @EnabledIfSystemProperty(named = "jvol.freeze", matches = "journal-2-hint")
  void freezeHint() {
    try (JvolFile file = Jvol.create(HINTED)) {
      file.update(root -> root.createDataset("words", new String[] {"one", "two"}));
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "jvol.freeze", matches = "journal-2")
  void freeze() throws IOException {
    SimulatedMachine machine = new SimulatedMachine();
    try (JvolFile file =
        Jvol.create(VariedCommits.locationOf(() -> machine.open("f")).with(Options.RETAIN, 100L))) {
      file.update(NOTE, root -> root.createDataset("a", new int[] {1, 2, 3}));
      file.tag("start");
      file.update(
          root -> {
            root.delete("a");
            root.createDataset("b", new int[] {4});
          });
      file.restore("start");
      for (int value = 4; value < LAST; value++) {
        set(file, value);
      }
      long syncs = machine.syncs();
      List<byte[]> untilTheSync = new ArrayList<>();
      machine.observe(
          () -> {
            if (machine.syncs() == syncs) {
              untilTheSync.add(machine.get("f"));
            }
          });
      set(file, LAST);
      assertEquals(syncs + 1, machine.syncs());
      Files.createDirectories(FROZEN.getParent());
      Files.write(FROZEN, untilTheSync.get(untilTheSync.size() - 1), StandardOpenOption.CREATE_NEW);
    }
  }
}
