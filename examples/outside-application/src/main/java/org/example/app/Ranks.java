package org.example.app;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.collective.SharedFile;
import io.github.jvol.collective.ThreadRanks;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Communicator;
import java.util.List;

/** Has three ranks write a number each to the location that is given, and reads them back. */
public final class Ranks {
  private Ranks() {}

  public static void main(String[] args) {
    Location location = Location.parse(args[0]);
    ThreadRanks.run(3, ranks -> write(ranks, location));
    try (JvolFile file = Jvol.open(location)) {
      List<Integer> numbers = file.root().dataset("ranks").read(Integer.class);
      if (!numbers.equals(List.of(1, 2, 3))) {
        throw new AssertionError("the ranks wrote " + numbers);
      }
      System.out.println("read " + numbers + " from " + location);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed write fails the update.
  private static void write(Communicator ranks, Location location) {
    DatasetSpec spec = DatasetSpec.of(Integer.class, ranks.size()).deflate(4);
    Selection own = Selection.box(new long[] {ranks.rank()}, new long[] {1});
    Memory number = Memory.of(new int[] {ranks.rank() + 1});
    try (SharedFile file = SharedFile.replace(ranks, location)) {
      file.update(changes -> changes.createDataset("ranks", spec).write(own, number));
    }
  }
}
