package io.github.jvol.tck.generated;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A sample of what {@code bench/faults} runs. An SPI type that has no faults yet fails it. */
class GeneratedFaultsTest {
  private final List<String> faults = FaultyConnector.faults();

  @Test
  @Tag("interop") // It needs no tools, only time.
  void kitCatchesASampleOfTheFaults() throws IOException {
    Set<Pattern> excused = FaultHunt.excuses().keySet();
    List<String> sample = new ArrayList<>(faults);
    sample.removeIf(fault -> excused.stream().anyMatch(pattern -> pattern.matcher(fault).find()));
    assertTrue(sample.size() >= 300, sample.size() + " faults");
    long seed = Long.getLong("jvol.tck.seed", 1);
    Collections.shuffle(sample, new Random(seed));
    sample = sample.subList(0, 15);
    FaultHunt hunt = new FaultHunt(sample, List.of());
    assertEquals(
        List.of(),
        sample.stream().filter(fault -> hunt.catcher(fault).isEmpty()).toList(),
        "the survivors, with seed " + seed);
  }

  @Test
  void everyListedPatternNamesAFault() throws IOException {
    for (Pattern pattern : FaultHunt.excuses().keySet()) {
      assertTrue(faults.stream().anyMatch(pattern.asPredicate()), pattern.pattern());
    }
  }

  @Test
  void typeWithoutFaultsSaysHowToAddThem() {
    AssertionError refusal =
        assertThrows(
            AssertionError.class, () -> new Anatomy().of("Store.later:result", BitSet.class));
    assertTrue(refusal.getMessage().contains("Anatomy.basic"), refusal.getMessage());
  }
}
