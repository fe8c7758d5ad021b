package io.github.jvol.tck;

import io.github.jvol.Location;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(WithoutHeavyRules.class)
class SubfilingTwelveKitTest extends CompatibilityKit {
  @Override
  protected Subject subject(Path folder) {
    return Subject.at(
        Location.of("subfiling", folder.toString()).with("subfiles", "12").with("stripe", "64KiB"));
  }
}
