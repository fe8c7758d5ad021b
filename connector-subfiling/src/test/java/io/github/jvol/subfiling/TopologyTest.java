package io.github.jvol.subfiling;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.jvol.error.InvalidException;
import io.github.jvol.spi.Filters;
import io.github.jvol.spi.Request;
import io.github.jvol.subfiling.Topology.Concentrator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TopologyTest {
  /** Listed node by node, the ranks are 0 2 5, 1 3 6 and 4. */
  private static final List<String> NODES = List.of("a", "b", "a", "b", "c", "a", "b");

  private static List<Integer> ranks(Topology.Rule rule) {
    return Topology.concentrators(NODES, rule, 99).stream().map(Concentrator::rank).toList();
  }

  private static Topology.Rule rule(Map<String, String> environment) {
    return new SubfilingSettings(Request.of("x", Filters.of(List::of)), environment).rule();
  }

  @Test
  void eachRulePicksItsPositions() {
    assertEquals(List.of(0, 1, 4), ranks(new Topology.PerNode(1)));
    assertEquals(List.of(0, 2, 1, 3, 4), ranks(new Topology.PerNode(2)));
    assertEquals(List.of(0, 1, 4), ranks(new Topology.EveryNth(3)));
    assertEquals(List.of(0), ranks(new Topology.EveryNth(7)));
    assertEquals(List.of(0), ranks(new Topology.Total(1)));
    assertEquals(List.of(0, 5, 3, 4), ranks(new Topology.Total(4)));
    assertEquals(List.of(0, 2, 5, 1, 3, 6, 4), ranks(new Topology.Total(50)));
    assertThrows(InvalidException.class, () -> ranks(new Topology.Total(0)));
  }

  @Test
  void subfilesAreDealtOutAndCapTheCount() {
    Topology.Rule rule = new Topology.PerNode(1);
    assertEquals(
        List.of(
            new Concentrator(0, List.of(0, 3)),
            new Concentrator(1, List.of(1, 4)),
            new Concentrator(4, List.of(2))),
        Topology.concentrators(NODES, rule, 5));
    assertEquals(List.of(new Concentrator(0, List.of(0))), Topology.concentrators(NODES, rule, 1));
    assertEquals(
        List.of(0, 1, 4, 0, 1),
        new SubfileLanes(new Striping(512, 5), Optional.of(rule)).concentrators(NODES));
  }

  @Test
  void theEnvironmentChoosesTheRule() {
    assertEquals(new Topology.PerNode(1), rule(Map.of()));
    assertEquals(new Topology.PerNode(3), rule(Map.of(SubfilingSettings.PER_NODE, "3")));
    assertEquals(new Topology.PerNode(3), rule(Map.of(SubfilingSettings.CRITERIA, "3")));
    assertEquals(new Topology.EveryNth(4), rule(Map.of(SubfilingSettings.CRITERIA, "1:4")));
    assertEquals(new Topology.Total(16), rule(Map.of(SubfilingSettings.CRITERIA, "3:0x10")));
    for (String bad : List.of("2:1", "1:0", "1:", "x")) {
      assertThrows(
          InvalidException.class, () -> rule(Map.of(SubfilingSettings.CRITERIA, bad)), bad);
    }
  }
}
