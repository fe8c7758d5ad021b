package io.github.jvol.hardening.sharing;

import static io.github.jvol.type.Datatypes.INT32;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Transaction;
import io.github.jvol.space.Selection;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * jvol as one of the programs that share a file: it answers each line of commands with one. It uses
 * only the first release's API, so that it runs on that too.
 */
public final class JvolParty implements Function<String, String> {
  private JvolFile file;
  private Transaction transaction;
  private RandomAccessFile held;
  private Function<String, String> twin;

  public static void main(String[] args) throws Exception {
    JvolParty party = new JvolParty();
    // A reader would ask how much is available, which Wine cannot tell of a pipe from Linux.
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = System.in.read(); next >= 0; next = System.in.read()) {
      if (next == '\n') {
        System.out.println(party.apply(line.toString(UTF_8)));
        line.reset();
      } else {
        line.write(next);
      }
    }
  }

  @Override
  public String apply(String line) {
    try {
      return run(line.split("\t", -1));
    } catch (Exception e) {
      return e.getClass().getSimpleName()
          + ": "
          + String.valueOf(e.getMessage()).replace('\n', ' ');
    }
  }

  private String run(String[] words) throws Exception {
    switch (words[0]) {
      case "create" -> file = Jvol.create(words[1], JvolParty::start);
      case "replace" -> file = Jvol.replace(words[1], JvolParty::start);
      case "delete" -> Jvol.delete(words[1]);
      case "open" -> file = words[2].equals("r") ? Jvol.open(words[1]) : Jvol.edit(words[1]);
      case "begin" -> transaction = file.begin();
      case "write" -> write(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
      case "commit" -> transaction.commit();
      case "abort" -> transaction.abort();
      case "close" -> file.close();
      case "stream" -> Files.readAllBytes(Path.of(words[1]));
      case "hold" -> {
        return hold(words[1], words[2].equals("r"));
      }
      case "drop" -> held.close();
      case "history" -> {
        return file.epoch().history().toString();
      }
      case "whole" -> {
        file.refresh();
        return whole(file.root()).toString();
      }
      case "twin" -> {
        return askTwin(String.join("\t", Arrays.copyOfRange(words, 1, words.length)));
      }
      default -> throw new IllegalArgumentException(words[0]);
    }
    return "ok";
  }

  /**
   * Opens a file as the HDF5 library does on Windows: nobody may rename it, and all of it is
   * locked.
   */
  private String hold(String name, boolean shared) throws IOException {
    held = new RandomAccessFile(name, shared ? "r" : "rw");
    if (held.getChannel().tryLock(0, Long.MAX_VALUE, shared) != null) {
      return "ok";
    }
    held.close();
    return "unable to lock file";
  }

  private static void start(Group root) {
    root.createDataset("slots", new int[4096]);
    root.createDataset("log", DatasetSpec.of(INT32, 0).unlimited(0).chunks(16).deflate(4));
  }

  /** Makes a new object, overwrites in place, and appends. */
  private void write(int number, int length) {
    Group root = transaction.root();
    int[] values = new int[length];
    Arrays.fill(values, number);
    root.createDataset("w" + number, values);
    root.dataset("slots").write(Selection.slice(number + ":" + (number + 1)), new int[] {number});
    root.dataset("log").append(new int[] {number});
  }

  /** Lists the writes that are there with all their parts. */
  private static List<Integer> whole(Group root) {
    int[] slots = root.dataset("slots").readInts();
    List<Integer> log = IntStream.of(root.dataset("log").readInts()).boxed().toList();
    return root.names().stream()
        .filter(name -> name.startsWith("w"))
        .map(name -> Integer.parseInt(name.substring(1)))
        .filter(n -> slots[n] == n && log.contains(n))
        .filter(n -> IntStream.of(root.dataset("w" + n).readInts()).allMatch(value -> value == n))
        .sorted()
        .toList();
  }

  /** Asks a second copy of jvol in this process, as a plugin or a web application brings. */
  @SuppressWarnings("unchecked")
  private String askTwin(String line) throws Exception {
    if (twin == null) {
      List<URL> jars = new ArrayList<>();
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
        jars.add(Path.of(entry).toUri().toURL());
      }
      Class<?> copy =
          new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())
              .loadClass(JvolParty.class.getName());
      twin = (Function<String, String>) copy.getConstructor().newInstance();
    }
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    thread.setContextClassLoader(twin.getClass().getClassLoader());
    try {
      return twin.apply(line);
    } finally {
      thread.setContextClassLoader(own);
    }
  }
}
