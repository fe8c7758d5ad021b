package io.github.jvol.tools.cli;

import java.util.HexFormat;

/** Keeps a file's text from acting on a terminal or in a spreadsheet. */
public final class Escapes {
  private Escapes() {}

  /** Returns the text on one line, with its control characters written as in JSON. */
  public static String plain(String text) {
    StringBuilder escaped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      append(text.charAt(i), escaped);
    }
    return escaped.toString();
  }

  /** Appends a JSON string. */
  public static void quote(String text, StringBuilder to) {
    to.append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      append(c, c == '"' || c == '\\' ? to.append('\\') : to);
    }
    to.append('"');
  }

  /** Appends a quoted CSV cell, with an apostrophe before what could pass for a formula. */
  public static void cell(String text, StringBuilder to) {
    String start = text.stripLeading();
    boolean formula =
        text.startsWith("\t") || (!start.isEmpty() && "=+-@".indexOf(start.charAt(0)) >= 0);
    to.append(formula ? "\"'" : "\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n' || c == '\t') {
        to.append(c);
      } else {
        append(c, c == '"' ? to.append('"') : to);
      }
    }
    to.append('"');
  }

  private static void append(char c, StringBuilder to) {
    if (!Character.isISOControl(c) && !movesText(c)) {
      to.append(c);
    } else if (c == '\n' || c == '\r' || c == '\t') {
      to.append(c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
    } else {
      to.append("\\u").append(HexFormat.of().toHexDigits(c));
    }
  }

  /** Unicode's own line breaks, and its controls of the direction of writing. */
  private static boolean movesText(char c) {
    return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  }
}
