package io.github.jvol.bench;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.collective.SharedFile;
import io.github.jvol.mpi.MpiRanks;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Communicator;
import io.github.jvol.spi.Options;
import io.github.jvol.type.Datatypes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/**
 * Two MPI ranks write the compressed field in alternating bands, so that each has half of every
 * chunk. {@code src/main/c/shared_chunks.c} does the same in parallel HDF5.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write fails the update.
final class SharedChunks {
  private static final int RANKS = 2;
  private static final int BAND = 64;
  private static final String MPIEXEC =
      System.getenv().getOrDefault("JVOL_MPIEXEC_MPICH", "mpiexec.mpich");
  private static final String PROGRAM = System.getProperty("jvol.bench.parallel", "");

  static final Contender JVOL =
      new Launched(
          "jvol",
          List.of(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-cp",
              System.getProperty("java.class.path"),
              SharedChunks.class.getName()));

  static final Contender LIBHDF5 = new Launched("libhdf5", List.of(PROGRAM));

  private SharedChunks() {}

  /** A program under MPICH's launcher, on this machine's shared memory. */
  private record Launched(String name, List<String> program) implements Contender {
    @Override
    public boolean isAvailable() {
      return !program.get(0).isEmpty()
          && Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
              .anyMatch(folder -> Files.isExecutable(Path.of(folder).resolve(MPIEXEC)));
    }

    @Override
    public Timing measure(Workload workload, Path file) throws IOException, InterruptedException {
      List<String> command = new ArrayList<>(List.of(MPIEXEC, "-n", Integer.toString(RANKS)));
      command.addAll(List.of("-launcher", "fork", "-hosts", "127.0.0.1", "-iface", "lo"));
      command.addAll(List.of("-genv", "UCX_TLS", "self,sm"));
      command.addAll(program);
      command.add(file.toString());
      List<Double> numbers = Contender.words(command).stream().map(Double::valueOf).toList();
      JvolTasks.checkField(file);
      return numbers.size() == 1
          ? new Timing(numbers.get(0), Double.NaN, Double.NaN)
          : new Timing(numbers.get(0), numbers.get(1), numbers.get(2));
    }
  }

  /** Runs one rank. Rank 0 keeps the time, and tells the others whether there is another round. */
  public static void main(String[] args) {
    Path file = Path.of(args[0]);
    MpiRanks.run(
        ranks -> {
          float[] mine = ownBands(ranks.rank());
          Callable<Boolean> round = () -> round(ranks, true, file, mine);
          if (ranks.rank() > 0) {
            while (round(ranks, true, file, mine)) {}
            return;
          }
          try {
            Timing timing = ForkedTask.rounds(new Task<>(round, done -> {}), file);
            System.out.println(timing.best() + " " + timing.first() + " " + timing.peakMib());
          } catch (Exception e) {
            throw new IllegalStateException(e);
          }
          round(ranks, false, file, mine);
        });
  }

  private static float[] ownBands(int rank) {
    float[] field = FieldData.whole();
    float[] mine = new float[field.length / RANKS];
    int band = BAND * FieldData.NX;
    for (int i = 0; i < mine.length / band; i++) {
      System.arraycopy(field, (i * RANKS + rank) * band, mine, i * band, band);
    }
    return mine;
  }

  private static boolean round(Communicator ranks, boolean wanted, Path file, float[] mine) {
    if (ranks.broadcast(() -> new byte[wanted ? 1 : 0]).length == 0) {
      return false;
    }
    DatasetSpec spec =
        DatasetSpec.of(Datatypes.FLOAT32, FieldData.dims())
            .chunks(FieldData.chunk())
            .shuffle()
            .deflate(4);
    Selection bands =
        Selection.hyperslab(
            new long[] {0, (long) ranks.rank() * BAND, 0},
            new long[] {FieldData.NZ, RANKS * BAND, FieldData.NX},
            new long[] {1, FieldData.NY / BAND / RANKS, 1},
            new long[] {FieldData.NZ, BAND, FieldData.NX});
    SharedFile.create(
            ranks,
            Location.of(file).with(Options.SYNC, false),
            tx -> tx.createDataset("field", spec).write(bands, Memory.of(mine)))
        .close();
    ranks.barrier();
    return true;
  }
}
