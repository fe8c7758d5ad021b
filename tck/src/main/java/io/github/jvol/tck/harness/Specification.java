package io.github.jvol.tck.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.github.jvol.error.InvalidException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The rules of {@code docs/spec.md}, which the build copies into this jar. */
public final class Specification {
  private static final Pattern ITEM =
      Pattern.compile(
          "^## \\d+\\. (.+)|^- \\*\\*(\\d+\\.\\d+)\\*\\* (.+(?:\\R  .+)*+)", Pattern.MULTILINE);
  private static final List<Clause> CLAUSES = parse(JarTexts.text(Specification.class, "spec.md"));

  private Specification() {}

  /**
   * Returns a version that changes with the rules: their count, and the start of a hash of their
   * words.
   */
  public static String version() {
    Hasher words = Hashing.sha256().newHasher();
    CLAUSES.forEach(clause -> words.putString(clause.number() + " " + clause.text() + "\n", UTF_8));
    return CLAUSES.size() + "-" + words.hash().toString().substring(0, 12);
  }

  /** Returns every rule, in order. */
  public static List<Clause> clauses() {
    return CLAUSES;
  }

  /**
   * Returns the rules with those numbers or in those sections, in order; for none, all.
   *
   * @throws InvalidException if a number is neither a rule's nor a section's
   */
  public static List<Clause> select(List<String> numbers) {
    for (String number : numbers) {
      if (CLAUSES.stream().noneMatch(clause -> clause.isIn(number))) {
        throw new InvalidException("the specification has no rule or section '" + number + "'");
      }
    }
    return CLAUSES.stream()
        .filter(clause -> numbers.isEmpty() || numbers.stream().anyMatch(clause::isIn))
        .toList();
  }

  private static List<Clause> parse(String markdown) {
    List<Clause> clauses = new ArrayList<>();
    String topic = "";
    for (Matcher item = ITEM.matcher(markdown); item.find(); ) {
      if (item.group(1) != null) {
        topic = item.group(1);
      } else {
        clauses.add(new Clause(item.group(2), topic, item.group(3).replaceAll("\\s+", " ")));
      }
    }
    return List.copyOf(clauses);
  }
}
