package io.github.jvol.hardening;

import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.jvol.CopyOptions;
import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Digest;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.Snapshot;
import io.github.jvol.collective.SharedFile;
import io.github.jvol.collective.ThreadRanks;
import io.github.jvol.space.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Small changes to chunks, which each connector keeps in its own way, against an array. */
class SmallChangesTest {
  private static final int CHUNK = 1500;
  private static final int FILL = -1;
  private static final List<String> NUMBERS = List.of("deflated", "checked", "shuffled");

  private static final Path FROZEN = Path.of("src/test/frozen-logs");

  /** Commits that leave edits of chunks and deltas of nodes. The frozen logs have them. */
  static final List<Consumer<Group>> LOG =
      IntStream.range(0, 12).<Consumer<Group>>mapToObj(i -> root -> log(root, i)).toList();

  private final Random random = new Random(Long.getLong("jvol.seed", 1));
  private int[] model = {};

  @TempDir Path folder;

  private static void log(Group root, int step) {
    if (step == 0) {
      root.createDataset("numbers", DatasetSpec.of(INT32, 0).unlimited(0).chunks(1024).deflate(1));
      root.createDataset("words", DatasetSpec.of(String.class, 0).unlimited(0).chunks(1024));
    }
    int[] values = new Random(step).ints(step == 0 ? 600 : 2, 0, 1 << 30).toArray();
    root.dataset("numbers").append(values);
    root.dataset("words").append(texts(values));
    root.attributes().put("step " + step, step);
    if (step == 7) {
      root.attributes().delete("step 1");
    }
  }

  private Location location(String connector, String name) {
    Location at = Location.of(connector, folder.resolve(name).toString()).with("sync", "false");
    return connector.equals("daos-sim") ? at.with("pool", folder.resolve("pool").toString()) : at;
  }

  private static String[] texts(int[] values) {
    return Arrays.stream(values).mapToObj(i -> i == FILL ? "" : "#" + i).toArray(String[]::new);
  }

  private void resize(Group root, int length) {
    int old = model.length;
    model = Arrays.copyOf(model, length);
    Arrays.fill(model, Math.min(old, length), length, FILL);
    root.names().forEach(name -> root.dataset(name).resize(length));
  }

  private void write(Group root, int first, int step, int count) {
    int[] values = random.ints(count, 0, 1 << 20).toArray();
    for (int i = 0; i < count; i++) {
      model[first + i * step] = values[i];
    }
    Selection where = Selection.slice(first + ":" + (first + (count - 1) * step + 1) + ":" + step);
    NUMBERS.forEach(name -> root.dataset(name).write(where, values));
    root.dataset("texts").write(where, texts(values));
  }

  private void change(Group root) {
    int kind = random.nextInt(40);
    int length = model.length;
    if (kind == 0) {
      resize(root, Math.max(CHUNK, length + random.nextInt(-300, 300)));
    } else if (kind == 1) {
      write(root, 0, 1, random.nextBoolean() ? CHUNK : CHUNK / 2);
    } else if (kind < 5) {
      root.names().forEach(name -> root.dataset(name).storedBytes()); // Stores what is waiting.
    } else if (kind < 20) {
      write(root, random.nextInt(length - 20), 1 + random.nextInt(3), 1 + random.nextInt(5));
    } else {
      resize(root, length + 1 + random.nextInt(30));
      write(root, length, 1, model.length - length);
    }
  }

  private static void check(int[] expected, Group root) {
    NUMBERS.forEach(name -> assertArrayEquals(expected, root.dataset(name).readInts(), name));
    assertArrayEquals(texts(expected), root.dataset("texts").readStrings());
  }

