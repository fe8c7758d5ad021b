package io.github.jvol.tck;

import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtendWith;

/** The outside connector, which the build puts on the plugin path and not on the class path. */
@ExtendWith(WithoutHeavyRules.class)
class FolderKitTest extends CompatibilityKit {
  @Override
  protected Subject subject(Path folder) {
    return Subject.at("folder:" + folder);
  }
}
