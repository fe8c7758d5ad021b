package io.github.jvol.examples;

import io.github.jvol.Attributes;
import io.github.jvol.Dataset;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Values;
import io.github.jvol.space.Selection;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/**
 * Reads a netCDF-4 variable one step of its first dimension at a time, and prints each step's mean.
 * It follows the CF conventions for packed and missing values.
 *
 * <p>Usage: {@code NetcdfSlices FILE VARIABLE}.
 */
public final class NetcdfSlices {
  private NetcdfSlices() {}

  public static void main(String[] args) {
    printMeans(Path.of(args[0]), args[1], System.out);
  }

  static void printMeans(Path path, String name, PrintStream out) {
    try (JvolFile file = Jvol.open(path)) {
      Dataset variable = file.root().dataset(name);
      Attributes attributes = variable.attributes();
      double scale = attributes.find("scale_factor").map(Values::readDouble).orElse(1.0);
      double offset = attributes.find("add_offset").map(Values::readDouble).orElse(0.0);
      double missing = attributes.find("_FillValue").map(Values::readDouble).orElse(Double.NaN);
      String units = attributes.find("units").map(Values::readString).orElse("");

      Dataset axis = variable.dimensions().coordinates(0).orElseThrow();
      double[] steps = axis.readDoubles();

      for (int i = 0; i < variable.shape().dim(0); i++) {
        double mean =
            Arrays.stream(variable.readDoubles(Selection.index(i)))
                .filter(value -> value != missing && !Double.isNaN(value))
                .average()
                .orElse(Double.NaN);
        out.printf(
            Locale.ROOT, "%s %s: %.3f %s%n", axis.name(), steps[i], mean * scale + offset, units);
      }
    }
  }
}
