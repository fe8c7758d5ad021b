package io.github.jvol.hardening;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrowdTest {
  @Test
  void thirtyTwoThreadsWithLargeFilesFitASmallHeap(@TempDir Path folder) throws Exception {
    Path log = folder.resolve("log");
    String location = "native:" + folder + "/%s.h5?sync=false";
    Process crowd =
        Java.with(List.of("-Xmx256m", Crowd.class.getName(), location, "12", "512", "128"))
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
