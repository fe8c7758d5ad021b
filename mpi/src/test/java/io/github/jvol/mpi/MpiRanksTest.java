package io.github.jvol.mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.collective.testing.CommunicatorContract;
import io.github.jvol.error.InvalidException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(150)
class MpiRanksTest {
  /** One rank of the test below. */
  static final class Rank {
    public static void main(String[] arguments) {
      assertTrue(MpiRanks.isLaunched());
      MpiRanks.run(CommunicatorContract::check);
      assertThrows(InvalidException.class, () -> MpiRanks.run(ranks -> {}));
      System.out.println("kept the contract");
    }
  }

  @Tag("interop")
  @ParameterizedTest
  @EnumSource
  void processesKeepTheContract(Mpiexec launcher, @TempDir Path folder) throws Exception {
    Mpiexec.Result result = launcher.run(folder, 3, Rank.class);
    assertEquals(0, result.status(), result.output());
    assertEquals(
        3, Pattern.compile("kept the contract").matcher(result.output()).results().count());
  }
}
