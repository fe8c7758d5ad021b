package io.github.jvol.spi;

import static org.junit.jupiter.api.Assertions.assertEquals;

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
}
