package io.github.jvol.tools;

import static io.github.jvol.tools.Outcome.assertFails;
import static io.github.jvol.tools.Outcome.output;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.CompactOptions;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Progress;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.StaleException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Marks;
import io.github.jvol.spi.Options;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.spi.Versions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompactTest {
  private static final byte[] HEADER = "MATLAB 7.3".getBytes(UTF_8);
  private static final String SECRET = "a deleted secret";

  @TempDir Path folder;
  private Path file;

  @BeforeEach
  void create() {
    file = folder.resolve("a.h5");
    try (JvolFile run =
        Jvol.create(Location.of(file), HEADER, root -> root.createDataset("kept", new int[] {1}))) {
      run.update(root -> root.createDataset("gone", SECRET.repeat(10_000).getBytes(UTF_8)));
      run.update(root -> root.delete("gone"));
    }
  }

  private List<String> names() throws IOException {
    try (Stream<Path> all = Files.list(folder)) {
      return all.map(path -> path.getFileName().toString()).sorted().toList();
    }
  }

  @Test
  void onlyTheNewestContentStaysBehindTheSameNameAndPermissions() throws IOException {
    var permissions = PosixFilePermissions.fromString("rw----r--");
    Files.setPosixFilePermissions(file, permissions);
    Path link = Files.createSymbolicLink(folder.resolve("link"), file);
    String digest = output("digest", file);
    assertEquals("", output("compact", link));
    assertEquals(digest, output("digest", file));
    assertEquals(1, output("epochs", file).lines().count());
    String bytes = Files.readString(file, ISO_8859_1);
    assertTrue(bytes.startsWith("MATLAB 7.3\0") && !bytes.contains(SECRET));
    assertTrue(bytes.length() < 8192, bytes.length() + " bytes");
    assertEquals(permissions, Files.getPosixFilePermissions(file));
    assertTrue(Files.isSymbolicLink(link));
    assertEquals(List.of("a.h5", "link"), names());
  }

  @Test
  void aFailureHalfwayLeavesTheFileAndShowsNobodyElseTheContent() throws IOException {
    var permissions = PosixFilePermissions.fromString("rw-------");
    Files.setPosixFilePermissions(file, permissions);
    byte[] before = Files.readAllBytes(file);
    Progress stopping =
        (done, total) -> {
          Path hidden = folder.resolve(assertDoesNotThrow(this::names).get(0));
          assertNotEquals(file, hidden);
          assertEquals(
              permissions, assertDoesNotThrow(() -> Files.getPosixFilePermissions(hidden)));
          throw new IllegalStateException("stopped");
        };
    assertThrows(
        IllegalStateException.class,
        () -> Jvol.compact(Location.of(file), CompactOptions.defaults().progress(stopping)));
    assertArrayEquals(before, Files.readAllBytes(file));
    assertEquals(List.of("a.h5"), names());
    output("compact", file);
  }

  @Test
  void noCommitOfARivalIsLost() {
    Location place = Location.of(file).with(Options.SYNC, false);
    CompletableFuture<Void> rival =
        CompletableFuture.runAsync(
            () -> {
              for (int made = 0; made < 40; ) {
                String name = "g" + made;
                try (JvolFile writer = Jvol.edit(place)) {
                  writer.update(root -> root.createGroup(name));
                  made++;
                } catch (BusyException | StaleException e) {
                  Thread.onSpinWait();
                }
              }
            });
    for (int compacted = 0; compacted < 20; ) {
      try {
        Jvol.compact(place);
        compacted++;
      } catch (BusyException e) {
        Thread.onSpinWait();
      }
    }
    rival.join();
    try (JvolFile result = Jvol.open(file)) {
      assertEquals(41, result.root().names().size());
    }
  }

  @Test
  void whatWouldBeLostIsRefused() throws IOException {
    Path twin = Files.createLink(folder.resolve("twin.h5"), file);
    assertFails("2 hard links", "compact", file);
    Files.delete(twin);
    Path foreign = Files.copy(Path.of("../docs/weather.h5"), twin);
    Files.writeString(foreign, "<footer/>", StandardOpenOption.APPEND);
    assertFails("9 bytes after the end", "compact", foreign);
    assertFails("not an HDF5 file", "compact", Files.writeString(foreign, "text"));
    assertEquals(List.of("a.h5", "twin.h5"), names());
  }

  private Store store() {
    Request.Inner place = Location.of(file).resolve();
    return place.connector().open(place.request(), true);
  }

  @Test
  void tagsGoOnlyIfToldAndTheOtherMarksStay() {
    Marks before;
    try (Store store = store()) {
      for (String key : List.of("batch", "offset")) {
        try (StoreTransaction transaction = store.begin()) {
          transaction.describe(CommitNote.of("set " + key).with(key, "7".repeat(3000)));
          transaction.commit();
        }
      }
      Versions versions = store.versions().orElseThrow();
      versions.tag("paper", 2);
      versions.retainFor(Duration.ofDays(1));
      before = versions.marks();
    }
    assertFails("the tags paper would go", "compact", file);
    output("compact", file, "--drop-tags");
    try (Store store = store()) {
      Versions versions = store.versions().orElseThrow();
      assertEquals(before.withoutTag("paper"), versions.marks());
      assertEquals(1, store.epochs().size());
      assertEquals("set offset", versions.note(store.latest().epoch().number()).message());
    }
    output("compact", file, "--message", "slim");
    try (Store store = store()) {
      long epoch = store.latest().epoch().number();
      assertEquals("slim", store.versions().orElseThrow().note(epoch).message());
    }
  }

  @Test
  void aWholeCopyHasTheUserBlockAndAPartHasNone() {
    output("copy", file, folder.resolve("whole.h5"));
    output("copy", file, folder.resolve("part.h5"), "--from", "kept");
    try (JvolFile whole = Jvol.open(folder.resolve("whole.h5"));
        JvolFile part = Jvol.open(folder.resolve("part.h5"))) {
      assertArrayEquals(Arrays.copyOf(HEADER, 512), whole.userBlock());
      assertEquals(0, part.userBlock().length);
    }
  }

  @Test
  void aUserBlockCannotHoldAnotherFile() throws IOException {
    byte[] inner = Files.readAllBytes(file);
    Location outer = Location.of(folder.resolve("outer.h5"));
    String reason =
        assertThrows(InvalidException.class, () -> Jvol.create(outer, inner, root -> {})).reason();
    assertTrue(reason.contains("signature at byte 512"), reason);
    assertEquals(List.of("a.h5"), names());
  }
}
