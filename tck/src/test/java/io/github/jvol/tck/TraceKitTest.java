package io.github.jvol.tck;

import io.github.jvol.Location;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(WithoutHeavyRules.class)
class TraceKitTest extends CompatibilityKit {
  @Override
  protected Subject subject(Path folder) {
    return Subject.at(
        Location.parse("trace:memory:").with("log", folder.resolve("log").toString()));
  }
}
