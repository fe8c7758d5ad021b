package io.github.jvol.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.tools.cli.Terminal;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** What one run of the command gave. */
record Outcome(int status, String out, String err) {
  /** Runs the command in this JVM, where it shares the memory connector's files with the test. */
  static Outcome of(Object... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int status =
        Main.run(
            new Terminal(out, err, false),
            Arrays.stream(args).map(Object::toString).toArray(String[]::new));
    return new Outcome(
        status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
  }

  /** Runs a process to its end. */
  static Outcome of(ProcessBuilder builder) throws Exception {
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
    return new Outcome(process.waitFor(), out, err);
  }

  /** Returns the results of a run that must succeed in silence. */
  static String output(Object... args) {
    Outcome outcome = of(args);
    assertEquals(new Outcome(0, outcome.out, ""), outcome);
    return outcome.out;
  }

  /** Checks that a run fails with one line that holds the words. */
  static void assertFails(String words, Object... args) {
    Outcome outcome = of(args);
    assertEquals(2, outcome.status, outcome::toString);
    assertEquals(1, outcome.err.lines().count(), outcome.err);
    assertTrue(outcome.err.startsWith("jvol: ") && outcome.err.contains(words), outcome.err);
  }
}
