package io.github.jvol.tck.foreign;

import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.CopyOptions;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Digest;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.Elements;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Options;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.type.Endian;
import io.github.jvol.type.TimeType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A create-only connector with limits, as an application meets it. */
class CreateOnlyFilesTest {
  @TempDir Path folder;

  private Location pack() {
    return Location.of(new PackConnector(), folder.resolve("a.pack").toString());
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  @Test
  void fileAppearsAtItsOneCommit() throws IOException {
    try (JvolFile file = Jvol.create(pack().with(Options.RETAIN, 3L))) {
      assertThrows(NotFoundException.class, () -> Jvol.open(pack()));
      file.update(root -> root.createDataset("g/d", new int[] {1, 2}));
      assertArrayEquals(new int[] {1, 2}, file.root().dataset("g/d").readInts());
      assertEquals(List.of(file.epoch()), file.epochs());
      assertThrows(UnsupportedException.class, () -> file.update(root -> root.delete("g")));
    }
    assertEquals(List.of(folder.resolve("a.pack")), files());
  }

  @Test
  void failedContentLeavesNoFile() throws IOException {
    try (JvolFile file = Jvol.create(pack())) {
      assertThrows(UnsupportedException.class, () -> file.update(root -> root.createGroup("a/.b")));
    }
    assertThrows(
        UnsupportedException.class, () -> Jvol.create(pack(), root -> root.createGroup(".b")));
    assertEquals(List.of(), files());
  }

  @Test
  void copyGoesInAndListsAllThatCannot() {
    Location source = Location.of("memory", folder.toString());
    try (JvolFile file =
        Jvol.create(
            source,
            root -> {
              root.createDataset("good/d", DatasetSpec.of(INT32, 9).chunks(2).deflate(1))
                  .write(RuleChecks.ramp(0, 9));
              root.get("good").attributes().put("text", "kept");
              root.createGroup("bad/.hidden");
              root.createSoftLink("bad/soft", "/good");
              root.createDataset("bad/null", DatasetSpec.of(INT32, Shape.NULL));
              root.get("bad")
                  .attributes()
                  .put("when", Memory.of(Elements.allocate(new TimeType(4, Endian.LITTLE, 32), 1)));
            })) {
      try (JvolFile copy =
          Jvol.create(
              pack(),
              root -> {
                String refusal =
                    assertThrows(
                            UnsupportedException.class,
                            () -> root.copyContent(file.root(), CopyOptions.defaults()))
                        .getMessage();
                Stream.of("4 things", "/bad/.hidden: ", "/bad/soft: ", "/bad/null: ", "/bad@when: ")
                    .forEach(part -> assertTrue(refusal.contains(part), refusal));
                root.copyContent(file.root().group("good"), CopyOptions.defaults());
              })) {
        assertEquals(Digest.of(file.root().group("good")), Digest.of(copy.root()));
      }
    } finally {
      Jvol.delete(source);
    }
  }
}
