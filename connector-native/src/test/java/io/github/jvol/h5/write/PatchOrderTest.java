package io.github.jvol.h5.write;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.github.jvol.JvolFile;
import io.github.jvol.h5.testing.WatchedStorage;
import io.github.jvol.h5.write.RandomSteps.Step;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After each write of a commit, the library reads the whole file and finds all that stays. */
@Tag("interop")
class PatchOrderTest {
  @ParameterizedTest
  @ValueSource(strings = {"small-k", "latest", "shared-tree"})
  void everyPrefixIsValid(String kind, @TempDir Path folder) {
    Path path = folder.resolve("file.h5");
    Path moment = folder.resolve("moment.h5");
    long seed = Long.getLong("jvol.seed", 1) * 1000 + kind.length();
    RandomSteps steps = new RandomSteps(seed, 15);
    List<Set<String>> seen = new ArrayList<>();
    try (Hdf5Library library = new Hdf5Library()) {
      library.create(path, kind, RandomSteps.START);
      long[] end = {0};
      Random sample = new Random(seed);
      WatchedStorage.Watcher watcher =
          (written, position, bytes) -> {
            // Most one-byte patches only mark the headers of deleted objects.
            if (written && position < end[0] && (bytes.limit() > 1 || sample.nextInt(20) == 0)) {
              Files.write(moment, Files.readAllBytes(path));
              seen.add(lines(library.run(moment, "result = describe(path)")));
            }
          };
      try (JvolFile file = WatchedStorage.edit(path, watcher)) {
        for (int commit = 0; commit < 25; commit++) {
          Set<String> stays = lines(Description.of(file.root()));
          end[0] = path.toFile().length();
          file.update(
              root -> {
                for (int i = 0; i < 3; i++) {
                  Step step = steps.next(root);
                  step.change().accept(root);
                  stays.retainAll(lines(Description.of(root)));
                }
              });
          assertFalse(seen.isEmpty());
          for (Set<String> lines : seen) {
            Set<String> lost = new TreeSet<>(stays);
            lost.removeAll(lines);
            // Which of two links counts as the first depends on the others that exist.
            lost.removeIf(line -> line.matches(".*/(n\\d|first).*") && !line.contains(" -> "));
            assertEquals(Set.of(), lost, "commit " + commit);
          }
          seen.clear();
        }
      }
    }
  }

  private static Set<String> lines(String description) {
    return description.lines().collect(Collectors.toCollection(HashSet::new));
  }
}
