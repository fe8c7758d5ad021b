package io.github.jvol.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The data of the C program's workloads, and the checks of what was read. */
final class FieldData {
  static final int NZ = 256;
  static final int NY = 512;
  static final int NX = 512;
  static final int GROUPS = 50;
  static final int DATASETS_IN_GROUP = 1000;
  static final int DATASET_LENGTH = 16;
  static final int APPENDS = 5000;
  static final int ROW = 256;

  private static final int BOXES = 2000;

  private FieldData() {}

  static long[] dims() {
    return new long[] {NZ, NY, NX};
  }

  static long[] chunk() {
    return new long[] {16, 128, 128};
  }

  static long[] box() {
    return new long[] {4, 16, 16};
  }

  private static int next(int state) {
    return state * 1664525 + 1013904223;
  }

  /** Returns 256 MiB of a smooth signal plus noise, in steps of 1/64. */
  static float[] whole() {
    return first(NZ * NY * NX);
  }

  static float[] first(int count) {
    double[] across = new double[NX];
    double[] down = new double[NY];
    Arrays.setAll(across, x -> 20 * Math.sin(x / 40.0));
    Arrays.setAll(down, y -> Math.cos(y / 55.0));
    float[] field = new float[count];
    int state = 1;
    for (int i = 0; i < count; i++) {
      int z = i / (NY * NX);
      double smooth = 280 + across[i % NX] * down[i / NX % NY] + z / 10.0;
      state = next(state);
      field[i] = (float) ((Math.floor(smooth * 64) + (state >>> 28)) / 64);
    }
    return field;
  }

  /** Returns the values of the small datasets of a group. */
  static float[][] smallDatasets() {
    float[] field = first(DATASETS_IN_GROUP + DATASET_LENGTH);
    float[][] datasets = new float[DATASETS_IN_GROUP][];
    Arrays.setAll(datasets, i -> Arrays.copyOfRange(field, i, i + DATASET_LENGTH));
    return datasets;
  }

  static List<long[]> corners() {
    List<long[]> corners = new ArrayList<>();
    int state = 7;
    while (corners.size() < BOXES) {
      long[] corner = new long[3];
      for (int d = 0; d < 3; d++) {
        state = next(state);
        corner[d] = (state >>> 8) % (dims()[d] - box()[d]);
      }
      corners.add(corner);
    }
    return corners;
  }

  static void checkStrided(float[] values, int step) {
    check(whole(), values, new long[3], new long[] {NZ / step, NY / step, NX / step}, step);
  }

  static void checkBoxes(List<float[]> boxes) {
    float[] field = whole();
    List<long[]> corners = corners();
    for (int i = 0; i < BOXES; i++) {
      check(field, boxes.get(i), corners.get(i), box(), 1);
    }
  }

  private static void check(float[] field, float[] values, long[] start, long[] count, int step) {
    int i = 0;
    for (long z = start[0]; z < start[0] + count[0] * step; z += step) {
      for (long y = start[1]; y < start[1] + count[1] * step; y += step) {
        for (long x = start[2]; x < start[2] + count[2] * step; x += step) {
          require(values[i++] == field[(int) ((z * NY + y) * NX + x)], "the field's values");
        }
      }
    }
  }

  static void require(boolean right, String what) {
    if (!right) {
      throw new IllegalStateException(what + " are wrong");
    }
  }
}
