package io.github.jvol.hardening;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrowdTest {
  @Test
  void thirtyTwoThreadsWithLargeFilesFitASmallHeap(@TempDir Path folder) throws Exception {
    fits(folder, "12", "128");
  }

  @Test
  @Tag("interop") // It needs no tools, only time.
  void soDoTheirStrings(@TempDir Path folder) throws Exception {
    fits(folder, "6", "strings");
  }

  private static void fits(Path folder, String mebibytes, String writes) throws Exception {
    Path log = folder.resolve("log");
    String location = "native:" + folder + "/%s.h5?sync=false";
    Process crowd =
        Java.with(List.of("-Xmx256m", Crowd.class.getName(), location, mebibytes, "512", writes))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertTrue(crowd.waitFor(3, TimeUnit.MINUTES), "it hangs");
      assertEquals(0, crowd.exitValue(), Files.readString(log));
    } finally {
      crowd.destroyForcibly();
    }
  }
}
