package io.github.jvol.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Jvol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TckCommandTest {
  @TempDir Path folder;

  @Test
  void passingLocationsGiveStatusZeroAndOneReport() throws IOException {
    Path report = folder.resolve("report");
    Outcome outcome =
        Outcome.of(
            "tck",
            "trace:memory:",
            folder.toString(),
            "--rule",
            "1.1,11.5",
            "--report",
            report.toString());
    assertEquals(0, outcome.status(), outcome.toString());
    assertTrue(
        outcome.out().startsWith("trace:memory:  1 passed, 0 failed, 1 skipped in "),
        outcome.out());
    assertTrue(
        outcome.out().contains("  skipped 11.5: the connector lacks the capability persistence\n"),
        outcome.out());
    assertTrue(
        outcome.out().contains(folder + "  2 passed, 0 failed, 0 skipped in "), outcome.out());
    try (Stream<Path> files = Files.list(report)) {
      assertEquals(
          List.of("junit.xml", "report.html", "report.json"),
          files.map(file -> file.getFileName().toString()).sorted().toList());
    }
  }

  @Test
  void failedRuleGivesStatusOne() throws IOException {
    Jvol.create(folder.resolve("a.h5"), root -> root.createGroup("g")).close();
    Path digest =
        Files.writeString(
            folder.resolve("a.json"), "{\"/\": {\"kind\": \"group\", \"attributes\": {}}}");
    Outcome outcome =
        Outcome.of("tck", folder.toString(), "--rule", "16.1", "--sample", "a.h5=" + digest);
    assertEquals(1, outcome.status(), outcome.toString());
    assertTrue(
        outcome.out().contains("FAILED 16.1 ") && outcome.out().contains("a.h5: /g"),
        outcome.out());
  }

  @Test
  void runThatEndsInAnErrorLeavesNoReportThatLooksGreen() throws IOException {
    Files.writeString(folder.resolve("junit.xml"), "<testsuites/>");
    assertEquals(
        2, Outcome.of("tck", "memory:", "--rule", "99", "--report", folder.toString()).status());
    assertEquals(0, folder.toFile().list().length);
  }

  @Test
  void baselineIsReadBeforeTheReportReplacesIt() {
    Outcome first = Outcome.of("tck", "memory:", "--report", folder.toString(), "--rule", "1,2,3");
    assertTrue(first.err().contains("memory:  20 of "), first.err());
    String old = folder.resolve("report.json").toString();
    Outcome outcome =
        Outcome.of(
            "tck",
            "memory:",
            "--report",
            folder.toString(),
            "--baseline",
            old,
            "--rule",
            "1,2,4.1");
    assertEquals(0, outcome.status(), outcome.toString());
    assertTrue(
        outcome
            .out()
            .contains(
                "    not in the baseline, and passed: 4.1\n    in the baseline, but not run: 3.1, "),
        outcome.out());
  }

  @Test
  void argumentTooManyShowsNoSecret() {
    Outcome outcome =
        Outcome.of("connectors", "memory:me:hunter2@host?password=swordfish", "--verbose");
    assertTrue(outcome.err().contains("memory:me:***@host?password=***"), outcome.err());
    assertFalse(
        outcome.err().contains("hunter2") || outcome.err().contains("swordfish"), outcome.err());
  }

  @Test
  void badLocationIsAnErrorBeforeAnyRun() {
    Outcome outcome = Outcome.of("tck", "memory:", "nope:");
    assertEquals(List.of(2, ""), List.of(outcome.status(), outcome.out()));
    assertTrue(outcome.err().contains("no connector is named 'nope'"), outcome.err());
  }
}
