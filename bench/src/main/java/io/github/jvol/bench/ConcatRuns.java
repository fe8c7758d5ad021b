package io.github.jvol.bench;

import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.UINT32;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.Location;
import io.github.jvol.spi.Options;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Whole runs of {@code jvol concat -k evt} and its peer, each timed once from the start of its
 * process to the end. jvol has a heap of 512 MiB and 1,024 open files.
 */
final class ConcatRuns {
  private static final Path ROOT = Path.of(System.getProperty("jvol.bench.root", "."));
  private static final Path GENERATOR = ROOT.resolve("bench/concat_inputs.py");
  private static final String PYTHON = System.getenv().getOrDefault("JVOL_PYTHON", "python3");
  private static final String JVOL = ROOT.resolve("jvol").toString();

  private ConcatRuns() {}

  /** A contender on the inputs that {@code bench/concat_inputs.py} writes, with h5py. */
  record OnEvents(String name) implements Contender {
    @Override
    public boolean isAvailable() {
      try {
        run(ROOT, PYTHON, "-c", "import h5py");
        return true;
      } catch (IOException e) {
        return false;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return false;
      }
    }

    @Override
    public Timing measure(Workload workload, Path file) throws IOException, InterruptedException {
      Path inputs = Files.createDirectories(file.resolveSibling("../concat-inputs").normalize());
      if (!Files.exists(inputs.resolve("list.txt"))) {
        run(inputs, PYTHON, GENERATOR.toAbsolutePath().toString(), ".");
      }
      if (name.equals("jvol")) {
        return jvol(inputs, "list.txt", file);
      }
      Timing timing =
          run(inputs, PYTHON, ROOT.resolve("bench/concat.py").toString(), file.toString());
      Path ours = inputs.resolveSibling("jvol").resolve(workload.file());
      if (Files.exists(ours)) {
        run(inputs, JVOL, "diff", ours.toString(), file.toString());
      }
      return timing;
    }
  }

  /** jvol on so many small files, each of 200 events in 5 groups of 6 datasets. */
  record OnSmallFiles(String name, int count) implements Contender {
    @Override
    public Timing measure(Workload workload, Path file) throws IOException, InterruptedException {
      Path inputs = Files.createDirectories(file.resolveSibling("../concat-small").normalize());
      List<String> names = IntStream.range(0, count).mapToObj(i -> i + ".h5").toList();
      IntStream.range(0, count)
          .parallel()
          .forEach(i -> writeSmall(inputs.resolve(names.get(i)), i));
      Files.write(inputs.resolve(count + ".txt"), names);
      Timing timing = jvol(inputs, count + ".txt", file);
      run(inputs, JVOL, "check-key", file.toString());
      return timing;
    }
  }

  private static void writeSmall(Path path, int seed) {
    if (Files.exists(path)) {
      return;
    }
    var random = new SplittableRandom(seed);
    Consumer<Group> content =
        root -> {
          for (int g = 0; g < 5; g++) {
            int each = g + 1;
            int rows = 200 * each;
            Group group = root.createGroup(g == 0 ? "spill" : "table" + g);
            group
                .createDataset("evt", DatasetSpec.of(UINT32, rows, 1).deflate(4))
                .write(IntStream.range(0, rows).map(row -> row / each * 2 + 1).toArray());
            for (int c = 0; c < 5; c++) {
              group
                  .createDataset("energy" + c, DatasetSpec.of(FLOAT32, rows, 1).deflate(4))
                  .write(random.ints(rows, 0, 1000).mapToDouble(n -> n / 16.0).toArray());
            }
          }
        };
    Jvol.create(Location.of(path).with(Options.SYNC, false), content).close();
  }

  private static Timing jvol(Path inputs, String list, Path output)
      throws IOException, InterruptedException {
    Files.deleteIfExists(output);
    // The first start may build the command.
    run(inputs, JVOL, "--version");
    String limited = "ulimit -n 1024 && JDK_JAVA_OPTIONS=-Xmx512m exec \"$0\" \"$@\"";
    return run(
        inputs,
        "sh",
        "-c",
        limited,
        JVOL,
        "concat",
        "-k",
        "evt",
        "-i",
        list,
        "-o",
        output.toString());
  }

  private static Timing run(Path folder, String... command)
      throws IOException, InterruptedException {
    var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    long start = System.nanoTime();
    Process process = builder.start();
    String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(String.join(" ", command) + " failed: " + said.strip());
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    return new Timing(seconds, seconds, Double.NaN);
  }
}
