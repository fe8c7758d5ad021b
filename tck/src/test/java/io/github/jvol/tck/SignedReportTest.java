package io.github.jvol.tck;

import static io.github.jvol.spi.Capability.HARD_LINKS;
import static io.github.jvol.spi.Capability.WRITE;
import static io.github.jvol.tck.Verdict.Status.FAILED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.Location;
import io.github.jvol.Progress;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StorageException;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Option;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import io.github.jvol.tck.harness.Specification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignedReportTest {
  @TempDir Path folder;

  private static KitRun run(Location location, String... rules) {
    return KitRun.of(Subject.at(location).withSeed(77), List.of(rules), Progress.NONE);
  }

  private static Location leaking(String name) {
    Connector connector =
        new Limited("memory", Set.of(WRITE)) {
          @Override
          public Descriptor descriptor() {
            return super.descriptor().withOptions(Option.secret("pin", ""));
          }

          @Override
          public Store create(Request request, boolean replace) {
            throw new StorageException(
                "no entry to " + request.name(),
                new IOException("pin " + request.option(Option.secret("pin", "")).orElse("")));
          }
        };
    return Location.of(connector, name);
  }

  private List<String> forms(KitRun run) throws IOException {
    Reports.write(List.of(run), folder);
    List<String> forms = new ArrayList<>();
    for (String name : List.of("junit.xml", "report.json", "report.html")) {
      forms.add(Files.readString(folder.resolve(name)));
    }
    return forms;
  }

  @Test
  void everyFormSaysWhatWasRunAndThatItIsPartial() throws IOException {
    KitRun run =
        run(Location.parse("trace:memory:").with("log", folder.resolve("log").toString()), "10.1");
    assertTrue(run.summary().contains("(partial: 1 of "), run.summary());
    for (String form : forms(run)) {
      assertTrue(
          Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ").matcher(form).find(), form);
      assertTrue(form.contains("(partial: 1 of ") || form.contains("\"partial\" : true"), form);
      Stream.of(
              "77",
              " on memory ",
              Specification.version(),
              System.getProperty("java.runtime.version"),
              System.getProperty("os.name"))
          .forEach(fact -> assertTrue(form.contains(fact), fact + " in " + form));
    }
    assertFalse(
        KitRun.of(Subject.at(Location.of(new Limited("memory", Set.of()), ""))).isPartial());
  }

  @Test
  void noFormShowsASecret() throws IOException {
    KitRun run = run(leaking("me:hunter2@host").with("pin", "swordfish"), "1.1", "1.5");
    assertEquals(2, run.with(FAILED).size());
    List<String> forms = forms(run);
    forms.add(run + " " + run.verdicts());
    for (String form : forms) {
      assertTrue(form.contains("me:***@host"), form);
      assertFalse(form.contains("hunter2") || form.contains("swordfish"), form);
    }
  }

  @Test
  void connectorWithAPasswordInItsNamePasses() {
    assertEquals(
        List.of(), run(Location.parse("memory:me:hunter2@host"), "10", "11.1", "3.9").with(FAILED));
  }

  @Test
  void baselineShowsWhatChanged() throws IOException {
    Location sound = Location.of(new Limited("memory", Set.of(WRITE, HARD_LINKS)), "one");
    forms(run(sound, "1.1", "1.2", "10.1"));
    Baseline baseline = Baseline.read(folder.resolve("report.json"));
    assertEquals(List.of(), baseline.changes(run(sound, "1.1", "1.2", "10.1")));
    assertEquals(
        List.of(
            "capabilities: [write, hard-links] -> [write]",
            "1.1: passed -> failed",
            "not in the baseline, and skipped: 3.4",
            "in the baseline, but not run: 1.2"),
        baseline.changes(run(leaking("other"), "1.1", "3.4", "10.1")));
    assertEquals(
        List.of("the baseline has no one run of this location or connector"),
        baseline.changes(run(Location.parse("memory:"), "10.1")));
  }

  @Test
  void badBaselineIsRefused() throws IOException {
    assertThrows(NotFoundException.class, () -> Baseline.read(folder.resolve("missing")));
    for (String text :
        List.of(
            "",
            "<xml/>",
            "[]",
            "{\"version\": 1, \"runs\": [3]}",
            "{\"version\": 2, \"runs\": [{\"rules\": []}]}")) {
      Path file = Files.writeString(folder.resolve("old.json"), text);
      assertThrows(InvalidException.class, () -> Baseline.read(file), text);
    }
  }
}
