package io.github.jvol.h5.write;

import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.INT32;
import static io.github.jvol.type.Datatypes.INT64;
import static io.github.jvol.type.Datatypes.STRING;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Memory;
import io.github.jvol.h5.testing.WatchedStorage;
import io.github.jvol.model.Tracking;
import io.github.jvol.space.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A change moves about the bytes that it touches, and what it replaces is used again. */
class CostTest {
  private Path path;

  @BeforeEach
  void name(@TempDir Path folder) {
    path = folder.resolve("cost.h5");
  }

  private void create(Consumer<Group> content) {
    Jvol.create(TestFiles.at(path), content).close();
  }

  private void assertMovesAtMost(long bytes, Consumer<Group> change) {
    AtomicLong moved = new AtomicLong();
    try (JvolFile file =
        WatchedStorage.edit(path, (written, at, part) -> moved.addAndGet(part.limit()))) {
      file.update(change);
    }
    assertTrue(moved.get() <= bytes, moved + " bytes were read and written");
  }

  @Test
  void largeGroup() {
    create(
        root -> {
          root.track(new Tracking(true, false));
          IntStream.range(0, 300_000).forEach(i -> root.createSoftLink("link " + i, "/"));
        });
    assertMovesAtMost(400_000, root -> root.createGroup("new"));
    assertMovesAtMost(400_000, root -> root.move("link 77", "moved"));
    assertMovesAtMost(400_000, root -> root.delete("link 200000"));
  }

  @Test
  void manyChunks() {
    create(
        root ->
            root.createDataset("d", DatasetSpec.of(INT32, 3, 100_000).unlimited(0, 1).chunks(1, 1))
                .write(new int[300_000]));
    assertMovesAtMost(
        300_000, root -> root.dataset("d").write(Selection.slice("1, 5"), new int[1]));
    assertMovesAtMost(300_000, root -> root.dataset("d").resize(3, 99_990));
    assertMovesAtMost(300_000, root -> root.dataset("d").append(1, Memory.of(new int[3])));
  }

  @Test
  void contiguousData() {
    int count = 4 << 20;
    create(root -> root.createDataset("d", new int[count]));
    assertMovesAtMost(
        200_000, root -> root.dataset("d").write(Selection.slice(":99"), new int[99]));
    int[] ones = new int[count];
    Arrays.fill(ones, 1);
    assertMovesAtMost(4L * count + 200_000, root -> root.dataset("d").write(ones));
    assertMovesAtMost(
        4L * count + 200_000,
        root -> {
          Dataset parts =
              root.createDataset("parts", DatasetSpec.of(INT32, count).contiguous().fill(9));
          parts.write(Selection.slice(":" + count / 2), Arrays.copyOf(ones, count / 2));
          parts.write(Selection.slice(count / 2 + ":"), Arrays.copyOf(ones, count / 2));
        });
  }

  @Test
  void appendedRowIsTwoPatches() {
    create(
        root ->
            root.createDataset("d", DatasetSpec.of(FLOAT32, 1, 256).unlimited(0).chunks(64, 256)));
    float[] row = new float[256];
    Arrays.fill(row, 0.1f);
    AtomicLong written = new AtomicLong();
    try (JvolFile file =
        WatchedStorage.edit(
            path, (write, at, part) -> written.addAndGet(write ? part.limit() : 0))) {
      file.update(root -> root.dataset("d").append(row));
      written.set(0);
      file.update(root -> root.dataset("d").append(row));
    }
    assertTrue(written.get() < 6000, written + " bytes were written");
  }

  /** Runs the same kind of commit again and again, keeping one epoch. */
  private void assertLevelsOff(int commits, long slack, ObjIntConsumer<Group> change)
      throws IOException {
    long half = 0;
    try (JvolFile file = Jvol.edit(TestFiles.at(path).with("retain", "1"))) {
      for (int i = 0; i < commits; i++) {
        int round = i;
        file.update(root -> change.accept(root, round));
        half = i == commits / 2 ? Files.size(path) : half;
      }
    }
    assertTrue(Files.size(path) <= half + slack, "from " + half + " to " + Files.size(path));
  }

  @Test
  void overwrittenValuesAreReused() throws IOException {
    create(
        root -> {
          root.createDataset("flat", new long[5000]);
          root.createDataset("packed", DatasetSpec.of(INT64, 5000).chunks(500).deflate(1));
          root.createDataset("texts", DatasetSpec.of(STRING, 1000).chunks(100));
          IntStream.range(0, 20).forEach(i -> root.attributes().put("a" + i, i));
        });
    Random random = new Random(1);
    assertLevelsOff(
        600,
        100_000,
        (root, round) -> {
          root.dataset("flat").write(random.longs(5000).toArray());
          root.dataset("packed").write(random.longs(5000, 0, 1000).toArray());
          root.dataset("texts")
              .setAll(
                  Selection.slice(random.nextInt(10) + "::10"),
                  Memory.of(new String[] {"t".repeat(100 + round % 50)}));
          root.attributes().put("a" + round % 20, new double[300]);
          root.attributes().put("huge", new double[9000]);
          root.attributes().put("text", "x".repeat(2000));
        });
  }

  @Test
  void longStringsAreReusedOneByOne() throws IOException {
    String[] texts = new String[60];
    Arrays.fill(texts, "t".repeat(1500));
    create(root -> root.createDataset("d", texts));
    assertLevelsOff(
        1200,
        50_000,
        (root, round) -> {
          if (round % 200 == 0) {
            root.dataset("d").write(texts);
          }
          root.dataset("d").write(Selection.index(round % 60), new String[] {texts[0]});
        });
  }

  @Test
  void deletedObjectsAreReused() throws IOException {
    create(root -> root.createGroup("g"));
    assertLevelsOff(
        200,
        100_000,
        (root, round) -> {
          root.delete("g");
          for (int i = 0; i < 50; i++) {
            Dataset made = root.createDataset("g/d" + i, DatasetSpec.of(STRING, 4).chunks(2));
            made.write(new String[] {"a", "b", "c", "d".repeat(500)});
            made.attributes().put("note", "x".repeat(300));
          }
        });
  }

  @Test
  void shrunkChunksAreReused() throws IOException {
    create(root -> root.createDataset("d", DatasetSpec.of(STRING, 0).unlimited(0).chunks(3)));
    String[] texts = new String[500];
    Arrays.fill(texts, "text".repeat(20));
    assertLevelsOff(
        200,
        50_000,
        (root, round) -> {
          root.dataset("d").resize(round % 2);
          root.dataset("d").append(texts);
        });
  }
}
