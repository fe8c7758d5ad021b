package io.github.jvol.h5.testing;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * The files that the HDF5 library wrote from the generators in src/test/samples, and the corpus.
 */
public final class Samples {
  private Samples() {}

  public static void unpack(Path folder) throws IOException {
    try (var zip =
        new ZipInputStream(
            Samples.class.getResourceAsStream("/io/github/jvol/h5/view/samples.zip"))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Files.copy(zip, folder.resolve(entry.getName()));
      }
    }
  }

  public static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".h5")).sorted().toList();
    }
  }

  /** Returns the reference folder, or skips the test. */
  public static Path reference() {
    String folder = System.getProperty("jvol.reference", "");
    assumeTrue(!folder.isEmpty(), "-Djvol.reference=DIR names the folder of the corpus");
    return Path.of(folder);
  }

  /** Lists the corpus's files that match {@code -Djvol.files=REGEX}, by default all. */
  public static List<String> corpus() throws IOException {
    Pattern wanted = Pattern.compile(System.getProperty("jvol.files", ""));
    List<String> names =
        Files.readAllLines(reference().resolve("corpus/MANIFEST.tsv")).stream()
            .skip(1)
            .map(line -> line.substring(0, line.indexOf('\t')))
            .filter(name -> wanted.matcher(name).find())
            .toList();
    assertFalse(names.isEmpty());
    return names;
  }
}
