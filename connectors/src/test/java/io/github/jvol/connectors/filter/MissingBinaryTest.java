package io.github.jvol.connectors.filter;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.jvol.error.MissingFilterException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the filters in a JVM that has nowhere to unpack the codecs' native binaries. */
class MissingBinaryTest {
  @Test
  void onlyZstandardIsLost(@TempDir Path folder) throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + Files.createFile(folder.resolve("not-a-folder")),
                "-cp",
                System.getProperty("java.class.path"),
                MissingBinaryTest.class.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(0, process.waitFor());
    assertEquals(
        List.of(
            "JdkZlib",
            "the data needs filter 32001 (blosc)",
            "the data needs filter 32008 (bitshuffle)",
            "the data needs filter 32015 (zstd)",
            "the data needs filter 32026 (blosc2)"),
        output.lines().toList());
  }

  public static void main(String[] args) throws IOException {
    Set<String> lines = new TreeSet<>(Set.of(Zlib.BEST.getClass().getSimpleName()));
    for (Sample sample : Sample.committed()) {
      if (sample.name().matches("zstd .*|.* codec 5 .*|.*\\(0, 3, 5\\)")) {
        assertThrows(MissingFilterException.class, sample::encoded);
        String message =
            assertThrows(MissingFilterException.class, () -> sample.decode(sample.stored()))
                .getMessage();
        lines.add(message.substring(0, message.indexOf(',')));
      } else {
        assertArrayEquals(sample.plain(), sample.decode(sample.stored()), sample.name());
      }
    }
    lines.forEach(System.out::println);
  }
}
