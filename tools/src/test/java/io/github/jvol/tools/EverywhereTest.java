package io.github.jvol.tools;

import static io.github.jvol.tools.Outcome.assertFails;
import static io.github.jvol.tools.Outcome.output;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.h5.testing.WebServer;
import io.github.jvol.s3.testing.Minio;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The everyday commands give on each connector and in each place what they give for a file. */
class EverywhereTest {
  @TempDir Path folder;
  private Path csv;
  private Path plain;

  @BeforeEach
  void make() throws IOException {
    csv = Files.writeString(folder.resolve("in.csv"), "1,2.5\n,4.5\n");
    plain = folder.resolve("plain.h5");
    fill(plain);
  }

  private void fill(Object location) {
    output("import", csv, location, "--to", "/g/a", "--chunks", "1,2");
  }

  private void assertReads(String location) {
    assertEquals("", output("verify", location, "--all-epochs") + output("diff", plain, location));
    assertEquals(
        output("dump", plain, "--format", "json"), output("dump", location, "--format", "json"));
    assertEquals(
        output("ls", plain, "--format", "json", "--depth", 1),
        output("ls", location, "--format", "json", "--depth", 1));
    String stats = output("stats", location).replaceAll(" +", " ");
    assertTrue(stats.contains("/g/a 4 1 1.0 4.5 2.66666667 "), stats);
  }

  private void assertChanges(String location) {
    if (location.startsWith("zarr:")) {
      assertFails("create-only", "rm", location, "/g");
    } else {
      output("tag", location, "first");
      assertFails("fraction", "import", csv, location, "--to", "/bad", "--type", "int8");
      output("import", csv, location, "--to", "/b");
      output("attr", location, "/b", "units", "K");
      output("mv", location, "/b", "/c");
      output("rm", location, "/g/a");
      assertEquals("\"K\"\n", output("attr", location, "/c", "units"));
      assertEquals(
          new Outcome(1, "+ /c: dataset\n- /g/a: dataset\n", ""),
          Outcome.of("diff", location, "--epoch", "first"));
      output("restore", location, "--epoch", "first");
    }
    assertReads(location);
  }

  @ParameterizedTest
  @ValueSource(strings = {"subfiling:@.h5", "daos-sim:@.db", "zarr:@.zarr", "zarr:@.zip"})
  void onEachConnector(String pattern) {
    String location = pattern.replace("@", folder.resolve("run").toString());
    fill(location);
    assertChanges(location);
  }

  @Test
  void onAWebServer() {
    for (String name : new String[] {"run.zarr", "run.zip"}) {
      fill("zarr:" + folder.resolve(name));
    }
    fill("subfiling:" + folder.resolve("stub.h5"));
    try (WebServer server = new WebServer(folder)) {
      for (String name : new String[] {"plain.h5", "run.zarr", "run.zip"}) {
        assertFails("can only be read", "rm", server.url(name), "/g");
        assertReads(server.url(name));
      }
      assertFails("subfiles", "ls", server.url("stub.h5"));
    }
  }

  @ParameterizedTest
  @Tag("interop")
  @ValueSource(strings = {"s3://@.h5", "s3-kv://@", "zarr:s3://@.zarr", "zarr:s3://@.zip"})
  void inS3(String pattern) throws IOException {
    Minio minio = Minio.shared();
    String location =
        pattern.replace("@", minio.newPrivateBucket() + "/run") + "?endpoint=" + minio.endpoint();
    fill(location);
    assertChanges(location);
    assertArrayEquals(picture(plain), picture(location));
  }

  private byte[] picture(Object location) throws IOException {
    Path png = folder.resolve("plot.png");
    output("plot", location, "/g/a", "-o", png);
    return Files.readAllBytes(png);
  }
}
