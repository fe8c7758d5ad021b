package io.github.jvol.collective;

import io.github.jvol.collective.testing.CommunicatorContract;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(150)
class ThreadRanksTest {
  @ParameterizedTest
  @ValueSource(ints = {3, 4, 13})
  void threadsKeepTheContract(int count) {
    ThreadRanks.run(count, CommunicatorContract::check);
  }
}
