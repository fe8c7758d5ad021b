package io.github.jvol.tck;

import io.github.jvol.Location;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(WithoutHeavyRules.class)
class SubfilingOddStripeKitTest extends CompatibilityKit {
  @Override
  protected Subject subject(Path folder) {
    return Subject.at(
        Location.of("subfiling", folder.toString()).with("subfiles", "3").with("stripe", "777"));
  }
}
