package io.github.jvol.h5.write;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.error.JvolException;
import io.github.jvol.h5.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Changing a damaged file succeeds, or fails with one of our errors and commits nothing. */
class DamagedFileTest {
  @Test
  @Timeout(120)
  void changeFailsCleanly(@TempDir Path folder) throws IOException {
    Random random = new Random(Long.getLong("jvol.seed", 1));
    int rounds = Integer.getInteger("jvol.rounds", 10);
    int refused = 0;
    Samples.unpack(folder);
    for (Path sample : Samples.list(folder)) {
      byte[] whole = Files.readAllBytes(sample);
      for (int i = 0; whole.length < 200_000 && i < rounds; i++) {
        byte[] damaged = whole.clone();
        for (int flips = 0; flips < 3; ) {
          int at = random.nextInt(damaged.length);
          if (damaged[at] != 0) {
            damaged[at] ^= (byte) (1 << random.nextInt(8));
            flips++;
          }
        }
        refused += isRefused(Files.write(folder.resolve("damaged.h5"), damaged)) ? 1 : 0;
      }
    }
    assertTrue(refused > 0);
  }

  private static boolean isRefused(Path path) {
    try (JvolFile file = Jvol.edit(TestFiles.at(path))) {
      try {
        file.update(
            root -> {
              TwinChanges changes = new TwinChanges(root);
              changes.change();
              changes.delete();
            });
        return false;
      } catch (JvolException e) {
        assertEquals(0, file.refresh());
        return true;
      }
    } catch (JvolException e) {
      return true;
    }
  }
}
