import org.jspecify.annotations.NullMarked;

/** The compatibility kit. Start at {@link io.github.jvol.tck.CompatibilityKit}. */
@NullMarked
module io.github.jvol.tck {
  requires transitive io.github.jvol;
  requires transitive org.junit.jupiter.api;
  requires com.fasterxml.jackson.databind;
  requires com.google.common;
  requires io.github.jvol.collective;
  requires io.github.jvol.connectors;
  requires java.management;
  requires jdk.management;

  exports io.github.jvol.tck;

  opens io.github.jvol.tck to
      org.junit.platform.commons;
  opens io.github.jvol.tck.rules to
      org.junit.platform.commons;
}
