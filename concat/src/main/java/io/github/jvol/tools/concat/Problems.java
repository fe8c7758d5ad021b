package io.github.jvol.tools.concat;

import io.github.jvol.Location;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * What is wrong with the inputs, gathered so that it can be reported together. Thousands of files
 * may share a fault, so only the first few are kept for each. It is thread-safe.
 */
final class Problems {
  private static final int FILES_NAMED = 20;

  private static final class Fault {
    final NavigableMap<Integer, String> lines = new TreeMap<>();
    int unnamed;
  }

  private final Map<String, Fault> faults = new TreeMap<>();

  /**
   * Notes a problem.
   *
   * @param kind with the path, tells which problems of different files are the same fault
   * @param file the file's place in the list
   */
  void add(String kind, int file, Location location, String path, String reason) {
    add(path + " " + kind, file, location + ": " + path + ": " + reason);
  }

  /** Notes a failure that already names its place. */
  void add(int file, JvolException failure) {
    add(
        failure.path().orElse("") + " " + failure.getClass().getSimpleName(),
        file,
        String.valueOf(failure.getMessage()));
  }

  /** Notes a line, among the others of the fault that a key names. */
  synchronized void add(String key, int file, String line) {
    Fault fault = faults.computeIfAbsent(key, absent -> new Fault());
    fault.lines.putIfAbsent(file, line);
    if (fault.lines.size() > FILES_NAMED) {
      fault.lines.pollLastEntry();
      fault.unnamed++;
    }
  }

  synchronized List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (Fault fault : faults.values()) {
      lines.addAll(fault.lines.values());
      if (fault.unnamed > 0) {
        int last = lines.size() - 1;
        lines.set(last, lines.get(last) + " (and likewise in " + fault.unnamed + " more)");
      }
    }
    return lines;
  }

  /** Throws if there are problems. Several are also attached one by one, as suppressed. */
  void check() {
    List<String> lines = lines();
    if (lines.size() == 1) {
      throw new InvalidException(lines.get(0));
    } else if (!lines.isEmpty()) {
      var all = new InvalidException(lines.size() + " problems:\n" + String.join("\n", lines));
      lines.forEach(line -> all.addSuppressed(new InvalidException(line)));
      throw all;
    }
  }

  synchronized void write(ByteWriter out) {
    out.number(faults.size());
    faults.forEach(
        (key, fault) -> {
          out.text(key).number(fault.unnamed).number(fault.lines.size());
          fault.lines.forEach((file, line) -> out.number(file).text(line));
        });
  }

  /** Adds what another rank has found, in other files. */
  synchronized void merge(ByteReader in) {
    for (int kinds = in.integer(); kinds > 0; kinds--) {
      String key = in.text();
      faults.computeIfAbsent(key, absent -> new Fault()).unnamed += in.integer();
      for (int files = in.integer(); files > 0; files--) {
        add(key, in.integer(), in.text());
      }
    }
  }
}
