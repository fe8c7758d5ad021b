package io.github.jvol.h5.write;

import static io.github.jvol.type.Datatypes.INT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.CopyOptions;
import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Digest;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Memory;
import io.github.jvol.Snapshot;
import io.github.jvol.h5.testing.FailureSweep;
import io.github.jvol.h5.testing.SimulatedMachine;
import io.github.jvol.h5.testing.VariedCommits;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.model.Tracking;
import io.github.jvol.space.Selection;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When a chunk is open, and what becomes of changes in place after a crash. */
class SmallCommitsTest {
  private static final DatasetSpec ROWS =
      DatasetSpec.of(INT64, 0, 8).unlimited(0).chunks(64, 8).deflate(1);

  private Path path;

  @BeforeEach
  void name(@TempDir Path folder) {
    path = folder.resolve("log.h5");
  }

  /** Returns numbers that shrink to about a half. */
  static long[] numbers(int seed, int count) {
    return new Random(seed).longs(count, 1, 1 << 24).toArray();
  }

  private static List<Integer> masks(Dataset dataset) {
    return dataset.storedChunks().stream()
        .map(chunk -> dataset.readChunk(chunk).orElseThrow().skippedFilters())
        .toList();
  }

  private JvolFile create(Consumer<Group> content) {
    return Jvol.create(TestFiles.at(path), content);
  }

  private static void appendRows(JvolFile file, int rows) {
    IntStream.range(0, rows)
        .forEach(i -> file.update(root -> root.dataset("d").append(numbers(i, 8))));
  }

  @Test
  void onlyTheChunkThatIsBeingFilledIsOpenAndNotInACopy() {
    try (JvolFile file = create(root -> root.createDataset("d", ROWS))) {
      appendRows(file, 128);
      assertEquals(List.of(0, 0), masks(file.root().dataset("d")));
      appendRows(file, 40);
      assertEquals(List.of(0, 0, 1), masks(file.root().dataset("d")));
      try (JvolFile copy =
          Jvol.create(
              TestFiles.at(path.resolveSibling("copy.h5")),
              root -> root.copyContent(file.root(), CopyOptions.defaults()))) {
        assertEquals(List.of(0, 0, 0), masks(copy.root().dataset("d")));
        assertEquals(Digest.of(file.root()), Digest.of(copy.root()));
      }
    }
  }

  @Test
  void theHistoryOfAnAppendedStringIsNotAsLongAsTheString() {
    DatasetSpec lines = DatasetSpec.of(String.class, 0).unlimited(0).chunks(64);
    try (JvolFile file = create(root -> root.createDataset("d", lines))) {
      long first = file.update(root -> root.dataset("d").append(List.of("first")));
      Digest before = Digest.of(file.root());
      for (int i = 0; i < 40; i++) {
        file.update(root -> root.dataset("d").append(List.of("x".repeat(950))));
      }
      long history = file.space().orElseThrow().history();
      assertTrue(history < 40 * 400, history + " bytes");
      assertEquals(before, file.at(first).digest());
      file.restore(first);
      assertEquals(before, Digest.of(file.root()));
    }
  }

  @Test
  void aChunkThatItsDatasetOutgrowsIsCompressed() {
    try (JvolFile file =
        create(root -> root.createDataset("d", ROWS.unlimited(0, 1).chunks(64, 12)))) {
      appendRows(file, 104);
      assertEquals(List.of(0, 1), masks(file.root().dataset("d")));
      file.update(root -> root.dataset("d").resize(500, 8));
      assertEquals(List.of(0, 0), masks(file.root().dataset("d")));
    }
  }

  @Test
  void aChunkThatIsFilledInPlaceIsCompressedByItsLastElement() {
    DatasetSpec spec = DatasetSpec.of(INT64, 8, 50).chunks(8, 50).deflate(1);
    try (JvolFile file = create(root -> root.createDataset("d", spec))) {
      for (int i = 0; i < 50; i++) {
        int column = i;
        file.update(
            root -> root.dataset("d").write(Selection.slice(":, " + column), numbers(column, 8)));
        if (i >= 48) {
          assertEquals(List.of(i == 48 ? 1 : 0), masks(file.root().dataset("d")));
        }
      }
    }
  }

