package io.github.jvol.h5.storage;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.error.InvalidException;
import io.github.jvol.spi.Locking;
import io.github.jvol.spi.Options;
import io.github.jvol.type.Datatypes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreallocatorTest {
  @Test
  void largeBlocksAreCommittedAndDiscardedAsEver(@TempDir Path folder) throws IOException {
    try (FileStorage first = FileStorage.create(folder.resolve("first"), false, Locking.OFF)) {
      assumeTrue(first.willWrite(0, 1L << 30), "the folder is not on ext4");
      assertEquals(1L << 30, first.stamp().size());
    }
    // The last piece is small enough to wait in a buffer, from which a deletion takes it.
    int[] values = IntStream.range(0, (8 << 20) + 3).toArray();
    Path path = folder.resolve("a.h5");
    try (JvolFile file = Jvol.create(Location.of(path).with(Options.SYNC, false))) {
      long length = Files.size(path);
      DatasetSpec unsigned = DatasetSpec.of(Datatypes.UINT32, values.length);
      values[0] = -1;
      long[] wide = IntStream.of(values).asLongStream().toArray();
      assertThrows(
          InvalidException.class,
          () -> file.update(root -> root.createDataset("refused", unsigned).write(wide)));
      assertEquals(length, Files.size(path));

      file.update(
          root -> {
            root.createDataset("kept", values);
            root.createDataset("dropped", values);
            root.delete("dropped");
          });
    }
    try (JvolFile file = Jvol.open(path)) {
      assertEquals(List.of("kept"), file.root().names());
      assertArrayEquals(values, file.root().dataset("kept").readInts());
    }
  }
}
