package io.github.jvol.tools.join;

import io.github.jvol.error.InvalidException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** POSIX basic regular expressions, with GNU's {@code \| \+ \? \< \> \w \s \b}, as Java's. */
final class BasicRegex {
  private static final Pattern TOKEN =
      Pattern.compile("\\\\.|\\[\\^?+\\]?+(?:\\[:\\w+:\\]|[^\\]])*+\\]|.", Pattern.DOTALL);
  private static final Pattern IN_BRACKETS = Pattern.compile("\\[:(\\w)(\\w*):\\]|[\\\\\\[\\]&]");
  private static final Set<String> STARTS = Set.of("", "\\(", "\\|");

  private BasicRegex() {}

  static Pattern compile(String basic) {
    List<String> tokens = new ArrayList<>(List.of(""));
    TOKEN.matcher(basic).results().forEach(token -> tokens.add(token.group()));
    tokens.add("");
    StringBuilder java = new StringBuilder();
    for (int i = 1; i < tokens.size() - 1; i++) {
      java.append(translate(tokens.get(i - 1), tokens.get(i), tokens.get(i + 1)));
    }
    try {
      return Pattern.compile(java.toString(), Pattern.DOTALL);
    } catch (PatternSyntaxException e) {
      throw new InvalidException(
          "'" + basic + "' is not a basic regular expression: " + e.getDescription(), e);
    }
  }

  private static String translate(String before, String token, String after) {
    if (token.length() > 2 && token.charAt(0) == '[') {
      String members = token.substring(1, token.length() - 1);
      return "[" + IN_BRACKETS.matcher(members).replaceAll(BasicRegex::member) + "]";
    }
    return switch (token) {
      case "\\(", "\\)", "\\{", "\\}", "\\|", "\\+", "\\?" -> token.substring(1);
      case "(", ")", "{", "}", "|", "+", "?" -> "\\" + token;
      case "*" -> STARTS.contains(before) || before.equals("^") ? "\\*" : "*";
      case "^" -> STARTS.contains(before) ? "^" : "\\^";
      case "$" -> Set.of("", "\\)", "\\|").contains(after) ? "$" : "\\$";
      case "\\<" -> "\\b(?=\\w)";
      case "\\>" -> "\\b(?<=\\w)";
      default -> token.matches("\\\\[a-zA-Z0&&[^wWsSbB]]") ? token.substring(1) : token;
    };
  }

  private static String member(MatchResult special) {
    if (special.group(1) == null) {
      return Matcher.quoteReplacement("\\" + special.group());
    }
    String name = special.group(1).toUpperCase(Locale.ROOT) + special.group(2);
    return Matcher.quoteReplacement("\\p{" + name.replace("Xdigit", "XDigit") + "}");
  }
}
