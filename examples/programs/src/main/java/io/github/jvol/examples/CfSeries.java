package io.github.jvol.examples;

import static io.github.jvol.type.Datatypes.FLOAT32;
import static io.github.jvol.type.Datatypes.FLOAT64;

import io.github.jvol.Dataset;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Memory;
import io.github.jvol.Netcdf;
import io.github.jvol.space.Shape;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Adds a time step to a netCDF file that follows the CF conventions, and makes the file first if
 * there is none.
 *
 * <p>Usage: {@code CfSeries FILE HOUR}.
 */
public final class CfSeries {
  private CfSeries() {}

  public static void main(String[] args) {
    Path path = Path.of(args[0]);
    Memory hour = Memory.of(new double[] {Double.parseDouble(args[1])});
    Memory field = Memory.of(new float[][] {{271, 272, 273}, {281, 282, 283}});
    try (JvolFile file =
        Files.exists(path) ? Jvol.edit(path) : Jvol.create(path, CfSeries::define)) {
      file.update(root -> Netcdf.of(root).append("time", Map.of("time", hour, "tas", field)));
    }
  }

  private static void define(Group root) {
    Netcdf nc = Netcdf.create(root);
    root.attributes().put("Conventions", "CF-1.8");
    nc.createDimension("time", Shape.UNLIMITED);
    nc.createVariable("time", FLOAT64, "time").attributes().put("units", "hours since 2026-01-01");
    nc.createCoordinates("lat", Memory.of(new float[] {50, 60}))
        .attributes()
        .put("units", "degrees_north");
    nc.createCoordinates("lon", Memory.of(new float[] {0, 10, 20}))
        .attributes()
        .put("units", "degrees_east");
    Dataset tas =
        nc.createVariable("tas", FLOAT32, spec -> spec.deflate(4).fill(-999), "time", "lat", "lon");
    tas.attributes().put("standard_name", "air_temperature");
    tas.attributes().put("units", "K");
  }
}
