package io.github.jvol.bench;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Options;
import io.github.jvol.type.Datatypes;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The C program's workloads through jvol's public API, with its defaults but for {@code sync}. */
final class JvolTasks {
  private JvolTasks() {}

  private static Location unsynced(Path file) {
    return Location.of("native", file.toString()).with(Options.SYNC, false);
  }

  private static Path create(Path file, Consumer<Group> content) {
    Jvol.create(unsynced(file), content).close();
    return file;
  }

  private static <T> T read(Location location, Function<Group, T> reader) {
    try (JvolFile file = Jvol.open(location)) {
      return reader.apply(file.root());
    }
  }

  static Task<Path> writeField(Path file, boolean compressed) {
    float[] field = FieldData.whole();
    DatasetSpec plain = DatasetSpec.of(Datatypes.FLOAT32, FieldData.dims());
    DatasetSpec spec = compressed ? plain.chunks(FieldData.chunk()).shuffle().deflate(4) : plain;
    return new Task<>(
        () -> create(file, root -> root.createDataset("field", spec).write(field)),
        JvolTasks::checkField);
  }

  static void checkField(Path file) {
    FieldData.checkStrided(read(Location.of(file), root -> root.dataset("field").readFloats()), 1);
  }

  static Task<float[]> readField(Path file, int step) {
    float[] sink = new float[FieldData.NZ * FieldData.NY * FieldData.NX / (step * step * step)];
    Arrays.fill(sink, 1);
    Selection selection = Selection.slice("::%d, ::%d, ::%d".formatted(step, step, step));
    return new Task<>(
        () ->
            read(
                Location.of(file),
                root -> {
                  root.dataset("field").read(selection, Memory.of(sink));
                  return sink;
                }),
        values -> FieldData.checkStrided(values, step));
  }

  static Task<List<float[]>> readBoxes(Location location) {
    List<long[]> corners = FieldData.corners();
    return new Task<>(
        () ->
            read(
                location,
                root -> {
                  Dataset field = root.dataset("field");
                  return corners.stream()
                      .map(corner -> field.readFloats(Selection.box(corner, FieldData.box())))
                      .toList();
                }),
        FieldData::checkBoxes);
  }

  static Task<Path> createObjects(Path file) {
    float[][] values = FieldData.smallDatasets();
    return new Task<>(
        () ->
            create(
                file,
                root -> {
                  for (int g = 0; g < FieldData.GROUPS; g++) {
                    Group group = root.createGroup("g" + g);
                    for (int i = 0; i < values.length; i++) {
                      group.createDataset("d" + i, values[i]).attributes().put("index", i);
                    }
                  }
                }),
        JvolTasks::checkObjects);
  }

  static void checkObjects(Path file) {
    walk(file).check();
  }

  static Task<WalkResults> walkObjects(Path file) {
    return new Task<>(() -> walk(file), WalkResults::check);
  }

  private static WalkResults walk(Path file) {
    WalkResults found = new WalkResults();
    try (JvolFile open = Jvol.open(file)) {
      open.root()
          .visit(
              entry -> {
                if (entry.node() instanceof Dataset dataset) {
                  int index = dataset.attributes().get("index").readInt();
                  found.add(index, dataset.readFloats());
                }
              });
    }
    return found;
  }

  static Task<Long> append(Path file, boolean exclusive) {
    Location location = unsynced(file).with(Options.EXCLUSIVE, exclusive);
    float[] field = FieldData.first(FieldData.APPENDS * FieldData.ROW);
    float[][] rows = new float[FieldData.APPENDS][];
    Arrays.setAll(rows, i -> Arrays.copyOfRange(field, i * FieldData.ROW, (i + 1) * FieldData.ROW));
    return new Task<>(
        () -> {
          try (JvolFile log =
              Jvol.create(location, root -> root.createDataset("rows", HistoryTasks.ROWS))) {
            for (float[] row : rows) {
              log.update(root -> root.dataset("rows").append(row));
            }
            return log.epoch().number();
          }
        },
        epoch -> {
          float[] stored = read(Location.of(file), root -> root.dataset("rows").readFloats());
          FieldData.require(Arrays.equals(field, stored), "the rows");
          FieldData.require(epoch == 1 + rows.length, "the epochs");
        });
  }
}
