package io.github.jvol.spi;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Set;
import org.junit.jupiter.api.Test;

class CapabilityTest {
  /** Released connectors call it, and would claim whatever joined this list. */
  @Test
  void allExceptIsFrozen() {
    assertEquals(
        "[write, hard-links, soft-links, external-links, named-types, variable-length, references,"
            + " creation-order, filters, resize, encoded-chunks]",
        Capability.allExcept(Capability.PERSISTENCE).toString());
  }

  @Test
  void aLaterCapabilityIsDeclaredOnlyByName() {
    Descriptor bare = Descriptor.of(1, "old", "1", "");
    Set<Capability> all = Set.of(Capability.values());
    assertEquals(Capability.allExcept(), bare.withCapabilities(all).capabilities());
    assertEquals(
        Set.of(Capability.WRITE, Capability.DETAILS),
        bare.adding(Capability.DETAILS).withCapabilities(Set.of(Capability.WRITE)).capabilities());
  }
}
