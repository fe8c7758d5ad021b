package io.github.jvol.bench;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Options;
import io.github.jvol.type.Datatypes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The contiguous field in four subfiles on one disk, or in one native file. */
final class SubfilingTasks {
  private SubfilingTasks() {}

  private static Location store(Path folder, boolean striped, float[] field) throws IOException {
    String name = Files.createDirectories(folder).resolve("field.h5").toString();
    Location location =
        striped
            ? Location.of("subfiling", name).with("subfiles", "4")
            : Location.of("native", name);
    DatasetSpec spec = DatasetSpec.of(Datatypes.FLOAT32, FieldData.dims());
    Jvol.replace(
            location.with(Options.SYNC, false),
            root -> root.createDataset("field", spec).write(field))
        .close();
    return location;
  }

  private static float[] load(Location location, float[] sink) {
    try (JvolFile file = Jvol.open(location)) {
      file.root().dataset("field").read(Selection.all(), Memory.of(sink));
      return sink;
    }
  }

  static Task<Location> write(Path folder, boolean striped) {
    float[] field = FieldData.whole();
    return new Task<>(
        () -> store(folder, striped, field),
        location -> FieldData.checkStrided(load(location, new float[field.length]), 1));
  }

  /** Each round starts by removing the workload's own folder, so the input lies beside it. */
  static Task<float[]> read(Path folder, boolean striped) {
    float[] sink = FieldData.whole();
    try {
      Location location = store(folder.resolveSibling("subfiling-input"), striped, sink);
      Arrays.fill(sink, 1);
      return new Task<>(() -> load(location, sink), values -> FieldData.checkStrided(values, 1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
