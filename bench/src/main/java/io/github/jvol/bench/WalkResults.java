package io.github.jvol.bench;

import java.util.Arrays;

/** What a walk has read, kept in two arrays so that keeping it costs the walk next to nothing. */
final class WalkResults {
  private final int[] indexes = new int[FieldData.GROUPS * FieldData.DATASETS_IN_GROUP];
  private final float[] values = new float[indexes.length * FieldData.DATASET_LENGTH];
  private int count;

  void add(int index, float[] dataset) {
    System.arraycopy(dataset, 0, values, count * FieldData.DATASET_LENGTH, dataset.length);
    indexes[count++] = index;
  }

  void check() {
    float[][] expected = FieldData.smallDatasets();
    int[] seen = new int[expected.length];
    for (int i = 0; i < count; i++) {
      int from = i * FieldData.DATASET_LENGTH;
      float[] dataset = Arrays.copyOfRange(values, from, from + FieldData.DATASET_LENGTH);
      FieldData.require(Arrays.equals(expected[indexes[i]], dataset), "the datasets' values");
      seen[indexes[i]]++;
    }
    FieldData.require(Arrays.stream(seen).allMatch(n -> n == FieldData.GROUPS), "the attributes");
  }
}
