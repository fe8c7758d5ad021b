package io.github.jvol.tck;

import static io.github.jvol.tck.Reports.escaped;

import com.google.common.base.Joiner;
import io.github.jvol.spi.Capability;
import io.github.jvol.tck.harness.Clause;
import io.github.jvol.tck.harness.JarTexts;
import io.github.jvol.tck.harness.Specification;
import java.time.Instant;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The report as one HTML page with no script and no outside resource: a column for each run. */
final class Page {
  private final List<KitRun> runs;
  private final Instant date;
  private final StringBuilder html = new StringBuilder();

  Page(List<KitRun> runs, Instant date) {
    this.date = date;
    this.runs = runs;
  }

  String render() {
    html.append(JarTexts.text(Page.class, "page-start.html"));
    html.append(escaped("<p>%s</p>\n", date));
    html.append("<section class=\"runs\">\n");
    runs.forEach(this::card);
    html.append(
        "</section>\n<input type=\"checkbox\" id=\"brief\"> <label for=\"brief\">Hide the rules that all passed</label>\n");
    html.append("<table>\n<thead><tr><th class=\"number\">Rule</th><th class=\"text\"></th>");
    for (KitRun run : runs) {
      String location = escaped("%s", run.subject().location());
      html.append("<th>").append(location.replaceAll(":|/|\\?|&amp;", "$0<wbr>")).append("</th>");
    }
    html.append("</tr></thead>\n");
    Specification.clauses().stream()
        .filter(clause -> runs.stream().anyMatch(run -> verdict(run, clause).isPresent()))
        .collect(Collectors.groupingBy(Clause::topic, LinkedHashMap::new, Collectors.toList()))
        .forEach(this::section);
    return html.append("</table>\n</body>\n</html>\n").toString();
  }

  private static Optional<Verdict> verdict(KitRun run, Clause clause) {
    return run.verdicts().stream()
        .filter(verdict -> verdict.rule().equals(clause.number()))
        .findFirst();
  }

  private void card(KitRun run) {
    List<Verdict> failed = run.with(Verdict.Status.FAILED);
    Set<Capability> lacking = EnumSet.allOf(Capability.class);
    lacking.removeAll(run.capabilities());
    html.append(
        escaped(
            "<div class=\"%s\"><h2>%s</h2><p><strong>%s</strong></p><p>Seed %s, effort %s</p><p>%s</p>",
            failed.isEmpty() ? "good" : "bad",
            run.subject().location(),
            run.summary(),
            run.subject().seed(),
            run.subject().effort(),
            lacking.isEmpty() ? "Has every capability" : "Lacks " + Joiner.on(", ").join(lacking)));
    Circumstances.of(run)
        .forEach((name, value) -> html.append(escaped("<p>%s: %s</p>", name, value)));
    int all = Specification.clauses().size();
    if (run.isPartial()) {
      html.append(
          escaped("<p><b>Only %s of %s rules were run</b></p>", run.verdicts().size(), all));
    }
    if (!failed.isEmpty()) {
      html.append(
          failed.stream()
              .map(
                  verdict -> escaped("<a href=\"#rule-%s\">%s</a>", verdict.rule(), verdict.rule()))
              .collect(Collectors.joining(", ", "<p>Failed: ", "</p>")));
    }
    html.append("</div>\n");
  }

  /** Returns the class of what the check box hides. */
  private String mark(List<Clause> clauses) {
    boolean clean =
        runs.stream()
            .flatMap(run -> clauses.stream().flatMap(clause -> verdict(run, clause).stream()))
            .allMatch(verdict -> verdict.status() == Verdict.Status.PASSED);
    return clean ? "clean" : "notable";
  }

  private void section(String topic, List<Clause> clauses) {
    html.append(
        escaped(
            "<tbody class=\"%s\"><tr><th colspan=\"%s\">%s</th></tr>\n",
            mark(clauses), runs.size() + 2, topic));
    clauses.forEach(this::row);
    html.append("</tbody>\n");
  }

  private void row(Clause clause) {
    html.append(
            escaped(
                "<tr id=\"rule-%s\" class=\"%s\"><td>%s</td>",
                clause.number(), mark(List.of(clause)), clause.number()))
        .append(
            escaped("<td>%s</td>", clause.text())
                .replaceAll("`(.+?)`", "<code>$1</code>")
                .replaceAll("\\*(.+?)\\*", "<em>$1</em>"));
    runs.forEach(run -> html.append(verdict(run, clause).map(Page::cell).orElse("<td></td>")));
    html.append("</tr>\n");
    for (KitRun run : runs) {
      verdict(run, clause)
          .filter(verdict -> verdict.status() == Verdict.Status.FAILED)
          .ifPresent(
              verdict ->
                  html.append(
                      escaped(
                          "<tr class=\"why\"><td></td><td colspan=\"%s\"><strong>%s</strong><pre>%s</pre>"
                              + "<details><summary>Stack trace</summary><pre>%s</pre></details></td></tr>\n",
                          runs.size() + 1,
                          run.subject().location(),
                          verdict.reason(),
                          verdict.stackTrace())));
    }
  }

  private static String cell(Verdict verdict) {
    boolean skipped = verdict.status() == Verdict.Status.SKIPPED;
    return escaped(
        "<td class=\"%s\">%s<small>%s</small></td>",
        verdict.status(), verdict.status(), skipped ? verdict.reason() : "");
  }
}
