package io.github.jvol.h5.write;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Digest;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.h5.testing.Child;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.SequenceType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole datasets under szip and Blosc2, and oddities of chunks. compressed.py is the judge. */
@Tag("interop")
class CompressedDataTest {
  private Path path;

  @BeforeEach
  void choosePath(@TempDir Path folder) {
    path = folder.resolve("a.h5");
  }

  private void python(String function) throws IOException {
    try (var script = CompressedDataTest.class.getResourceAsStream("compressed.py");
        Child child =
            Child.python(
                new String(script.readAllBytes(), StandardCharsets.UTF_8),
                function,
                path.toString(),
                System.getProperty("jvol.seed", "1"))) {
      assertEquals(0, child.status(), function);
    }
  }

  private void change(Consumer<Group> changes) {
    try (JvolFile file = Jvol.edit(Location.of(path).with("sync", "false"))) {
      file.update(changes);
    }
  }

  private void changeEachGroup(Consumer<Group> changes) {
    change(root -> root.names().forEach(name -> changes.accept(root.group(name))));
  }

  private static void grow(Group group) {
    group.dataset("grown").append(Memory.of(group.dataset("more").readElements()));
  }

  @Test
  void theLibraryReadsWhatWeAppendOrCreateWithItsParameters() throws IOException {
    python("make");
    changeEachGroup(
        group -> {
          Dataset theirs = group.dataset("theirs");
          assertEquals(group.dataset("all").readElements(), theirs.readElements(), theirs.path());
          FilterSpec stored = theirs.filters().get(0);
          FilterSpec given = stored.withParameters(group.attributes().get("given").readInts());
          Dataset ours =
              group.createDataset(
                  "ours",
                  DatasetSpec.of(theirs.type(), theirs.shape())
                      .chunks(theirs.chunk().orElseThrow().dims())
                      .filter(given));
          assertEquals(theirs.filters(), ours.filters(), theirs.path());
          ours.write(Memory.of(theirs.readElements()));
          grow(group);
        });
    python("judge");
  }

  @Test
  void aChunkMayBeAnyArrayOfBlosc2() throws IOException {
    python("make_frames");
    try (JvolFile file = Jvol.open(path)) {
      for (int n = 0; n < 60; n++) {
        assertArrayEquals(
            file.root().dataset(n + "/all").readDoubles(),
            file.root().dataset(n + "/theirs").readDoubles(),
            "array " + n);
      }
    }
  }

  @Test
  void pyTablesSlicesWhatWeAppendUnderBlosc2() throws IOException {
    python("make_tables");
    changeEachGroup(CompressedDataTest::grow);
    python("judge_tables");
  }

  @Test
  void checksummedVariableLengthDataCanBeRepacked() throws IOException {
    Jvol.create(
            path,
            root -> {
              root.createDataset("numbers", new int[] {1, 2, 3});
              root.createDataset("texts", DatasetSpec.of(Datatypes.STRING, 3).fletcher32())
                  .write(new String[] {"a", "bc", ""});
              root.createDataset(
                      "lists",
                      DatasetSpec.of(new SequenceType(Datatypes.INT32), 2).deflate(1).fletcher32())
                  .write(new int[][] {{1}, {2, 3}});
            })
        .close();
    python("repack");
  }

  @Test
  void theTypeCountsWhereALayoutRecordsAnotherElementSize() throws IOException {
    python("make_wrong_sizes");
    change(
        root -> {
          for (String name : root.names()) {
            Dataset data = root.dataset(name);
            assertArrayEquals(
                IntStream.range(0, 100).asDoubleStream().toArray(), data.readDoubles());
            data.append(new double[] {100});
          }
        });
    python("judge_wrong_sizes");
  }

  @Test
  void aReferencesDigestDoesNotDependOnTheSizeOfAddresses() throws IOException {
    python("make_references");
    try (JvolFile narrow = Jvol.open(Path.of(path + "4"));
        JvolFile wide = Jvol.open(Path.of(path + "8"))) {
      assertEquals(Digest.of(wide.root()).toJson(), Digest.of(narrow.root()).toJson());
    }
  }
}
