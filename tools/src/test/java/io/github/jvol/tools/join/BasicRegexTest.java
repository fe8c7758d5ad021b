package io.github.jvol.tools.join;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BasicRegexTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      value = {
        "a+b a+b aab",
        "a\\+b aab a+b",
        "a|b a|b a",
        "x\\|b b a",
        "(a) (a) a",
        "*a *a a",
        "a^b$c a^b$c abc",
        "^[]a[:digit:]\\]*$ ]a1\\ b",
        "[^[a] b [",
        "\\(a\\)\\1 aa ab",
        "\\<a x.a xa",
        "a\\.b a.b axb"
      })
  void basicRegularExpressionsMeanWhatTheyDoInPosix(String regex, String yes, String no) {
    assertTrue(BasicRegex.compile(regex).matcher(yes).find());
    assertFalse(BasicRegex.compile(regex).matcher(no).find());
  }
}
