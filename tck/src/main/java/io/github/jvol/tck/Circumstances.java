package io.github.jvol.tck;

import io.github.jvol.Location;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Request;
import io.github.jvol.tck.harness.Specification;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a run was made with, beside its subject: all that somebody needs to repeat it. */
final class Circumstances {
  private Circumstances() {}

  /** Returns them by the names that the reports give them. */
  static Map<String, String> of(KitRun run) {
    List<String> stack = new ArrayList<>();
    Request.Inner level = run.subject().plan().under("file").resolveOutermost();
    while (true) {
      Descriptor descriptor = level.connector().descriptor();
      stack.add(descriptor.name() + " " + descriptor.version());
      if (!descriptor.isStacking()) {
        break;
      }
      level = level.request().inner();
    }
    Location location = run.subject().location();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("connectors", String.join(" on ", stack));
    facts.put(
        "access",
        run.capabilities().contains(Capability.WRITE)
            ? "full"
            : location.canCreate() ? "create-only" : "read-only");
    facts.put("limits", listed(location.limits().descriptions().stream()));
    facts.put(
        "samples",
        listed(
            run.subject().plan().samples().stream()
                .map(
                    sample ->
                        sample.name() + (sample.digest() == null ? "" : " with its digest"))));
    facts.put("kit", Descriptor.versionOf(KitRun.class));
    facts.put("specification", Specification.version());
    facts.put("jdk", properties("java.vendor", "java.runtime.version"));
    facts.put("system", properties("os.name", "os.version", "os.arch"));
    return facts;
  }

  private static String listed(Stream<String> items) {
    String text = items.collect(Collectors.joining("; "));
    return text.isEmpty() ? "none" : text;
  }

  private static String properties(String... keys) {
    return Stream.of(keys).map(System::getProperty).collect(Collectors.joining(" "));
  }
}
