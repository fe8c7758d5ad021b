package io.github.jvol.tck;

import io.github.jvol.Location;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(WithoutHeavyRules.class)
class DaosKitTest extends CompatibilityKit {
  @Override
  protected Subject subject(Path folder) {
    return Subject.at(
        Location.of("daos-sim", "kit").with("pool", folder.toString()).with("targets", "1"));
  }
}
