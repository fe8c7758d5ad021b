package io.github.jvol.h5.view;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.jvol.h5.testing.Samples;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The samples again, large enough for deep trees and heaps, and files made at random. */
@Tag("interop")
class GeneratedFilesTest {
  @TestFactory
  Stream<DynamicTest> digestsAreAsLibhdf5Says(@TempDir Path folder) throws Exception {
    Process make =
        new ProcessBuilder(
                Path.of("src/test/samples/make").toAbsolutePath().toString(),
                Samples.reference().resolve("oracle/h5digest.py").toString(),
                System.getProperty("jvol.samples.scale", "200"),
                System.getProperty("jvol.samples.random", "12"))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(make.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(0, make.waitFor(), output);
    return FileChecks.digestTests(folder);
  }
}
