package io.github.jvol.bench;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.collective.SharedFile;
import io.github.jvol.collective.ThreadRanks;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Communicator;
import io.github.jvol.spi.Options;
import io.github.jvol.type.Datatypes;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Four thread ranks hold a contiguous dataset of 128 MiB in interleaved pieces of 64 bytes. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write fails the update.
final class TwoPhase {
  private static final int RANKS = 4;
  private static final int PIECE = 8;
  private static final int PIECES = 1 << 19;
  private static final int ELEMENTS = RANKS * PIECE * PIECES;

  private TwoPhase() {}

  /** The program is the same in two phases and without; only the setting differs. */
  static Task<Path> write(Path file, String settings) {
    long[][] values = new long[RANKS][PIECE * PIECES];
    for (int i = 0; i < ELEMENTS; i++) {
      values[i / PIECE % RANKS][i / (PIECE * RANKS) * PIECE + i % PIECE] = i;
    }
    Location location = Location.of(file).with(Options.SYNC, false);
    return new Task<>(
        () -> {
          ThreadRanks.run(RANKS, ranks -> write(ranks, location, settings, values[ranks.rank()]));
          return file;
        },
        TwoPhase::check);
  }

  private static void write(Communicator ranks, Location location, String settings, long[] mine) {
    Selection pieces =
        Selection.hyperslab(
            new long[] {(long) ranks.rank() * PIECE},
            new long[] {RANKS * PIECE},
            new long[] {PIECES},
            new long[] {PIECE});
    SharedFile.create(
            ranks,
            location,
            tx -> {
              tx.configure(settings);
              tx.createDataset("pieces", DatasetSpec.of(Datatypes.INT64, ELEMENTS))
                  .write(pieces, Memory.of(mine));
            })
        .close();
  }

  private static void check(Path file) {
    try (JvolFile written = Jvol.open(file)) {
      long[] found = written.root().dataset("pieces").readLongs();
      FieldData.require(
          Arrays.equals(LongStream.range(0, ELEMENTS).toArray(), found), "the pieces");
    }
  }
}
