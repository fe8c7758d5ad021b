package io.github.jvol.tck.model;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.jvol.Dataset;
import io.github.jvol.Memory;
import io.github.jvol.space.Selection;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;

/** A read or write through a file selection and a memory selection of as many elements. */
@SuppressWarnings("ArrayRecordComponent") // Transfers are never compared.
record TrialTransfer(boolean writes, Pick file, long[] memoryDims, Pick memory, int firstValue) {
  private static final int UNTOUCHED = -99;

  /** Draws one. Unless {@code scattered}, the memory is a plain array. */
  static TrialTransfer random(Random random, boolean writes, Pick file, boolean scattered) {
    int count = file.offsets().length;
    int firstValue = 1 + random.nextInt(9000);
    if (!scattered || count == 0) {
      long[] dims = {count};
      return new TrialTransfer(
          writes, file, dims, Pick.matching(Selection.all(), dims, at -> true), firstValue);
    }
    int rank = count == 1 ? random.nextInt(7) : 1 + random.nextInt(6);
    long[] dims = new long[rank];
    Pick memory = hyperslabOf(random, count, dims);
    if (rank > 0 && random.nextInt(3) == 0) {
      memory = Pick.points(random, dims, count, false);
    }
    return new TrialTransfer(writes, file, dims, memory, firstValue);
  }

  /** Spreads the count's factors over a hyperslab, and fills in dimensions that hold it. */
  private static Pick hyperslabOf(Random random, int elements, long[] dims) {
    int rank = dims.length;
    long[] start = new long[rank];
    long[] stride = new long[rank];
    long[] count = LongStream.generate(() -> 1).limit(rank).toArray();
    long[] block = count.clone();
    int rest = elements;
    for (int factor = 2; rest > 1; factor++) {
      for (; rest % factor == 0; rest /= factor) {
        long[] part = random.nextBoolean() ? count : block;
        int axis = random.nextInt(rank);
        part[axis] *= factor;
      }
    }
    int spaced = random.nextInt(rank + 1);
    for (int d = 0; d < rank; d++) {
      start[d] = random.nextInt(3) / 2;
      stride[d] = block[d] + (d == spaced || d == rank - 1 ? random.nextInt(3) : 0);
      dims[d] = start[d] + (count[d] - 1) * stride[d] + block[d] + random.nextInt(4) / 3;
    }
    return Pick.hyperslab(dims, start, stride, count, block);
  }

  /** Does it to a dataset and to the array that stands for it, and compares what is read. */
  void apply(Dataset dataset, int[] naive) {
    int[] buffer = new int[Pick.count(memoryDims)];
    Arrays.setAll(buffer, i -> writes ? (firstValue + i) % 30_000 : UNTOUCHED);
    int[] expected = buffer.clone();
    Memory selected = Memory.of(buffer).shaped(memoryDims).select(memory.selection());
    for (int i = 0; i < file.offsets().length; i++) {
      if (writes) {
        naive[file.offsets()[i]] = buffer[memory.offsets()[i]];
      } else {
        expected[memory.offsets()[i]] = naive[file.offsets()[i]];
      }
    }
    if (writes) {
      dataset.write(file.selection(), selected);
    } else {
      dataset.read(file.selection(), selected);
    }
    assertArrayEquals(expected, buffer, () -> "memory after " + this);
  }

  @Override
  public String toString() {
    return (writes ? "write " : "read ")
        + file
        + (writes ? " from " : " into ")
        + memory
        + " of int"
        + Arrays.toString(memoryDims);
  }
}
