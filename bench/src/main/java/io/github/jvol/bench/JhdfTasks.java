package io.github.jvol.bench;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.Dataset;
import io.jhdf.api.DatasetCreationOptions;
import io.jhdf.api.Group;
import io.jhdf.api.Node;
import io.jhdf.api.WritableGroup;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The workloads that jHDF can do. It has no strides, and cannot change a file. */
final class JhdfTasks {
  private JhdfTasks() {}

  private static int[] ints(long[] values) {
    return Arrays.stream(values).mapToInt(Math::toIntExact).toArray();
  }

  static Task<Path> writeField(Path file, boolean compressed) {
    FloatBuffer flat = FloatBuffer.wrap(FieldData.whole());
    float[][][] field = new float[FieldData.NZ][FieldData.NY][FieldData.NX];
    Arrays.stream(field).flatMap(Arrays::stream).forEachOrdered(flat::get);
    DatasetCreationOptions options =
        compressed
            ? DatasetCreationOptions.builder()
                .chunkDimensions(ints(FieldData.chunk()))
                .shuffle()
                .deflate(4)
                .build()
            : DatasetCreationOptions.DEFAULT;
    return new Task<>(
        () -> {
          try (WritableHdfFile written = HdfFile.write(file)) {
            written.putDataset("field", field, options);
          }
          return file;
        },
        JvolTasks::checkField);
  }

  static Task<float[]> readField(Path file) {
    return new Task<>(
        () -> {
          try (HdfFile open = new HdfFile(file)) {
            return (float[]) open.getDatasetByPath("field").getDataFlat();
          }
        },
        values -> FieldData.checkStrided(values, 1));
  }

  static Task<List<Object>> readBoxes(Path file) {
    List<long[]> corners = FieldData.corners();
    return new Task<>(
        () -> {
          try (HdfFile open = new HdfFile(file)) {
            Dataset field = open.getDatasetByPath("field");
            return corners.stream()
                .map(corner -> field.getData(corner, ints(FieldData.box())))
                .toList();
          }
        },
        boxes -> FieldData.checkBoxes(boxes.stream().map(box -> flat((float[][][]) box)).toList()));
  }

  private static float[] flat(float[][][] box) {
    FloatBuffer flat = FloatBuffer.allocate(box.length * box[0].length * box[0][0].length);
    Arrays.stream(box).flatMap(Arrays::stream).forEachOrdered(flat::put);
    return flat.array();
  }

  static Task<Path> createObjects(Path file) {
    float[][] values = FieldData.smallDatasets();
    return new Task<>(
        () -> {
          try (WritableHdfFile written = HdfFile.write(file)) {
            for (int g = 0; g < FieldData.GROUPS; g++) {
              WritableGroup group = written.putGroup("g" + g);
              for (int i = 0; i < values.length; i++) {
                group.putDataset("d" + i, values[i]).putAttribute("index", i);
              }
            }
          }
          return file;
        },
        JvolTasks::checkObjects);
  }

  static Task<WalkResults> walkObjects(Path file) {
    return new Task<>(
        () -> {
          WalkResults found = new WalkResults();
          try (HdfFile open = new HdfFile(file)) {
            walk(open, found);
          }
          return found;
        },
        WalkResults::check);
  }

  private static void walk(Group group, WalkResults found) {
    for (Node node : group) {
      if (node instanceof Dataset dataset) {
        int index = (Integer) dataset.getAttribute("index").getData();
        found.add(index, (float[]) dataset.getDataFlat());
      } else if (node instanceof Group inner) {
        walk(inner, found);
      }
    }
  }
}
