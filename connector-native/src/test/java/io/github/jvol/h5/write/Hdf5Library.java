package io.github.jvol.h5.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.jvol.h5.testing.Child;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/** The HDF5 library: h5py in one long-lived process, and two versions of h5dump. */
final class Hdf5Library implements AutoCloseable {
  private Child python = start();

  private static Child start() {
    try (InputStream script = Hdf5Library.class.getResourceAsStream("library.py")) {
      return Child.python(new String(script.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns a Python expression for a text. */
  static String quote(Object text) {
    return "bytes.fromhex('"
        + HexFormat.of().formatHex(text.toString().getBytes(UTF_8))
        + "').decode()";
  }

  /**
   * Runs statements with the variable {@code path}, and returns what they leave in {@code result}.
   */
  String run(Path path, String statements) {
    String code = "path = " + quote(path) + "\n" + statements;
    String line = python.ask(Base64.getEncoder().encodeToString(code.getBytes(UTF_8)));
    if (line == null) {
      int status = python.status();
      python = start();
      throw new AssertionError("the library died with status " + status + " on " + path);
    }
    String answer = new String(Base64.getDecoder().decode(line), UTF_8);
    if (answer.startsWith("-")) {
      throw new AssertionError(path + ": " + answer.substring(1));
    }
    return answer.substring(1);
  }

  /** Makes a file of one of the kinds in library.py, by statements on {@code f}. */
  void create(Path path, String kind, String statements) {
    run(path, "with create(path, '" + kind + "') as f:\n" + statements.indent(2));
  }

  /** Runs statements on the open file {@code f}. */
  String with(Path path, String mode, String statements) {
    return run(path, "with h5py.File(path, '" + mode + "') as f:\n" + statements.indent(2));
  }

  /** Tells whether h5dump 1.10 takes a file. */
  static boolean oldDumpReads(Path file, String... options) {
    return succeeds(System.getenv().getOrDefault("JVOL_H5DUMP", "h5dump"), file, options);
  }

  /** Tells whether h5dump 2.2 takes a file. */
  static boolean newDumpReads(Path file, String... options) {
    return succeeds(Path.of(home(), "bin", "h5dump").toString(), file, options);
  }

  /** Returns what h5dump 2.2 prints. */
  static String newDump(Path file) throws IOException {
    String program = Path.of(home(), "bin", "h5dump").toString();
    Process dump = new ProcessBuilder(program, file.toString()).redirectErrorStream(true).start();
    return new String(dump.getInputStream().readAllBytes(), UTF_8).replaceAll("\\s+", " ");
  }

  private static String home() {
    return Objects.requireNonNull(System.getenv("JVOL_HDF5_HOME"), "JVOL_HDF5_HOME is not set");
  }

  private static boolean succeeds(String program, Path file, String... options) {
    List<String> command = new ArrayList<>(List.of(program));
    command.addAll(List.of(options));
    command.add(file.toString());
    try {
      ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
      return builder.redirectOutput(Redirect.DISCARD).start().onExit().join().exitValue() == 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    python.close();
  }
}
