package io.github.jvol.examples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.jvol.Dataset;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.space.Selection;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
  @TempDir Path folder;
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final PrintStream out = new PrintStream(printed, true, StandardCharsets.UTF_8);

  private List<String> lines() {
    return printed.toString(StandardCharsets.UTF_8).lines().toList();
  }

  @Test
  @Timeout(120)
  void aFollowerSeesEveryRecordOfAnotherProcessOnce() throws Exception {
    Path log = folder.resolve("log.h5");
    Process writer =
        Java.with(InstrumentLog.class.getName(), "write", log.toString(), "150")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    while (!Files.exists(log) && writer.isAlive()) {
      Thread.sleep(5);
    }
    InstrumentLog.follow(Location.of(log), out);
    assertEquals(0, writer.waitFor());
    assertEquals(
        IntStream.range(0, 150).mapToObj(i -> "Reading[sequence=" + i).toList(),
        lines().stream().map(line -> line.substring(0, line.indexOf(','))).toList());
  }

  @Test
  void aPackedVariableIsAveragedWithoutItsMissingValues() {
    Path path = folder.resolve("air.nc");
    Jvol.create(
            path,
            root -> {
              Dataset time = root.createDataset("time", new double[] {6, 12});
              Dataset air =
                  root.createDataset("air", Memory.of(new short[] {10, 30, -1, 50}).shaped(2, 2));
              air.attributes().put("scale_factor", 0.5);
              air.attributes().put("add_offset", 270.0);
              air.attributes().put("_FillValue", new short[] {-1});
              air.attributes().put("units", "K");
              air.dimensions().attach(0, time);
            })
        .close();
    NetcdfSlices.printMeans(path, "air", out);
    assertEquals(List.of("time 6.0: 280.000 K", "time 12.0: 295.000 K"), lines());
  }

  @Test
  void aFixIsAnEpochAndCanBeTakenBack() {
    Path path = folder.resolve("run.h5");
    Jvol.create(path, root -> root.createDataset("gain", new float[] {1, 20, 3})).close();
    FixAndRecover.run(path, "gain", Selection.index(1), 2, out);
    assertEquals(
        List.of(
            "~ /gain: 1 of 3 elements differ; at [1] 20.0 became 2.0",
            "epoch 3 has the old value again"),
        lines());
    try (JvolFile file = Jvol.open(path)) {
      assertArrayEquals(new float[] {1, 2, 3}, file.at(2).root().dataset("gain").readFloats());
      assertArrayEquals(new float[] {1, 20, 3}, file.root().dataset("gain").readFloats());
    }
  }
}
