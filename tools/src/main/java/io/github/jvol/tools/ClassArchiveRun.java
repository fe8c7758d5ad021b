package io.github.jvol.tools;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.Location;
import io.github.jvol.tools.cli.Terminal;
import io.github.jvol.type.Datatypes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * Runs the usual commands once, also on the given file of the HDF5 library's, so that the launcher
 * can archive the classes that they load.
 */
final class ClassArchiveRun {
  private ClassArchiveRun() {}

  record Reading(int sensor, double value, String note) {}

  public static void main(String[] args) throws IOException {
    try (TemporaryFolder folder = new TemporaryFolder()) {
      String file = folder.path().resolve("a.h5").toString();
      String copy = folder.path().resolve("b.h5").toString();
      Jvol.create(Location.of("native", file), ClassArchiveRun::fill).close();
      Terminal quiet = new Terminal(OutputStream.nullOutputStream(), System.err, false);
      Main.run(quiet, "--help");
      Main.run(quiet, "connectors");
      Main.run(quiet, "ls", file);
      Main.run(quiet, "dump", file, "many/d0", "--slice", ":2", "--format", "json");
      Main.run(quiet, "dump", file, "readings");
      Main.run(quiet, "dump", file, "field", "--slice", ":500");
      Main.run(quiet, "digest", file);
      Main.run(quiet, "verify", file);
      Main.run(quiet, "stats", file);
      Main.run(quiet, "copy", file, copy);
      Main.run(quiet, "diff", file, copy);
      Main.run(quiet, "copy", "--unchecked", file, copy + ".unchecked");
      Main.run(quiet, "epochs", file);
      for (String foreign : args) {
        Main.run(quiet, "ls", foreign);
        Main.run(quiet, "copy", foreign, copy + ".again?sync=false");
        Main.run(quiet, "diff", foreign, copy + ".again");
      }
    }
    Main.main(new String[] {"--version"});
  }

  private static void fill(Group root) {
    root.attributes().put("title", "text");
    root.createDataset("readings", List.of(new Reading(1, 2, "three")));
    root.createDataset(
            "field",
            DatasetSpec.of(Datatypes.FLOAT32, 600, 500).chunks(64, 500).shuffle().deflate(1))
        .write(new float[300_000]);
    root.createDataset("plain", DatasetSpec.of(Datatypes.FLOAT32, 600, 500).chunks(64, 500))
        .write(new float[300_000]);
    root.createSoftLink("link", "readings");
    for (int i = 0; i < 10; i++) {
      root.createDataset("many/d" + i, DatasetSpec.of(Datatypes.FLOAT32, 3).shuffle().deflate(4))
          .write(new float[] {1, 2, 3});
    }
  }
}