  private void create(Group root) {
    DatasetSpec numbers = DatasetSpec.of(INT32, 0).unlimited(0).chunks(CHUNK).fill(FILL);
    root.createDataset("deflated", numbers.shuffle().deflate(1));
    root.createDataset("checked", numbers.deflate(1).fletcher32());
    root.createDataset("shuffled", numbers.shuffle());
    root.createDataset(
        "texts", DatasetSpec.of(String.class, 0).unlimited(0).chunks(CHUNK).deflate(1));
    resize(root, CHUNK + 1000);
    write(root, 0, 1, model.length);
  }

  @ParameterizedTest
  @ValueSource(strings = {"native", "memory", "daos-sim"})
  void everyKeptEpochAndACopyHaveTheArraysValues(String connector) {
    Location at = location(connector, "log");
    Jvol.create(at, this::create).close();
    TreeMap<Long, int[]> epochs = new TreeMap<>();
    for (int round = 0; round < Integer.getInteger("jvol.rounds", 2); round++) {
      try (JvolFile file = Jvol.edit(at)) {
        for (int i = 0; i < 25; i++) {
          file.update(root -> random.ints(1 + random.nextInt(3)).forEach(any -> change(root)));
          epochs.put(file.epoch().number(), model.clone());
        }
        model = epochs.get(file.epoch().number() - 4).clone();
        file.restore(file.epoch().number() - 4);
        epochs.put(file.epoch().number(), model.clone());
        file.prune(8);
        epochs.headMap(file.epochs().get(0).number()).clear();
        epochs.forEach(
            (number, expected) -> {
              try (Snapshot epoch = file.at(number)) {
                check(expected, epoch.root());
              }
            });
        try (JvolFile copy =
            Jvol.create(
                location("native", "copy" + round),
                root -> root.copyContent(file.root(), CopyOptions.defaults()))) {
          check(model, copy.root());
          Dataset deflated = copy.root().dataset("deflated");
          for (long[] chunk : deflated.storedChunks()) {
            assertEquals(0, deflated.readChunk(chunk).orElseThrow().skippedFilters());
          }
        }
      }
    }
    Jvol.delete(at);
  }

  @ParameterizedTest
  @ValueSource(strings = {"native", "daos-sim"})
  void ranksKeepTheChangesThatTheirChunkHasHad(String connector) {
    Location at = location(connector, "log");
    int[] expected;
    try (JvolFile file = Jvol.create(at)) {
      LOG.forEach(file::update);
      expected = file.root().dataset("numbers").readInts();
    }
    ThreadRanks.run(
        2,
        ranks -> {
          Selection mine = Selection.index(601 + ranks.rank());
          try (SharedFile file = SharedFile.edit(ranks, at)) {
            file.update(
                tx -> {
                  var unused = tx.dataset("numbers").write(mine, Memory.of(new int[] {7}));
                });
          }
        });
    Arrays.fill(expected, 601, 603, 7);
    try (JvolFile file = Jvol.open(at)) {
      assertArrayEquals(expected, file.root().dataset("numbers").readInts());
    }
  }

  /** {@code -Djvol.freeze-logs=true} writes the archives that are missing. */
  @ParameterizedTest
  @ValueSource(strings = {"folder-2.zip", "daos-sim-2.zip"})
  void aFrozenLogOpensWhole(String name) throws IOException {
    Path archive = FROZEN.resolve(name);
    if (Boolean.getBoolean("jvol.freeze-logs") && !Files.exists(archive)) {
      Path made = Files.createDirectory(folder.resolve("made"));
      try (JvolFile file = Jvol.create(FrozenFilesTest.locate(archive, made))) {
        LOG.forEach(file::update);
      }
      FrozenFilesTest.pack(made, archive);
    }
    FrozenFilesTest.unpack(archive, folder);
    try (JvolFile frozen = Jvol.open(FrozenFilesTest.locate(archive, folder));
        JvolFile expected = Jvol.create(location("native", "expected"))) {
      for (Consumer<Group> step : LOG) {
        expected.update(step);
        assertEquals(Digest.of(expected.root()), frozen.at(expected.epoch().number()).digest());
      }
    }
  }
}
