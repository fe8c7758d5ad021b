package io.github.jvol.h5.write;

import static io.github.jvol.h5.write.Description.assertSameLines;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Snapshot;
import io.github.jvol.h5.write.RandomSteps.Step;
import io.github.jvol.model.Epoch;
import io.github.jvol.spi.Options;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** jvol and h5py take turns to change one file, and the memory connector is the model. */
@Tag("interop")
class AlternatingWritersTest {
  private static final long SEED = Long.getLong("jvol.seed", 1);

  @TempDir Path folder;
  private Path path;
  private JvolFile model;
  private RandomSteps steps;
  private Random random;

  /** What each epoch held that jvol may still serve. */
  private final Map<Epoch, String> history = new HashMap<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jvol",
        "earliest",
        "latest",
        "small-k",
        "user-block",
        "offsets-4",
        "persistent",
        "paged",
        "shared-list",
        "shared-tree",
        "cache-image"
      })
  void fileFollowsTheModel(String kind) {
    path = folder.resolve("turns.h5");
    long seed = SEED * 1000 + kind.hashCode() % 1000;
    random = new Random(seed);
    steps = new RandomSteps(seed + 1, 120);
    try (Hdf5Library library = new Hdf5Library();
        JvolFile memory = Jvol.replace("memory:turns?retain=1", RandomSteps::start)) {
      model = memory;
      if (kind.equals("jvol")) {
        Jvol.create(TestFiles.at(path), RandomSteps::start).close();
      } else {
        library.create(path, kind, RandomSteps.START);
      }
      // A killed library leaves a version 3 superblock marked, and then nobody may write.
      boolean survivesKills = List.of("jvol", "earliest", "small-k", "user-block").contains(kind);
      for (int turn = 0; turn < (kind.equals("jvol") ? 40 : 12); turn++) {
        String context = "-Djvol.seed=" + SEED + ", turn " + turn;
        jvolsTurn(context);
        assertSameLines(expected(), library.run(path, "result = describe(path)"), context);
        librarysTurn(library, survivesKills);
        checkEpochs(context);
      }
      assertTrue(
          Hdf5Library.oldDumpReads(path, "--header") && Hdf5Library.newDumpReads(path, "--header"));
    } finally {
      Jvol.delete("memory:turns");
    }
  }

  private String expected() {
    return Description.of(model.root());
  }

  private Step take(Step step) {
    model.update(step.change());
    return step;
  }

  private void jvolsTurn(String context) {
    try (JvolFile file =
        Jvol.edit(TestFiles.at(path).with(Options.EXCLUSIVE, random.nextInt(4) == 0))) {
      if (random.nextInt(3) == 0) {
        takeDetour(file, context); // From the library's file, which is not yet prepared to grow.
      }
      for (int commits = 1 + random.nextInt(4); commits > 0; commits--) {
        file.update(
            root -> {
              for (int count = 1 + random.nextInt(4); count > 0; count--) {
                take(steps.next(model.root())).change().accept(root);
              }
              assertSameLines(expected(), Description.of(root), context);
            });
        history.put(file.epoch(), expected());
        if (random.nextInt(4) == 0) {
          takeDetour(file, context);
        }
        if (random.nextBoolean()) {
          file.prune(1);
        }
      }
      if (random.nextBoolean()) {
        // The library will overwrite the very bytes that this last commit patches.
        file.update(take(steps.overwrite(model.root())).change());
        history.put(file.epoch(), expected());
        return;
      }
    }
    TestFiles.spoilFreeSpace(path);
  }

  /** Makes a change and takes it back. Half the time it then undoes that restore. */
  private void takeDetour(JvolFile file, String context) {
    file.tag("before");
    Step step = steps.next(model.root());
    long changed = file.update("a detour", step.change());
    file.restore("before");
    file.untag("before");
    assertSameLines(expected(), Description.of(file.root()), context);
    if (random.nextBoolean()) {
      file.prune(2);
      file.restore(changed);
      take(step);
    }
    history.put(file.epoch(), expected());
  }

  private void librarysTurn(Hdf5Library library, boolean survivesKills) {
    int way = random.nextInt(4);
    if (way == 0 && survivesKills) {
      // Closing the dataset writes its values, and nothing flushes the file.
      String overwrite = take(steps.overwrite(model.root())).python();
      library.run(
          path,
          "def work():\n  f = h5py.File(path, 'r+')\n  "
              + overwrite
              + "\n  return f\nkilled(work)");
    } else if (way <= 1) {
      library.with(path, "r+", take(steps.overwrite(model.root())).python());
    } else {
      String python =
          Stream.generate(() -> steps.next(model.root()))
              .filter(step -> step.python() != null)
              .limit(1 + random.nextInt(12))
              .map(step -> take(step).python())
              .collect(Collectors.joining("\n"));
      library.with(path, "r+", python);
    }
  }

  /**
   * The newest epoch has the library's writes, and an older one is served unchanged or not at all.
   */
  private void checkEpochs(String context) {
    try (JvolFile file = Jvol.open(path)) {
      assertSameLines(expected(), Description.of(file.root()), context);
      for (Epoch epoch : file.epochs()) {
        if (history.containsKey(epoch)) {
          try (Snapshot old = file.at(epoch)) {
            assertSameLines(history.get(epoch), Description.of(old.root()), context + ", " + epoch);
          }
        }
      }
    }
  }
}
