import org.jspecify.annotations.NullMarked;

/** The subfiling connector: the native format, striped over several files. */
@NullMarked
module io.github.jvol.subfiling {
  requires io.github.jvol.connectors;
  requires io.github.jvol.h5;
  requires transitive io.github.jvol.spi;

  exports io.github.jvol.subfiling;

  provides io.github.jvol.spi.Connector with
      io.github.jvol.subfiling.SubfilingConnector;
}
