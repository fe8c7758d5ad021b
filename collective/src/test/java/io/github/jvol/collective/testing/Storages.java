package io.github.jvol.collective.testing;

import io.github.jvol.Location;
import java.nio.file.Path;

/** The persistent connectors, each with the options that make it work hardest. */
public enum Storages {
  NATIVE("native", ""),
  SUBFILING("subfiling", "&subfiles=3&stripe=777"),
  DAOS_SIM("daos-sim", "&targets=2&pool=%s/pool");

  private final String connector;
  private final String options;

  Storages(String connector, String options) {
    this.connector = connector;
    this.options = options;
  }

  public Location at(Path folder, String name) {
    String file = folder.resolve(connector + "-" + name + ".h5").toString();
    return Location.parse(connector + ":" + file + "?sync=false" + options.formatted(folder));
  }
}
