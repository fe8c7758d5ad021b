package io.github.jvol.h5.view;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Dataset;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Order;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.MissingFilterException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.testing.Samples;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Name;
import io.github.jvol.model.Reference;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Options;
import io.github.jvol.type.ComplexType;
import io.github.jvol.type.Datatypes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads the samples: by their digests, and by hand what a digest leaves out. */
class SamplesTest {
  @TempDir static Path outer;
  private static Path folder;

  @BeforeAll
  static void unpack() throws IOException {
    folder = Files.createDirectory(outer.resolve("samples"));
    Samples.unpack(folder);
    Files.copy(folder.resolve("source0.h5"), outer.resolve("secret.h5"));
  }

  private static JvolFile open(String name) {
    return Jvol.open(folder.resolve(name));
  }

  @TestFactory
  Stream<DynamicTest> digestsAreAsLibhdf5Says() throws IOException {
    return FileChecks.digestTests(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "0-short-offsets-shared", "110-short-shared", "200"})
  void orderTypesAndFillValuesAreKept(String form) {
    try (JvolFile file = open("structures-" + form + ".h5")) {
      Group root = file.root();
      assertEquals(List.of("n3", "n1", "n0"), root.group("few").names(Order.CREATION));
      assertEquals(List.of("n3", "n1", "n0"), root.group("few").attributes().names(Order.CREATION));
      Group dense = root.group("ordered");
      assertEquals(List.of("n49", "n48"), dense.names(Order.CREATION).subList(0, 2));
      assertEquals(
          List.of("n1", "n0", "huge"), dense.attributes().names(Order.CREATION).subList(9, 12));
      Dataset records = root.dataset("records");
      assertEquals(root.namedType("row"), records.namedType().orElseThrow());
      assertEquals(records.namedType(), records.attributes().get("copy").namedType());
      assertEquals(root.namedType("row").type(), root.dataset("compact").type());
      assertArrayEquals(
          new String[] {"a", "bc", "def", "unset", "unset", "unset", "unset"},
          root.dataset("words").readStrings());
      assertEquals(5, root.dataset("unwritten").fill().orElseThrow().readInt());
      assertEquals(Optional.empty(), root.dataset("never").fill());
      assertEquals(OptionalLong.of(0), root.dataset("unwritten").storedBytes());
      assertEquals(OptionalLong.of(4), root.dataset("paged_rows").storedBytes());
      assertEquals(Shape.UNLIMITED, root.dataset("columns1").shape().maxDim(1));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"references-old.h5", "references-new.h5"})
  void referencesPointToTheirRegions(String name) {
    List<List<Long>> offsets =
        List.of(
            LongStream.range(0, 48).boxed().toList(),
            List.of(),
            List.of(47L, 1L, 18L),
            List.of(8L, 9L, 12L, 13L, 32L, 33L, 36L, 37L),
            List.of(7L, 8L, 9L, 12L, 13L, 15L, 32L, 33L, 36L, 37L),
            List.of(11L, 19L, 43L));
    try (JvolFile file = open(name);
        JvolFile other = open("version2.h5")) {
      Dataset grid = file.root().dataset("grid");
      Elements revised = file.root().dataset("revised").readElements();
      for (Elements references : List.of(file.root().dataset("regions").readElements(), revised)) {
        for (int i = 0; i < offsets.size(); i++) {
          Reference reference = references.reference(i * references.type().size());
          assertEquals(grid, file.root().get(reference));
          assertEquals(offsets.get(i), grid.read(Long.class, reference.region()));
        }
        assertNull(references.reference(6 * references.type().size()));
      }
      assertEquals(Reference.to(grid.token()), revised.reference(7 * 16));
      assertEquals(
          new Reference(grid.token(), null, Name.of("unit"), null), revised.reference(8 * 16));
      assertEquals(
          new Reference(other.root().get("complex").token(), null, null, Name.of("version2.h5")),
          revised.reference(9 * 16));
    }
  }

  @Test
  void readsWhatHdf5TwoAdded() {
    try (JvolFile file = open("version2.h5")) {
      Elements complex = file.root().dataset("complex").readElements();
      assertEquals(new ComplexType(Datatypes.FLOAT32), complex.type());
      assertEquals(-2, complex.bytes().getFloat(4));
      assertArrayEquals(
          new int[] {3, 4, 1, 0, 3, 4, 3, 4, -1, -1}, file.root().dataset("borrowed").readInts());
    }
  }

  @Test
  void aDatasetThatCannotBeReadLeavesTheOthersUsable() {
    try (JvolFile file = open("refusals.h5")) {
      assertRefused(file, "ping", CorruptException.class, "circle");
      assertRefused(file, "outside", DeniedException.class, "../secret.h5");
      assertRefused(file, "raw", DeniedException.class, "../secret.h5");
      assertRefused(file, "lost", NotFoundException.class, "absent.raw");
      assertRefused(file, "foreign", CorruptException.class, "part0.raw");
      assertRefused(file, "text", UnsupportedException.class, "cannot be converted");
      assertRefused(file, "filter", MissingFilterException.class, "511");
      assertRefused(file, "cut", CorruptException.class, "2 bytes instead of 3");
      assertArrayEquals(new int[] {1, 2, 3}, file.root().dataset("fine").readInts());
    }
  }

  private static void assertRefused(
      JvolFile file, String name, Class<? extends JvolException> kind, String cause) {
    Dataset dataset = file.root().dataset(name);
    assertEquals(Shape.of(3), dataset.shape());
    String message = assertThrows(kind, dataset::readElements).getMessage();
    assertTrue(message.contains("refusals.h5: /" + name) && message.contains(cause), message);
  }

  @Test
  void theCallerCanAllowMoreNeighbours() {
    try (JvolFile file =
        Jvol.open(
            io.github.jvol.Location.of(folder.resolve("refusals.h5")).with(Options.REACH, outer))) {
      assertArrayEquals(new int[] {(byte) 0x89, 'H', 'D'}, file.root().dataset("raw").readInts());
    }
  }

  @Test
  void aFamilyMemberIsRefusedByName() {
    String message = assertThrows(UnsupportedException.class, () -> open("family0.h5")).reason();
    assertTrue(message.contains("family driver"), message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"structures-0.h5", "structures-110.h5"})
  void aFileBehindAnAddedUserBlockIsTheSame(String name) throws IOException {
    byte[] bytes = Files.readAllBytes(folder.resolve(name));
    byte[] moved = new byte[2048 + bytes.length];
    System.arraycopy(bytes, 0, moved, 2048, bytes.length);
    FileChecks.check(
        Files.write(outer.resolve(name), moved),
        Files.readString(folder.resolve("structures-0.h5.json")));
  }

  @Test
  void threadsShareOneView() throws IOException {
    try (JvolFile file = open("structures-110-short-shared.h5")) {
      Set<String> digests =
          IntStream.range(0, 8)
              .parallel()
              .mapToObj(i -> io.github.jvol.Digest.of(file.root()).entries().get("/ordered"))
              .collect(Collectors.toSet());
      assertEquals(1, digests.size());
      assertTrue(
          Files.readString(folder.resolve("structures-0.h5.json"))
              .contains(digests.iterator().next()));
    }
  }
}
