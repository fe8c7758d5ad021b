package io.github.jvol.mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Digest;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.collective.SharedFile;
import io.github.jvol.collective.testing.Storages;
import io.github.jvol.error.BusyException;
import io.github.jvol.space.Selection;
import io.github.jvol.tck.model.DecompositionTrial;
import io.github.jvol.tck.model.RankCases;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The kit's collective cases with ranks as processes, on every persistent connector. */
@Tag("interop")
// A failed write fails the update, and the ordinals only vary the rank that is killed.
@SuppressWarnings({"FutureReturnValueIgnored", "EnumOrdinal"})
class UnderMpiTest {
  private static final int TRIALS = 3;
  private static final Map<String, Consumer<RankCases>> CASES =
      new TreeMap<>(
          Map.of(
              "epoch", RankCases::oneEpoch,
              "regression", RankCases::regression,
              "second", RankCases::secondWrite,
              "empty", RankCases::emptySelections,
              "points", RankCases::pointsInThreeDimensions,
              "growth", RankCases::growth,
              "compounds", RankCases::compounds,
              "strings", RankCases::strings,
              "overlaps", RankCases::overlaps,
              "failures", RankCases::failures));

  /** Prints each dataset's file, path and numbers. */
  private static final String DUMP =
      """
      import glob, h5py
      for name in sorted(glob.glob('native-*.h5')):
          def show(path, node):
              if isinstance(node, h5py.Dataset) and node.dtype.kind == 'i':
                  print(name, path, node[...].ravel().tolist(), sep='\\t')
              elif isinstance(node, h5py.Dataset) and node.dtype.names:
                  assert node[...].tolist() == [(-i, i / 4) for i in range(30)]
              elif isinstance(node, h5py.Dataset):
                  assert list(node.asstr()) == ['\\u00e9' * i for i in range(12)]
          with h5py.File(name, 'r') as file:
              file.visititems(show)
      """;

  @TempDir Path folder;

  /** One rank's part in every case. */
  static final class Cases {
    public static void main(String[] arguments) {
      Path folder = Path.of(arguments[0]);
      MpiRanks.run(
          ranks -> {
            for (Storages storage : Storages.values()) {
              CASES.forEach(
                  (name, part) -> part.accept(new RankCases(ranks, storage.at(folder, name))));
              for (int seed = 0; seed < TRIALS; seed++) {
                new DecompositionTrial(seed, ranks.size(), true)
                    .writeCollectively(ranks, storage.at(folder, "trial" + seed));
              }
            }
            // Only rank 0's process has this file, so it writes and reads for all.
            new RankCases(ranks, Location.parse("memory:points")).pointsInThreeDimensions();
            new RankCases(ranks, Location.parse("memory:strings")).strings();
          });
    }
  }

  @ParameterizedTest
  @EnumSource
  void theCasesPassAndTheLibraryReadsThem(Mpiexec launcher) throws Exception {
    Mpiexec.Result result = launcher.run(folder, RankCases.RANKS, Cases.class, folder.toString());
    assertEquals(0, result.status(), result.output());
    for (int seed = 0; seed < TRIALS; seed++) {
      Location serial = Storages.NATIVE.at(folder, "serial" + seed);
      new DecompositionTrial(seed, RankCases.RANKS, true).writeSerially(serial);
      for (Storages storage : Storages.values()) {
        assertEquals(digest(serial), digest(storage.at(folder, "trial" + seed)), storage.name());
      }
    }
    List<String> lines = readWithLibrary();
    assertTrue(lines.contains("native-regression.h5\td\t" + RankCases.REGRESSION));
    for (String line : lines) {
      String[] fields = line.split("\t", -1);
      try (JvolFile file = Jvol.open(folder.resolve(fields[0]))) {
        assertEquals(Arrays.toString(file.root().dataset(fields[1]).readLongs()), fields[2]);
      }
    }
  }

  private static Digest digest(Location location) {
    try (JvolFile file = Jvol.open(location)) {
      return file.snapshot().digest();
    }
  }

  private List<String> readWithLibrary() throws Exception {
    Process python =
        new ProcessBuilder(System.getenv().getOrDefault("JVOL_PYTHON", "python3"), "-c", DUMP)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    List<String> lines = python.inputReader().lines().toList();
    assertEquals(0, python.waitFor(), () -> lines.get(lines.size() - 1));
    return lines;
  }

  /** Commits once, and then has one rank die while the others' writes are in storage. */
  static final class Death {
    public static void main(String[] arguments) {
      Location location = Location.parse(arguments[0]);
      MpiRanks.run(
          ranks -> {
            new RankCases(ranks, location).regression();
            try (SharedFile file = SharedFile.edit(ranks, location)) {
              file.update(
                  tx -> {
                    tx.dataset("d").write(Selection.all(), Memory.of(new int[24]));
                    tx.flush().join();
                    ranks.barrier();
                    if (ranks.rank() == Integer.parseInt(arguments[1])) {
                      Runtime.getRuntime().halt(9);
                    }
                  });
            }
          });
    }
  }

  @ParameterizedTest
  @EnumSource
  void aKilledRankLeavesTheLastEpochWhole(Storages storage) throws Exception {
    for (Mpiexec launcher : Mpiexec.values()) {
      Location location = storage.at(folder, launcher.name());
      String victim = Integer.toString((storage.ordinal() + launcher.ordinal()) % RankCases.RANKS);
      Mpiexec.Result result =
          launcher.run(folder, RankCases.RANKS, Death.class, location.toString(), victim);
      assertNotEquals(0, result.status(), result.output());
      try (JvolFile file = Jvol.edit(location)) {
        assertEquals(1, file.epoch().number());
        assertEquals(2, commitOnceFree(file));
        assertEquals(RankCases.REGRESSION, file.root().dataset("d").read(Integer.class));
      }
    }
    readWithLibrary().forEach(line -> assertTrue(line.endsWith(RankCases.REGRESSION.toString())));
  }

  /** Open MPI's launcher can return before the ranks that it killed have dropped their locks. */
  private static long commitOnceFree(JvolFile file) throws InterruptedException {
    for (int tries = 0; ; tries++) {
      try {
        return file.update(root -> root.createGroup("later"));
      } catch (BusyException e) {
        if (tries == 600) {
          throw e;
        }
        Thread.sleep(50);
      }
    }
  }
}
