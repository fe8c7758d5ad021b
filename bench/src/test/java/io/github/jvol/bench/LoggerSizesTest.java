package io.github.jvol.bench;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoggerSizesTest {
  @ParameterizedTest
  @CsvSource({
    "rows-deflate, native, false, 1000, 1024",
    "strings-deflate, native, true, 500, 1024",
    "groups-ordered, native, false, 1000, 3072",
    "attributes-ordered, native, false, 1000, 3072",
    "rows-deflate, key-value, false, 300, 2048",
    "groups, key-value, false, 300, 3072",
    "strings-deflate, daos-sim, false, 100, 4096",
  })
  void aCommitCostsAboutWhatItChanged(
      String logger, String connector, boolean reopen, int commits, int limit) throws IOException {
    long bytes = LoggerSizes.overhead(LoggerSizes.named(logger), connector, commits, reopen);
    assertTrue(bytes <= limit, bytes + " bytes a commit");
  }
}
