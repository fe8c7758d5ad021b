package io.github.jvol.tck;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.xml.XmlEscapers;
import io.github.jvol.error.StorageException;
import io.github.jvol.spi.Capability;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes the results of runs for CI servers, for programs and for people. */
public final class Reports {
  static final int JSON_VERSION = 1;
  private static final String XML = "junit.xml";
  private static final String JSON = "report.json";
  private static final String HTML = "report.html";

  private Reports() {}

  /**
   * Writes {@code junit.xml}, {@code report.json} and {@code report.html} into a folder, which is
   * made if need be. The page shows the runs side by side.
   *
   * @throws StorageException if they cannot be written
   */
  public static void write(List<KitRun> runs, Path folder) {
    Instant date = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    try {
      Files.createDirectories(folder);
      // As bytes, since a connector's message may hold half a surrogate pair.
      Files.write(folder.resolve(XML), xml(runs, date).getBytes(UTF_8));
      Files.write(folder.resolve(JSON), json(runs, date).getBytes(UTF_8));
      Files.write(folder.resolve(HTML), new Page(runs, date).render().getBytes(UTF_8));
    } catch (IOException e) {
      throw new StorageException("cannot write the report to " + folder + ": " + e, e);
    }
  }

  /**
   * Makes a folder ready before a long run: it exists, can be written, and has no earlier report
   * that could be taken for that run's.
   *
   * @throws StorageException if that fails
   */
  public static void clear(Path folder) {
    write(List.of(), folder);
    try {
      for (String name : List.of(XML, JSON, HTML)) {
        Files.delete(folder.resolve(name));
      }
    } catch (IOException e) {
      throw new StorageException("cannot remove the report in " + folder + ": " + e, e);
    }
  }

  private static double seconds(Duration time) {
    return time.toMillis() / 1e3;
  }

  private static String json(List<KitRun> runs, Instant date) {
    ObjectNode report =
        JsonNodeFactory.instance
            .objectNode()
            .put("version", JSON_VERSION)
            .put("date", date.toString());
    runs.stream().map(Reports::json).forEach(report.putArray("runs")::add);
    return report.toPrettyString() + "\n";
  }

  static ObjectNode json(KitRun run) {
    ObjectNode one =
        JsonNodeFactory.instance
            .objectNode()
            .put("location", run.subject().location().toString())
            .put("connector", run.connector())
            .put("partial", run.isPartial())
            .put("seed", run.subject().seed())
            .put("effort", run.subject().effort())
            .put("seconds", seconds(run.time()));
    Circumstances.of(run).forEach(one::put);
    for (Verdict.Status status : Verdict.Status.values()) {
      one.put(status.toString(), run.with(status).size());
    }
    run.capabilities().stream()
        .map(Capability::toString)
        .forEach(one.putArray("capabilities")::add);
    ArrayNode rules = one.putArray("rules");
    for (Verdict verdict : run.verdicts()) {
      rules
          .addObject()
          .put("rule", verdict.rule())
          .put("topic", verdict.topic())
          .put("text", verdict.text())
          .put("status", verdict.status().toString())
          .put("reason", verdict.reason())
          .put("seconds", seconds(verdict.time()));
    }
    return one;
  }

  private static String xml(List<KitRun> runs, Instant date) {
    StringBuilder xml =
        new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    for (KitRun run : runs) {
      String location = run.subject().location().toString();
      xml.append(
          escaped(
              "<testsuite name=\"%s\" tests=\"%s\" failures=\"%s\" errors=\"0\" skipped=\"%s\" time=\"%s\" timestamp=\"%s\">\n",
              location,
              run.verdicts().size(),
              run.with(Verdict.Status.FAILED).size(),
              run.with(Verdict.Status.SKIPPED).size(),
              seconds(run.time()),
              date));
      Map<String, Object> facts = new LinkedHashMap<>(Circumstances.of(run));
      facts.put("partial", run.isPartial());
      facts.put("seed", run.subject().seed());
      facts.put("effort", run.subject().effort());
      xml.append("  <properties>\n");
      facts.forEach(
          (name, value) ->
              xml.append(escaped("    <property name=\"%s\" value=\"%s\"/>\n", name, value)));
      xml.append("  </properties>\n");
      for (Verdict verdict : run.verdicts()) {
        xml.append(
                escaped(
                    "  <testcase classname=\"%s.%s\" name=\"%s %s\" time=\"%s\">",
                    location,
                    verdict.topic(),
                    verdict.rule(),
                    verdict.text(),
                    seconds(verdict.time())))
            .append(
                switch (verdict.status()) {
                  case PASSED -> "";
                  case SKIPPED -> escaped("<skipped message=\"%s\"/>", verdict.reason());
                  case FAILED ->
                      escaped(
                          "<failure message=\"%s\">%s</failure>",
                          verdict.reason(), verdict.stackTrace());
                })
            .append("</testcase>\n");
      }
      xml.append(escaped("  <system-out>%s</system-out>\n</testsuite>\n", run.summary()));
    }
    return xml.append("</testsuites>\n").toString();
  }

  /** Fills in XML or HTML. The values stay text, and characters that XML forbids are replaced. */
  static String escaped(String markup, Object... values) {
    return Strings.lenientFormat(
        markup,
        Arrays.stream(values)
            .map(value -> XmlEscapers.xmlAttributeEscaper().escape(value.toString()))
            .toArray());
  }
}
