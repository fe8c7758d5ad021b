package io.github.jvol.tck;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.tck.harness.Clause;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Specification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the specification, its tests and the SPI's citations in step. */
class SpecificationTest {
  private final List<String> numbers =
      Specification.clauses().stream().map(Clause::number).toList();

  @Test
  void everyRuleHasOneTestAndEveryTestOneRule() {
    RuleChecks.sameMembers(Set.copyOf(numbers), numbers, "the rules' numbers");
    RuleChecks.sameMembers(
        numbers, RuleMethod.all().stream().map(test -> test.rule().value()).toList(), "the tests");
  }

  @Test
  void noRuleEscapesTheParserAndNoTestTheRunner() throws IOException {
    assertEquals(
        count(Pattern.compile("\\*\\*\\d+\\.\\d+"), Path.of("../docs/spec.md")), numbers.size());
    Pattern anyTest = Pattern.compile("@(Rule\\(|\\w*Test)");
    assertEquals(count(anyTest, Path.of("src/main/java/io/github/jvol/tck/rules")), numbers.size());
    for (RuleMethod test : RuleMethod.all()) {
      assertEquals(
          0, test.method().getParameterCount(), "the runner passes nothing to " + test.method());
    }
  }

  @Test
  void bracketsNameTheCapabilitiesThatTheTestNeeds() {
    for (RuleMethod test : RuleMethod.all()) {
      String text = Specification.select(List.of(test.rule().value())).get(0).text();
      assertEquals(
          Arrays.toString(test.rule().needs()),
          text.startsWith("[") ? text.substring(0, text.indexOf(']') + 1) : "[]",
          test.rule().value());
    }
  }

  @Test
  void spiCitesOnlyRulesThatExist() throws IOException {
    Pattern citation = Pattern.compile("[Rr]ules? ((?:\\d+\\.\\d+(?:,|\\s|\\*|and|to)*)+)");
    for (String type :
        List.of("Connector", "Store", "StoreView", "StoreTransaction", "Capability")) {
      String source =
          Files.readString(Path.of("../spi/src/main/java/io/github/jvol/spi", type + ".java"));
      List<String> cited =
          citation
              .matcher(source)
              .results()
              .flatMap(list -> Pattern.compile("\\d+\\.\\d+").matcher(list.group(1)).results())
              .map(MatchResult::group)
              .toList();
      assertFalse(cited.isEmpty(), type + " cites no rule");
      cited.forEach(rule -> assertTrue(numbers.contains(rule), type + " cites " + rule));
    }
  }

  private static long count(Pattern pattern, Path start) throws IOException {
    long count = 0;
    try (Stream<Path> files = Files.walk(start)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        count += pattern.matcher(Files.readString(file)).results().count();
      }
    }
    return count;
  }
}
