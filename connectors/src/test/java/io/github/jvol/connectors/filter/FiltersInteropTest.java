package io.github.jvol.connectors.filter;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.model.FilterSpec;
import io.github.jvol.spi.Filter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Chunks of many blocks, to and from the HDF5 library and its plugins. */
@Tag("interop")
class FiltersInteropTest {
  @TempDir Path folder;

  @Test
  void eachSideDecodesWhatTheOtherEncodes() throws Exception {
    Path file = folder.resolve("chunks.bin.gz");
    python("write", file.toString(), "257");
    List<Sample> samples = new ArrayList<>(Sample.read(Files.newInputStream(file)));
    samples.addAll(Sample.committed());
    Random random = new Random(1);
    for (Filter filter : Sample.FILTERS.all()) {
      for (int count : new int[] {1, 7, 8, 9, 5000}) {
        byte[] noise = new byte[4 * count];
        random.nextBytes(noise);
        FilterSpec spec = filter.spec(OptionalInt.empty());
        if (filter.canEncode(spec)) {
          Sample plain = new Sample(filter.name() + " noise " + count, spec, 4, noise, noise);
          plain.configured().encoded().ifPresent(samples::add);
        }
      }
    }
    List<Sample> ours = new ArrayList<>();
    for (Sample sample : samples) {
      assertArrayEquals(sample.plain(), sample.decode(sample.stored()), sample.name());
      if (sample.filter().canEncode(sample.spec())) {
        sample.configured().encoded().ifPresent(ours::add);
      }
    }
    // The native connector's tests have the library judge those.
    ours.removeIf(Sample::needsDataset);
    assertTrue(ours.size() > 250, () -> ours.size() + " samples");
    Sample.write(ours, file);
    assertEquals(Integer.toString(ours.size()), python("judge", file.toString()).strip());
  }

  private static String python(String... arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(System.getenv().getOrDefault("JVOL_PYTHON", "python3"));
    command.add(Path.of(Sample.class.getResource("chunks.py").toURI()).toString());
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(0, process.waitFor(), output);
    return output;
  }
}
