package io.github.jvol.tck;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** An earlier {@code report.json}, to compare runs with. */
public final class Baseline {
  private final List<JsonNode> runs;

  private Baseline(List<JsonNode> runs) {
    this.runs = runs;
  }

  /**
   * Reads a report of this kit or an earlier one.
   *
   * @throws NotFoundException if there is no such file
   * @throws InvalidException if it is not such a report
   */
  public static Baseline read(Path file) {
    JsonNode report;
    try {
      report =
          new ObjectMapper()
              .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .readTree(Files.readAllBytes(file));
    } catch (NoSuchFileException e) {
      throw new NotFoundException("there is no baseline " + file, e);
    } catch (JsonProcessingException e) {
      throw new InvalidException(
          "the baseline " + file + " is not JSON: " + e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw new StorageException("cannot read the baseline " + file + ": " + e, e);
    }
    List<JsonNode> runs = report.path("runs").valueStream().toList();
    if (report.path("version").asInt() != Reports.JSON_VERSION
        || runs.isEmpty()
        || !runs.stream().allMatch(run -> run.path("rules").isArray())) {
      throw new InvalidException(
          "the baseline "
              + file
              + " is not a report.json of version "
              + Reports.JSON_VERSION
              + " with a run in it");
    }
    return new Baseline(runs);
  }

  /**
   * Returns a line for each thing that differs from the earlier run at the same location, or else
   * from the only one of the same connector: a version, a setting, a capability, a rule or a
   * verdict.
   */
  public List<String> changes(KitRun run) {
    JsonNode now = Reports.json(run);
    Optional<JsonNode> match =
        only(old -> old.path("location").equals(now.path("location")))
            .or(() -> only(old -> nameIn(old).equals(nameIn(now))));
    if (match.isEmpty()) {
      return List.of("the baseline has no one run of this location or connector");
    }
    JsonNode old = match.get();
    List<String> changes = new ArrayList<>();
    List<String> facts =
        new ArrayList<>(
            List.of(
                old.has("connectors") ? "connectors" : "connector",
                "capabilities",
                "seed",
                "effort"));
    facts.addAll(Circumstances.of(run).keySet());
    facts.stream()
        .distinct()
        .filter(fact -> old.has(fact) && !shown(old.path(fact)).equals(shown(now.path(fact))))
        .forEach(
            fact ->
                changes.add(fact + ": " + shown(old.path(fact)) + " -> " + shown(now.path(fact))));
    Map<String, JsonNode> earlier = new LinkedHashMap<>();
    old.path("rules").forEach(rule -> earlier.put(rule.path("rule").asText(), rule));
    Map<Verdict.Status, List<String>> added = new TreeMap<>();
    for (Verdict verdict : run.verdicts()) {
      JsonNode before = earlier.remove(verdict.rule());
      if (before == null) {
        added.computeIfAbsent(verdict.status(), status -> new ArrayList<>()).add(verdict.rule());
      } else if (!before.path("status").asText().equals(verdict.status().toString())) {
        changes.add(
            verdict.rule() + ": " + before.path("status").asText() + " -> " + verdict.status());
      } else if (!before.path("text").asText().equals(verdict.text())) {
        changes.add(verdict.rule() + ": reworded, and still " + verdict.status());
      }
    }
    added.forEach(
        (status, rules) ->
            changes.add("not in the baseline, and " + status + ": " + String.join(", ", rules)));
    if (!earlier.isEmpty()) {
      changes.add("in the baseline, but not run: " + String.join(", ", earlier.keySet()));
    }
    return changes;
  }

  private Optional<JsonNode> only(Predicate<JsonNode> test) {
    List<JsonNode> found = runs.stream().filter(test).toList();
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  private static String nameIn(JsonNode run) {
    return run.path("connector").asText().replaceFirst("(?s) .*", "");
  }

  private static String shown(JsonNode value) {
    return value.isArray()
        ? value.valueStream().map(JsonNode::asText).toList().toString()
        : value.asText();
  }
}
