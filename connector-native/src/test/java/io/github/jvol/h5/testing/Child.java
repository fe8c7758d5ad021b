package io.github.jvol.h5.testing;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A process that a test talks to in lines. Closing kills it. */
public final class Child implements AutoCloseable {
  private final Process process;
  private final BufferedReader output;

  private Child(List<String> command) {
    try {
      process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    output = process.inputReader(StandardCharsets.UTF_8);
  }

  /** Runs a class of the tests in a JVM with a 48 MiB heap. */
  public static Child java(Class<?> main, String... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx48m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"));
    command.addAll(List.of(System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(args));
    return new Child(command);
  }

  /** Runs a script in the Python that has h5py. */
  public static Child python(String script, String... args) {
    List<String> command = new ArrayList<>();
    command.addAll(List.of(System.getenv().getOrDefault("JVOL_PYTHON", "python3"), "-uc", script));
    command.addAll(List.of(args));
    return new Child(command);
  }

  /** Returns the next line of output, or null at its end. */
  public String readLine() {
    try {
      return output.readLine();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends a line, and returns the answer. */
  public String ask(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return readLine();
  }

  /** Waits for the end, and returns the exit status. */
  public int status() {
    return process.onExit().join().exitValue();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
