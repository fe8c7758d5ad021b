package io.github.jvol.hardening.sharing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests in which several programs share a file. They all run in {@link #folder}. */
abstract class Parties {
  static final String FILE = "a.h5";
  static final String BUSY = "BusyException";
  static final String LOCKED = "unable to lock file";
  static final String WITHOUT_JNA = "-Djna.noclasspath=true";

  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path scratch;
  Path folder;

  private final List<Party> started = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private boolean windows;

  @BeforeEach
  void makeFolder() throws IOException {
    folder = Files.createDirectory(scratch.resolve("files"));
  }

  @AfterEach
  void killAll() {
    started.forEach(Party::close);
  }

  private static String tool(String variable) {
    String path = System.getenv(variable);
    assertNotNull(path, variable + " is not set; source .ci/install-tools");
    return path;
  }

  private static Path pathOf(URL resource) {
    try {
      return Path.of(resource.toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Lets the parties that start from now on see a file system of file_systems.c. */
  void imitate(String kind) throws Exception {
    Path library = scratch.resolve("file_systems.so");
    if (!Files.exists(library)) {
      Path source = pathOf(Parties.class.getResource("file_systems.c"));
      ProcessBuilder gcc =
          new ProcessBuilder("gcc", "-shared", "-fPIC", "-o", "" + library, "" + source, "-ldl");
      assertEquals(0, gcc.inheritIO().start().waitFor());
    }
    environment.putAll(Map.of("LD_PRELOAD", library.toString(), "IMITATE", kind));
  }

  /** Runs the JVMs that start from now on as the Windows build, under Wine. */
  void useWindows() {
    windows = true;
  }

  Party jvol(String... options) throws IOException {
    return java(CLASS_PATH, options);
  }

  /** Starts the released jvol that .ci/baseline names. */
  Party release() throws IOException {
    Path tests = pathOf(Parties.class.getProtectionDomain().getCodeSource().getLocation());
    return java(tests + File.pathSeparator + tool("JVOL_RELEASE") + "/lib/*");
  }

  private Party java(String classPath, String... options) throws IOException {
    List<String> command =
        new ArrayList<>(
            windows
                ? List.of("wine", tool("JVOL_WINDOWS_JDK") + "/bin/java.exe")
                : List.of(System.getProperty("java.home") + "/bin/java"));
    command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
    command.addAll(List.of(options));
    command.add("-cp");
    command.add(
        windows
            ? Stream.of(classPath.split(":")).map("Z:"::concat).collect(Collectors.joining(";"))
            : classPath);
    command.add(JvolParty.class.getName());
    return start(command);
  }

  Party h5py() throws IOException {
    String script = pathOf(Parties.class.getResource("party.py")).toString();
    return start(List.of(tool("JVOL_PYTHON"), script));
  }

  private Party start(List<String> command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().putAll(environment);
    Party party = new Party(builder, scratch.resolve(started.size() + ".log"));
    started.add(party);
    return party;
  }

  List<String> names() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  byte[] bytes() throws IOException {
    return Files.readAllBytes(folder.resolve(FILE));
  }
}
