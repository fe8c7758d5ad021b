package io.github.jvol.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Rewrites the table in {@code performance.md} and the chart beside it, for the libhdf5 workloads.
 */
final class Report {
  private static final String BEGIN = "<!-- bench/run --report writes this table. -->\n";
  private static final String END = "<!-- end -->";
  private static final int LEFT = 140;
  private static final int BAR_ROOM = 480;
  private static final int ROW = 26;

  private Report() {}

  static void write(List<Result> all, Path docs) throws IOException {
    List<Result> results =
        all.stream().filter(r -> r.workload().isAgainstLibhdf5() && r.ratio() > 0).toList();
    Path page = docs.resolve("performance.md");
    String text = Files.readString(page);
    int begin = text.indexOf(BEGIN);
    int end = text.indexOf(END, begin);
    if (results.isEmpty() || begin < 0 || end < 0) {
      throw new IOException("a report needs times of jvol and libhdf5, and the marks in " + page);
    }
    Files.writeString(
        page, text.substring(0, begin) + BEGIN + table(results) + text.substring(end));
    Files.writeString(docs.resolve("performance.svg"), chart(results));
  }

  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values).replace("NaN", "");
  }

  private static String table(List<Result> results) {
    StringBuilder table =
        new StringBuilder(
            """
            | Workload | Ratio | jvol | libhdf5 | jHDF | Limit | jvol, cold | cold, tuned | jvol, one thread | jvol, peak MiB |
            |---|---:|---:|---:|---:|---:|---:|---:|---:|---:|
            """);
    for (Result result : results) {
      table.append(
          format(
              "| `%s` | **%.2f** | %.3f | %.3f | %.3f | %.3f | %.3f | %.3f | %.3f | %.0f |\n",
              result.workload().name(),
              result.ratio(),
              result.timing(0).best(),
              result.timing(1).best(),
              result.timing("jhdf").best(),
              result.timing(LowerBounds.NAME).best(),
              result.timing(0).first(),
              result.coldTuned(),
              result.oneThread(),
              result.timing(0).peakMib()));
    }
    return table.toString();
  }

  /** Bars start at parity on a scale of doublings, so a loss points left and weighs like a gain. */
  private static String chart(List<Result> results) {
    double[] logs = results.stream().mapToDouble(r -> Math.log(r.ratio()) / Math.log(2)).toArray();
    int low = (int) Math.floor(Math.min(0, Arrays.stream(logs).min().orElseThrow()));
    int high = (int) Math.ceil(Math.max(1, Arrays.stream(logs).max().orElseThrow()));
    double unit = (double) BAR_ROOM / (high - low);
    double parity = LEFT - low * unit;
    int bottom = 44 + ROW * results.size();
    StringBuilder svg = new StringBuilder();
    svg.append(
        format(
            """
            <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
            <rect width="100%%" height="100%%" fill="white"/>
            <text x="12" y="24" font-size="15" font-weight="bold">jvol's speed as a multiple of libhdf5's, on %d cores</text>
            """,
            LEFT + BAR_ROOM + 60, bottom + 30, Runtime.getRuntime().availableProcessors()));
    for (int tick = low; tick <= high; tick++) {
      svg.append(
          format(
              """
              <path d="M%1$.0f 40V%2$d" stroke="%3$s"/>
              <text x="%1$.0f" y="%4$d" text-anchor="middle" fill="#555">%5$s×</text>
              """,
              parity + tick * unit,
              bottom,
              tick == 0 ? "#333" : "#e4e4e4",
              bottom + 18,
              tick < 0 ? "1/" + (1 << -tick) : Integer.toString(1 << tick)));
    }
    for (int i = 0; i < logs.length; i++) {
      double length = logs[i] * unit;
      svg.append(
          format(
              """
              <text x="%d" y="%d" text-anchor="end">%s</text>
              <rect x="%.1f" y="%d" width="%.1f" height="16" fill="%s"/>
              <text x="%.0f" y="%2$d">%.2f×</text>
              """,
              LEFT - 10,
              60 + ROW * i,
              results.get(i).workload().name(),
              parity + Math.min(0, length),
              47 + ROW * i,
              Math.abs(length),
              length < 0 ? "#c8641e" : "#2a6fb0",
              parity + Math.max(0, length) + 6,
              results.get(i).ratio()));
    }
    return svg.append("</svg>\n").toString();
  }
}
