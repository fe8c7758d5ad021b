package io.github.jvol.tools;

import static io.github.jvol.tools.Outcome.output;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that read, on a file that h5py is writing in SWMR mode. */
@Tag("interop")
class LiveFileCommandsTest {
  private static final String WRITER =
      """
      import h5py, numpy, sys, time
      f = h5py.File(sys.argv[1], 'w', libver='latest')
      both = [f.create_dataset(name, (0,), 'i4', maxshape=(None,), chunks=(16,), compression=filter)
              for name, filter in (('a/d', None), ('b/d', 'gzip'))]
      f.swmr_mode = True
      for i in range(0, 100000, 5):
          for d in both:
              d.resize((i + 5,)); d[i:] = numpy.arange(i, i + 5); d.flush()
          if i == 0: print(flush=True)
          time.sleep(0.002)
      """;

  private static void assertCounts(int[] values) {
    assertTrue(values.length > 0);
    assertArrayEquals(IntStream.range(0, values.length).toArray(), values);
  }

  @Test
  void everyOneWorks(@TempDir Path folder) throws Exception {
    Path live = folder.resolve("live.h5");
    String python = System.getenv().getOrDefault("JVOL_PYTHON", "python3");
    Process writer = new ProcessBuilder(python, "-c", WRITER, live.toString()).start();
    try {
      assertEquals("", writer.inputReader().readLine());
      for (int round = 0; round < 10; round++) {
        assertTrue(output("ls", live).contains("/b/d  int32"));
        assertTrue(output("digest", live, "--epoch", "0").contains("/b/d"));
        assertEquals(1, output("epochs", live).lines().count());
        String json = output("dump", live, "b/d", "--format", "json").replaceAll("[^\\d,]", "");
        assertCounts(Stream.of(json.split(",")).mapToInt(Integer::parseInt).toArray());

        Path copy = folder.resolve("copy" + round);
        Path joined = folder.resolve("joined" + round);
        output("copy", live, copy);
        output("concat", "-q", "-o", joined, live);
        for (Path made : new Path[] {copy, joined}) {
          try (JvolFile file = Jvol.open(made)) {
            assertCounts(file.root().dataset("a/d").readInts());
            assertCounts(file.root().dataset("b/d").readInts());
          }
        }
        Outcome diff = Outcome.of("diff", copy, live);
        assertEquals("", diff.err());
        assertTrue(diff.out().lines().allMatch(line -> line.contains("shape")), diff.out());
      }
      assertTrue(writer.isAlive());
    } finally {
      writer.destroyForcibly().waitFor();
    }
  }
}
