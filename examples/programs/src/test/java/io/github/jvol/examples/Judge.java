package io.github.jvol.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A Python script among the tests' resources, whose functions make files and judge them. */
record Judge(String script, Path folder) {
  /** Evaluates an expression in the folder, and returns the lines that it printed. */
  List<String> run(String expression) throws IOException, InterruptedException {
    String source;
    try (InputStream in = Judge.class.getResourceAsStream(script)) {
      source = new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
    Path program = Files.writeString(folder.resolve("judge.py"), source + "\n" + expression + "\n");
    Path errors = folder.resolve("errors.txt");
    Process python =
        new ProcessBuilder(
                System.getenv().getOrDefault("JVOL_PYTHON", "python3"),
                "-Xutf8",
                "-Xfaulthandler",
                program.toString())
            .directory(folder.toFile())
            .redirectError(errors.toFile())
            .start();
    List<String> lines = python.inputReader(StandardCharsets.UTF_8).lines().toList();
    assertEquals(0, python.waitFor(), Files.readString(errors) + String.join("\n", lines));
    return lines;
  }
}
