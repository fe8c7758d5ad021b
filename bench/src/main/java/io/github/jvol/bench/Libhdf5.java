package io.github.jvol.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The C program that defines the workloads, which {@code bench/run} has compiled. */
final class Libhdf5 implements Contender {
  private static final String PROGRAM = System.getProperty("jvol.bench.libhdf5", "");

  private final Map<String, Timing> known = new HashMap<>();

  @Override
  public String name() {
    return "libhdf5";
  }

  @Override
  public boolean isAvailable() {
    return !PROGRAM.isEmpty();
  }

  @Override
  public Timing measure(Workload workload, Path file) throws IOException, InterruptedException {
    // libhdf5's cache is 8 MiB to begin with, and it shares no file, so those are the same work.
    String name = workload.name().replaceFirst("-(8mib|shared)$", "");
    Timing timing = known.get(name);
    if (timing == null) {
      String folder = String.valueOf(file.getParent());
      double seconds = Double.parseDouble(Contender.words(List.of(PROGRAM, folder, name)).get(1));
      timing = new Timing(seconds, Double.NaN, Double.NaN);
      known.put(name, timing);
    }
    return timing;
  }
}
