package io.github.jvol.h5;

import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Transaction;
import io.github.jvol.h5.testing.Child;
import io.github.jvol.h5.testing.SimulatedMachine;
import io.github.jvol.h5.testing.VariedCommits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What h5py can and cannot rely on when it reads beside jvol, as docs/sharing.md says. */
@Tag("interop")
class OtherReaderTest {
  private static final int STEP = 1000;

  private static final String H5PY =
      """
      import h5py, numpy, sys
      def length(d):
          values = d[:]
          return len(values) if (values == numpy.arange(1, len(values) + 1)).all() else 'wrong'
      def look():
          with h5py.File(sys.argv[1], 'r') as f:
              return length(f['a']), length(f['b'])
      for line in sys.stdin:
          try:
              print(eval(line))
          except Exception as e:
              print('fails:', e)
      """;

  @TempDir Path folder;
  private Path path;
  private Child h5py;

  @BeforeEach
  void start() {
    path = folder.resolve("a.h5");
    DatasetSpec spec = DatasetSpec.of(INT32, 0).unlimited(0).chunks(300);
    Jvol.create(
            path,
            root -> {
              root.createDataset("a", spec);
              root.createDataset("b", spec.deflate(1));
              append(root);
            })
        .close();
    h5py = Child.python(H5PY, path.toString());
  }

  @AfterEach
  void kill() {
    h5py.close();
  }

  private static void append(Group root) {
    int length = (int) root.dataset("a").shape().dim(0);
    int[] values = IntStream.rangeClosed(length + 1, length + STEP).toArray();
    root.dataset("a").append(values);
    root.dataset("b").append(values);
  }

  private static String after(int steps) {
    return "(" + steps * STEP + ", " + steps * STEP + ")";
  }

  @Test
  void eachLookSeesTheNewestEpochAndNothingOfAnOpenTransaction() {
    try (JvolFile file = Jvol.edit("native:" + path + "?retain=1&sync=false")) {
      for (int steps = 1; steps <= 50; steps++) {
        try (Transaction open = file.begin()) {
          append(open.root());
          assertEquals(after(steps), h5py.ask("look()"));
          open.commit();
        }
        assertEquals(after(steps + 1), h5py.ask("look()"));
      }
    }
  }

  @Test
  void aFileThatItKeepsOpenDoesNotFollowButHoldsNobodyUp() {
    assertEquals("1000", h5py.ask("length(d := (f := h5py.File(sys.argv[1], 'r'))['a'])"));
    try (JvolFile file = Jvol.edit(path)) {
      file.update(root -> IntStream.range(0, 50).forEach(i -> append(root)));
      file.update(root -> root.createGroup("new"));
    }
    assertEquals("False", h5py.ask("'new' in f"));
    String answer = h5py.ask("d.refresh() or length(d)");
    assertTrue(answer.startsWith("fails:"), answer);
    assertEquals(after(51), h5py.ask("f.close() or look()"));
  }

  @Test
  void aFileThatItKeepsOpenOverAPruneMayGiveOtherData() {
    try (JvolFile file = Jvol.edit(path)) {
      file.update(root -> root.createDataset("x", IntStream.rangeClosed(1, 99_999).toArray()));
      String opening = "(f := h5py.File(sys.argv[1], 'r', swmr=True))";
      assertEquals("99999", h5py.ask("length(d := " + opening + "['x'])"));
      file.update(root -> root.delete("x"));
      file.prune(1);
      file.update(root -> root.createDataset("y", IntStream.range(-90_000, 0).toArray()));
    }
    assertEquals("wrong", h5py.ask("length(d)"));
  }

  /** Each moment is also what a writer leaves that dies, or loses power, just then. */
  @Test
  void itSeesPartOfACommitUntilJvolHasOpenedTheFileToWrite() throws IOException {
    SimulatedMachine machine = new SimulatedMachine().put("f", Files.readAllBytes(path));
    List<byte[]> moments = new ArrayList<>();
    try (JvolFile file = Jvol.edit(VariedCommits.locationOf(() -> machine.open("f")))) {
      machine.observe(() -> moments.add(machine.get("f")));
      file.update(OtherReaderTest::append);
    }
    int partial = 0;
    for (byte[] moment : moments) {
      Path left = Files.write(folder.resolve("left.h5"), moment);
      Files.delete(path);
      Files.move(left, path);
      partial += List.of(after(1), after(2)).contains(h5py.ask("look()")) ? 0 : 1;
      try (JvolFile file = Jvol.edit(path)) {
        int steps = (int) file.root().dataset("a").shape().dim(0) / STEP;
        assertEquals(after(steps), h5py.ask("look()"));
      }
    }
    assertNotEquals(0, partial);
  }
}
