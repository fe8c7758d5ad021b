package io.github.jvol.bench;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What the contenders that ran took for a workload, and the sizes of the files that they wrote. */
record Result(
    Workload workload,
    Map<String, Timing> timings,
    Map<String, Long> sizes,
    double oneThread,
    double coldTuned) {
  private static final Timing MISSING = new Timing(Double.NaN, Double.NaN, Double.NaN);

  /** Returns the timing of the contender at a place in the workload's list. */
  Timing timing(int place) {
    return timing(name(place));
  }

  Timing timing(String name) {
    return timings.getOrDefault(name, MISSING);
  }

  String name(int place) {
    return place < workload.contenders().size() ? workload.contenders().get(place).name() : "";
  }

  /** Returns how many times as fast as its main peer jvol was. */
  double ratio() {
    return timing(1).best() / timing(0).best();
  }

  private String ratio(String label, String ours, String theirs) {
    double ratio = timing(theirs).best() / timing(ours).best();
    return Double.isNaN(ratio)
        ? ""
        : String.format(Locale.ROOT, "%s %.2f times as fast as %s", label, ratio, theirs);
  }

  Optional<String> comparison() {
    if (Double.isNaN(ratio())) {
      return Optional.empty();
    }
    Long ours = sizes.get(name(0));
    Long theirs = sizes.get(name(1));
    return Optional.of(
        String.format(
                Locale.ROOT,
                "%s: %.2f times as fast as %s%s",
                workload.name(),
                ratio(),
                name(1),
                Double.isNaN(workload.target())
                    ? ""
                    : " (target " + Math.round(workload.target() * 1000) / 1000.0 + ")")
            + (timings.containsKey("jvol-s3")
                ? String.format(
                    Locale.ROOT,
                    "; over S3 %.2f times",
                    timing(1).best() / timing("jvol-s3").best())
                : "")
            + ratio("; s3-kv", "jvol-kv", name(1))
            + ratio(";", name(0), "zarr")
            + ratio(";", name(0), "zarr-python")
            + ratio(", s3-kv", "jvol-kv", "zarr")
            + (ours == null || theirs == null
                ? ""
                : String.format(
                    Locale.ROOT,
                    "; %d bytes against %d (%+.1f%%)",
                    ours,
                    theirs,
                    100.0 * (ours - theirs) / theirs)));
  }
}
