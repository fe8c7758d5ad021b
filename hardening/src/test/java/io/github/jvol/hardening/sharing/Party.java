package io.github.jvol.hardening.sharing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;

/** A process that runs {@link JvolParty} or its twin in Python. Closing kills it. */
final class Party implements AutoCloseable {
  private final Process process;
  private final BufferedReader answers;
  private final PrintStream commands;
  private final Path log;

  Party(ProcessBuilder builder, Path log) throws IOException {
    this.log = log;
    process = builder.redirectError(log.toFile()).start();
    answers = process.inputReader(UTF_8);
    commands = new PrintStream(process.getOutputStream(), true, UTF_8);
  }

  /** Starts a command, and does not wait for it. */
  void send(Object... words) {
    commands.println(Arrays.stream(words).map(String::valueOf).collect(Collectors.joining("\t")));
  }

  String answer() {
    try {
      String line = answers.readLine();
      return line != null ? line : "died: " + warnings();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String ask(Object... words) {
    send(words);
    return answer();
  }

  Party does(Object... words) {
    assertEquals("ok", ask(words), Arrays.toString(words));
    return this;
  }

  Party isRefused(String reason, Object... words) {
    String answer = ask(words);
    assertTrue(answer.matches(".*(" + reason + ").*"), Arrays.toString(words) + ": " + answer);
    return this;
  }

  /** Makes one whole transaction of jvol's. */
  Party commits(int number) {
    return does("begin").does("write", number, 50_000).does("commit");
  }

  String warnings() throws IOException {
    return Files.readString(log);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
