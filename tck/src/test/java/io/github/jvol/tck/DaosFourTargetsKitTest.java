package io.github.jvol.tck;

import io.github.jvol.Location;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("interop") // It needs no tools, but would double the time of a plain build's daos-sim run.
@ExtendWith(WithoutHeavyRules.class)
class DaosFourTargetsKitTest extends CompatibilityKit {
  @Override
  protected Subject subject(Path folder) {
    return Subject.at(
        Location.of("daos-sim", "kit").with("pool", folder.toString()).with("targets", "4"));
  }
}
