package io.github.jvol.hardening;

import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Digest;
import io.github.jvol.Entry;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Transaction;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StorageException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.space.Selection;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Restores, tags and notes on the connectors that store records, at their edges. */
class KeptVersionsTest {
  private static final CommitNote NOTE = CommitNote.of("why").with("batch", "7");

  @TempDir Path folder;

  private Location locate(String connector) {
    return FrozenFilesTest.locate(Path.of(connector + "-1.zip"), folder).with("sync", "false");
  }

  private static void change(Group root, Random random) {
    String name = "d" + random.nextInt(5);
    if (!root.contains(name)) {
      DatasetSpec spec = DatasetSpec.of(INT32, 20).unlimited(0).chunks(8).fill(-1);
      Dataset made = root.createDataset(name, random.nextBoolean() ? spec : spec.deflate(1));
      root.attributes().put("to", made.reference());
      return;
    }
    Dataset data = root.dataset(name);
    switch (random.nextInt(6)) {
      case 0 -> root.delete(name);
      case 1 -> data.resize(1 + random.nextInt(30));
      case 2 -> data.attributes().put("a" + random.nextInt(2), new int[random.nextInt(400)]);
      case 3 -> data.append(random.ints(1 + random.nextInt(3)).toArray());
      default ->
          data.write(
              Selection.index(random.nextLong(data.shape().dim(0))), random.ints(1).toArray());
    }
  }

  /** Returns the content with its tokens. */
  private static List<Object> content(Group root) {
    return List.of(Digest.of(root), root.entries().stream().map(Entry::link).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"daos-sim", "folder"})
  void randomRestoresMatchWhatWasCommitted(String connector) {
    long seed = Long.getLong("jvol.seed", 1);
    Random random = new Random(seed);
    try (JvolFile file = Jvol.create(locate(connector))) {
      List<List<Object>> contents = new ArrayList<>(List.of(content(file.root())));
      int oldest = 0;
      for (int step = 0; step < Integer.getInteger("jvol.steps", 50); step++) {
        if (random.nextInt(3) == 0) {
          int old = random.nextInt(oldest, contents.size());
          file.restore(old);
          assertEquals(contents.get(old), content(file.root()), "seed " + seed + ", step " + step);
        } else {
          file.update(root -> IntStream.range(0, 5).forEach(i -> change(root, random)));
        }
        contents.add(content(file.root()));
        if (random.nextInt(12) == 0) {
          oldest = (int) file.prune(1 + random.nextInt(8));
        }
      }
      for (int epoch = oldest; epoch < contents.size(); epoch++) {
        assertEquals(contents.get(epoch), content(file.at(epoch).root()), "seed " + seed);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"daos-sim", "folder"})
  void aRestoreStoresWhatDiffers(String connector) {
    int[] values = new Random(1).ints(1 << 18).toArray();
    try (JvolFile file = Jvol.create(locate(connector))) {
      file.update(
          root ->
              root.createDataset("d", DatasetSpec.of(INT32, 1 << 18).chunks(2048)).write(values));
      file.update(root -> root.dataset("d").write(Selection.index(99_999), new int[] {0}));
      long before = file.space().orElseThrow().total();
      file.restore(1);
      assertArrayEquals(values, file.root().dataset("d").readInts());
      long cost = file.space().orElseThrow().total() - before;
      assertTrue(cost > 0 && cost < 24_000, cost + " bytes");
    }
  }

  private static List<Object> state(JvolFile file) {
    long newest = file.refresh();
    return List.of(newest, Digest.of(file.root()), file.note(newest), file.properties());
  }

  /** Tells whether a restore succeeds beside faults, and checks that it was all or nothing. */
  private boolean restores(JvolFile sound, long epoch, int sane, int faults) {
    List<Object> before = state(sound);
    long next = sound.epoch().number() + 1;
    Location faulty =
        locate("daos-sim").with("fail-after", "" + sane).with("fail-count", "" + faults);
    try (JvolFile file = Jvol.edit(faulty)) {
      file.restore(epoch, NOTE);
    } catch (StorageException e) {
      assertEquals(before, state(sound), "after " + sane);
      return false;
    }
    assertEquals(List.of(next, sound.at(epoch).digest(), NOTE, NOTE.properties()), state(sound));
    return true;
  }

  @Test
  void aRestoreWithANoteIsAtomicWhereverATargetFails() throws IOException {
    FrozenFilesTest.unpack(Path.of("src/test/frozen/daos-sim-1.zip"), folder);
    List<Logger> logs =
        Stream.of("", ".daos", ".daos.sim")
            .map(name -> Logger.getLogger("io.github.jvol" + name))
            .toList();
    logs.forEach(log -> log.setLevel(Level.OFF));
    try (JvolFile sound = Jvol.edit(locate("daos-sim"))) {
      // The first sweep includes the move to version 2 of the layout.
      int needed = 0;
      while (!restores(sound, 3, needed, 1_000_000)) {
        needed++;
      }
      assertTrue(needed > 10, needed + " operations");
      for (int sane = 0; sane < needed; sane++) {
        restores(sound, Digest.of(sound.root()).equals(sound.at(3).digest()) ? 4 : 3, sane, 1);
      }
    } finally {
      logs.forEach(log -> log.setLevel(null));
    }
  }

  /** Tells what the released jvol makes of the file. */
  private String release(String connector) throws Exception {
    String home = System.getenv("JVOL_RELEASE");
    assertNotNull(home, "JVOL_RELEASE is not set; source .ci/install-tools");
    Path tests = Path.of(getClass().getProtectionDomain().getCodeSource().getLocation().toURI());
    List<String> line =
        List.of(
            System.getProperty("java.home") + "/bin/java",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            home + "/lib/*" + File.pathSeparator + tests,
            ReleasedReader.class.getName(),
            connector,
            folder.toString());
    Process process = new ProcessBuilder(line).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return process.waitFor() + " " + output;
  }

  @Tag("interop")
  @ParameterizedTest
  @CsvSource({"daos-sim, tag", "daos-sim, note", "folder, tag", "folder, note"})
  void theReleaseReadsItsFileUntilItGetsATagOrANote(String connector, String first)
      throws Exception {
    FrozenFilesTest.unpack(Path.of("src/test/frozen", connector + "-1.zip"), folder);
    try (JvolFile file = Jvol.edit(locate(connector).with("wait", "1s").with("retain-for", "0"))) {
      for (int i = 0; i < 5; i++) {
        file.update(root -> root.dataset("g/rows").append(new int[] {7, 7, 7}));
      }
      SmallChangesTest.LOG.subList(0, 2).forEach(file::update);
      assertEquals("0 " + Digest.of(file.root()).toJson(), release(connector));
      file.restore(2);
      file.prune(11);
      assertThrows(NotFoundException.class, () -> file.tag("late", 99));
      try (Transaction discarded = file.begin()) {
        discarded.describe(NOTE);
        discarded.abort();
      }
      assertEquals("0 " + Digest.of(file.root()).toJson(), release(connector));
      if (first.equals("tag")) {
        file.tag("v1", 3);
      } else {
        file.update(NOTE, root -> {});
      }
      String refusal = release(connector);
      assertTrue(refusal.matches("0 .*has version 2 of the .*reads version 1"), refusal);
      assertEquals(file.at(2).digest(), Digest.of(file.root()));
    }
  }
}
