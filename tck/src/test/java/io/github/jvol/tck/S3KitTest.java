package io.github.jvol.tck;

import io.github.jvol.s3.testing.Minio;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;

@Tag("interop")
class S3KitTest extends CompatibilityKit {
  @Override
  protected Subject subject(Path folder) {
    Minio minio = Minio.shared();
    return Subject.at("s3://" + minio.newPrivateBucket() + "/kit?endpoint=" + minio.endpoint())
        .withTimeout(Duration.ofMinutes(5));
  }
}
