package io.github.jvol.collective;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.InvalidException;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The published formulas and examples of SSlib and HDF5. */
class PlanningTest {
  private static Shares shares(long elements, int size, int ranks, String settings) {
    return Shares.of(
        elements,
        size,
        TwoPhaseSettings.DEFAULT.with(settings),
        Collections.nCopies(ranks, "node"),
        96);
  }

  /** In the third row SSlib rounds down, and leaves the last element without an owner. */
  @ParameterizedTest
  @CsvSource({
    "1000000, 8, 8, 4, 4, 262144",
    "300000, 4, 16, 8, 3, 131072",
    "1048577, 1, 2, 2, 2, 1048576",
    "1000000, 8, 32, -1, 1, 1000000",
    "1000000, 8, 33, -1, 2, 524288",
    "0, 8, 4, 4, 0, 1"
  })
  void sharesFollowTheFormula(long elements, int size, int ranks, int most, int count, long share) {
    Shares shares = shares(elements, size, ranks, "maxaggtasks=" + most);
    assertEquals(count, shares.ranks().size());
    assertEquals(share, shares.share());
  }

  @Test
  void everyElementHasAnOwnerAndNoRankTwoShares() {
    Random random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      long elements = 1 + random.nextLong(1L << random.nextInt(1, 56));
      int ranks = 1 + random.nextInt(70);
      String settings =
          "maxaggtasks=%d;minbufsize=%d;alignment=%d;tpn=%d"
              .formatted(random.ints(4, 1, 100).boxed().toArray());
      Shares shares = shares(elements, 1 + random.nextInt(24), ranks, settings);
      assertTrue(shares.ownerOf(elements - 1) < ranks, settings);
      assertEquals(shares.ranks().size(), Set.copyOf(shares.ranks()).size(), settings);
    }
  }

  @Test
  void eachNodeGetsOneAggregatorBeforeAnyGetsTwo() {
    String eight = "maxaggtasks=8;aggbase=0";
    List<Integer> expected = List.of(0, 4, 1, 5, 2, 6, 3, 7);
    assertEquals(expected, shares(1 << 24, 8, 8, eight + ";tpn=4").ranks());
    List<String> nodes = List.of("a", "a", "a", "a", "b", "b", "b", "b");
    assertEquals(
        expected, Shares.of(1 << 24, 8, TwoPhaseSettings.DEFAULT.with(eight), nodes, 0).ranks());
    assertEquals(List.of(7, 3), shares(1 << 24, 8, 8, "maxaggtasks=2;aggbase=7;tpn=4").ranks());
  }

  @Test
  void aChunkGoesToTheWriterWithTheFewestSoFar() {
    int[] owned = new int[3];
    assertEquals(
        List.of(0, 1, 0, 2),
        Stream.of(List.of(0, 1, 2), List.of(0, 1), List.of(0), List.of(1, 2))
            .map(ranks -> ranks.stream().map(Writers::of).reduce(Writers::and).orElseThrow())
            .map(writers -> writers.elect(owned))
            .toList());
  }

  @Test
  void settingsTakeUnitsAndIgnoreBlanks() {
    assertEquals(
        new TwoPhaseSettings(1024, 2 << 20, 3, 1, 1L << 30, false, 5, 16),
        TwoPhaseSettings.DEFAULT.with(
            " minbufsize=1k; alignment = 2M;;MaxAggTasks=3;sendqueue=1;aggbuflimit=1GiB;"
                + "asynchdf5=no;aggbase=5;tpn=16;\r\n"));
    assertTrue(TwoPhaseSettings.DEFAULT.with("off").isOff());
    assertEquals(TwoPhaseSettings.DEFAULT, TwoPhaseSettings.DEFAULT.with("off;on"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "colour=red",
        "sendqueue=0",
        "tpn",
        "off=no",
        "aggbuflimit=1.5M",
        "alignment=9999999999999G",
        "asynchdf5=perhaps"
      })
  void aBadSettingIsNamed(String text) {
    String message =
        assertThrows(InvalidException.class, () -> TwoPhaseSettings.DEFAULT.with(text))
            .getMessage();
    assertTrue(message.contains(text.split("=", 2)[0]), message);
  }
}