  @Test
  void oneCorrectionLeavesAChunkCompressedAndSoDoesALargeChange() {
    long[] values = numbers(1, 512);
    try (JvolFile file = create(root -> root.createDataset("d", ROWS).append(values))) {
      Consumer<Group> correction =
          root -> {
            root.dataset("d").write(Selection.index(0, 0), new long[] {++values[0]});
            assertTrue(root.dataset("d").storedBytes().orElseThrow() > 0); // Stores the chunk.
            root.dataset("d").write(Selection.index(0, 1), new long[] {++values[1]});
          };
      file.update(correction);
      assertEquals(List.of(0), masks(file.root().dataset("d")));
      file.update(correction);
      file.update(correction);
      assertEquals(List.of(1), masks(file.root().dataset("d")));
      assertArrayEquals(values, file.root().dataset("d").readLongs());
      file.update(root -> root.dataset("d").setAll(Selection.slice(":40"), Memory.of(new long[1])));
      assertEquals(List.of(0), masks(file.root().dataset("d")));
    }
  }

  @Test
  void aFewChangesDoNotOpenAChunkThatIsMostlyEmpty() {
    DatasetSpec spec = DatasetSpec.of(INT64, 1 << 17).deflate(1);
    try (JvolFile file = create(root -> root.createDataset("d", spec).write(new long[1 << 17]))) {
      for (int i = 0; i < 5; i++) {
        Selection where = Selection.index(i);
        file.update(root -> root.dataset("d").write(where, new long[] {7}));
      }
      assertEquals(List.of(0), masks(file.root().dataset("d")));
    }
  }

  @Test
  void blosc2IsSkippedExceptInAFileOfPyTables() {
    DatasetSpec spec = DatasetSpec.of(INT64, 0, 8).unlimited(0).chunks(64, 8).filter("blosc2");
    try (JvolFile file = create(root -> root.createDataset("d", spec))) {
      appendRows(file, 40);
      assertEquals(List.of(1), masks(file.root().dataset("d")));
      file.update(root -> root.attributes().put("PYTABLES_FORMAT_VERSION", "2.1"));
    }
    try (JvolFile file = Jvol.edit(TestFiles.at(path))) {
      appendRows(file, 10);
      assertEquals(List.of(0), masks(file.root().dataset("d")));
    }
  }

  @Test
  void anUnknownOrLossyFilterIsNeverSkipped() {
    FilterSpec deflate = FilterSpec.of(1, "deflate", 1);
    assertEquals(null, OpenForm.of(List.of(deflate, FilterSpec.of(40_000, "cipher")), () -> false));
    assertEquals(
        List.of(true, false, false),
        List.of(
            FilterSpec.of(6, "scaleoffset", 2, 0).isLossless(),
            FilterSpec.of(6, "scaleoffset", 2, 5).isLossless(),
            FilterSpec.of(6, "scaleoffset", 0, 2).isLossless()));
  }

  /** Each step changes an open chunk, both kinds of heap, four indexes and a continuation. */
  private record Log(JvolFile file) implements FailureSweep.Subject {
    @Override
    public void step(int number) {
      file.update(
          root -> {
            root.dataset("d").append(numbers(number, 8));
            root.dataset("d").attributes().put("count", number);
            root.createSoftLink("new " + number, "/d");
            root.attributes().put("a" + number, "text " + number);
          });
    }

    @Override
    public Object state() {
      file.refresh();
      try (Snapshot before = file.at(file.epoch().number() - 1)) {
        return List.of(before.digest(), Digest.of(file.root()));
      }
    }

    @Override
    public void close() {
      file.close();
    }
  }

  @Test
  void aCrashLeavesTheOldEpochOrTheNew() {
    SimulatedMachine machine = new SimulatedMachine();
    Consumer<Group> start =
        root -> {
          root.track(new Tracking(true, true));
          Dataset rows = root.createDataset("d", ROWS.fletcher32());
          rows.append(numbers(0, 8 * 59));
          rows.attributes().put("large", numbers(0, 600));
          for (int i = 0; i < 32; i++) { // One more link splits the index of their order.
            root.createSoftLink("link " + i, "/d");
            root.attributes().put("a" + i / 3, i);
          }
        };
    try (JvolFile file = Jvol.create(VariedCommits.locationOf(() -> machine.open("f")), start)) {
      IntStream.of(7, 8, 9).forEach(new Log(file)::step);
      assertEquals(List.of(1), masks(file.root().dataset("d")));
    }
    FailureSweep sweep =
        new FailureSweep(
            machine,
            1,
            (on, writable) -> {
              var location = VariedCommits.locationOf(() -> on.open("f"));
              return new Log(writable ? Jvol.edit(location) : Jvol.open(location));
            });
    assertTrue(sweep.crashes() > 20);
  }
}
