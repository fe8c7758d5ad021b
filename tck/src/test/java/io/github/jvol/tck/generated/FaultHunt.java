package io.github.jvol.tck.generated;

import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.github.jvol.Location;
import io.github.jvol.Progress;
import io.github.jvol.spi.Options;
import io.github.jvol.tck.KitRun;
import io.github.jvol.tck.Subject;
import io.github.jvol.tck.Verdict;
import io.github.jvol.tck.harness.Clause;
import io.github.jvol.tck.harness.Specification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Runs the kit on generated faults. One run without a fault records which rules would make which
 * fault show; each fault then meets only those rules, the quickest first, until one fails.
 */
public final class FaultHunt {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  /** The callbacks that the memory connector lacks. Their faults wrap the native one. */
  private static final Predicate<String> NEEDS_FILES =
      Pattern.compile(
              "^\\w+\\.(createVirtual|mappings|missingSources|userBlock|details|putDetail|rewrite):")
          .asPredicate();

  /** The rules on those, but for the one whose second process would have no fault. */
  private static final List<String> FILE_RULES =
      IntStream.rangeClosed(1, 14).filter(n -> n != 13).mapToObj(n -> "28." + n).toList();

  /** For each fault, the rules in which it shows. */
  private final Map<String, List<Verdict>> chances = new ConcurrentHashMap<>();

  /**
   * Rules that have caught a fault, the latest first. Neighbouring faults fall to the same ones.
   */
  private final List<String> lucky = new ArrayList<>();

  FaultHunt(List<String> faults, List<String> rules) {
    faults.forEach(fault -> chances.put(fault, new ArrayList<>()));
    survey(faults.stream().filter(NEEDS_FILES.negate()).toList(), rules, false);
    survey(faults.stream().filter(NEEDS_FILES).toList(), FILE_RULES, true);
  }

  private void survey(List<String> faults, List<String> rules, boolean onFiles) {
    if (faults.isEmpty()) {
      return;
    }
    Predicate<String> watched = placesOf(faults);
    for (Clause clause : Specification.select(rules)) {
      Set<String> silent = ConcurrentHashMap.newKeySet();
      silent.addAll(faults);
      Verdict verdict =
          judge(
              onFiles,
              clause.number(),
              TIMEOUT,
              new Anatomy.Trigger() {
                @Override
                public boolean watches(String place) {
                  return watched.test(place);
                }

                @Override
                public Object pull(String fault, Object value, UnaryOperator<Object> spoil) {
                  if (silent.contains(fault) && !Objects.equals(value, spoil.apply(value))) {
                    silent.remove(fault);
                  }
                  return value;
                }
              });
      assertNotEquals(Verdict.Status.FAILED, verdict.status(), () -> "without a fault: " + verdict);
      faults.stream()
          .filter(fault -> !silent.contains(fault))
          .forEach(fault -> chances.get(fault).add(verdict));
    }
  }

  private static Predicate<String> placesOf(List<String> faults) {
    Set<String> places = new HashSet<>();
    for (String fault : faults) {
      IntStream.range(0, fault.length()).forEach(end -> places.add(fault.substring(0, end)));
    }
    return places::contains;
  }

  private static Verdict judge(
      boolean onFiles, String rule, Duration limit, Anatomy.Trigger trigger) {
    Location place =
        onFiles
            ? Location.of(FaultyConnector.with("native", trigger), "target")
                .with(Options.SYNC, false)
            : Location.of(FaultyConnector.with("memory", trigger), "");
    return KitRun.of(Subject.at(place).withTimeout(limit), List.of(rule), Progress.NONE)
        .verdicts()
        .get(0);
  }

  boolean shows(String fault) {
    return !chances.get(fault).isEmpty();
  }

  /** Returns the first rule that fails. */
  Optional<String> catcher(String fault) {
    Predicate<String> watched = placesOf(List.of(fault));
    Anatomy.Trigger trigger =
        new Anatomy.Trigger() {
          @Override
          public boolean watches(String place) {
            return watched.test(place);
          }

          @Override
          public Object pull(String name, Object value, UnaryOperator<Object> spoil) {
            return name.equals(fault) ? spoil.apply(value) : value;
          }
        };
    List<String> recent = List.copyOf(lucky.subList(0, Math.min(8, lucky.size())));
    Optional<String> rule =
        chances.get(fault).stream()
            .sorted(
                Comparator.comparing(
                    (Verdict sound) ->
                        sound.time().dividedBy(recent.contains(sound.rule()) ? 20 : 1)))
            .filter(
                sound ->
                    judge(
                                NEEDS_FILES.test(fault),
                                sound.rule(),
                                sound.time().multipliedBy(10).plusSeconds(2),
                                trigger)
                            .status()
                        == Verdict.Status.FAILED)
            .map(Verdict::rule)
            .findFirst();
    rule.ifPresent(
        number -> {
          lucky.remove(number);
          lucky.add(0, number);
        });
    return rule;
  }

  /** Returns the reasons why faults may survive, by the patterns of their names. */
  static Map<Pattern, String> excuses() throws IOException {
    Map<Pattern, String> excuses = new LinkedHashMap<>();
    String reason = "";
    for (String line : Files.readAllLines(Path.of("src/test/resources/surviving-faults.txt"))) {
      if (line.startsWith("  ")) {
        excuses.put(Pattern.compile(line.strip()), reason);
      } else {
        reason = line;
      }
    }
    return excuses;
  }

  /** Runs the faults whose names contain a pattern, or all. It fails if one survives unexcused. */
  public static void main(String[] args) throws IOException {
    List<String> faults =
        FaultyConnector.faults().stream()
            .filter(Pattern.compile(args.length == 0 ? "" : args[0]).asPredicate())
            .toList();
    Map<Pattern, String> excuses = excuses();
    FaultHunt hunt = new FaultHunt(faults, List.of());
    Map<String, Integer> counts = new TreeMap<>();
    for (String fault : faults) {
      Optional<String> rule = hunt.catcher(fault);
      Optional<String> excuse =
          excuses.keySet().stream()
              .filter(pattern -> pattern.matcher(fault).find())
              .findFirst()
              .map(excuses::get);
      String outcome = rule.isPresent() ? "caught" : excuse.isPresent() ? "listed" : "SURVIVED";
      counts.merge(outcome, 1, Integer::sum);
      System.out.printf(
          "%-8s %s  %s%n",
          outcome,
          fault,
          rule.or(() -> excuse)
              .orElse(hunt.shows(fault) ? "it shows, and no rule fails" : "no rule makes it show"));
    }
    System.out.println(faults.size() + " faults: " + counts);
    System.exit(faults.isEmpty() || counts.containsKey("SURVIVED") ? 1 : 0);
  }
}
