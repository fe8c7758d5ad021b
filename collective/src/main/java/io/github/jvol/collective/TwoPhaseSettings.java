package io.github.jvol.collective;

import io.github.jvol.error.InvalidException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The settings of two-phase writes, under SSlib's names. A negative {@code maxaggtasks}, {@code
 * aggbase} or {@code tpn} leaves the choice to us.
 */
record TwoPhaseSettings(
    long minbufsize,
    long alignment,
    long maxaggtasks,
    long sendqueue,
    long aggbuflimit,
    boolean asynchdf5,
    long aggbase,
    long tpn) {
  static final String VARIABLE = "SSLIB_2PIO";
  static final TwoPhaseSettings DEFAULT =
      new TwoPhaseSettings(512 << 10, 512 << 10, -1, 4, 10 << 20, true, -1, -1);

  private static final Pattern NUMBER = Pattern.compile("(-?[0-9]{1,13})\\s*(?:([kmg])i?b?)?");
  private static final long MAX = 1L << 40;

  /** Returns these settings as changed by {@code on}, {@code off} or {@code key=value;...}. */
  TwoPhaseSettings with(String text) {
    TwoPhaseSettings settings = this;
    for (String item : text.toLowerCase(Locale.ROOT).split(";", -1)) {
      String[] pair = item.split("=", 2);
      if (!item.isBlank()) {
        settings = settings.with(pair[0].strip(), pair.length == 1 ? "" : pair[1].strip());
      }
    }
    return settings;
  }

  private TwoPhaseSettings with(String key, String value) {
    long[] all = {minbufsize, alignment, maxaggtasks, sendqueue, aggbuflimit, aggbase, tpn};
    boolean async = asynchdf5;
    switch (value.isEmpty() || !(key.equals("on") || key.equals("off")) ? key : "") {
      case "on" -> all[2] = maxaggtasks == 0 ? -1 : maxaggtasks;
      case "off" -> all[2] = 0;
      case "minbufsize" -> all[0] = number(key, value, 1);
      case "alignment" -> all[1] = Math.max(1, number(key, value, 0));
      case "maxaggtasks" -> all[2] = number(key, value, -1);
      case "sendqueue" -> all[3] = number(key, value, 1);
      case "aggbuflimit" -> all[4] = number(key, value, 1);
      case "aggbase" -> all[5] = number(key, value, -1);
      case "tpn" -> all[6] = number(key, value, -1);
      case "asynchdf5" -> async = flag(key, value);
      default ->
          throw new InvalidException(
              "'"
                  + (value.isEmpty() ? key : key + "=" + value)
                  + "' is no two-phase setting; there are on, off, and values for minbufsize,"
                  + " alignment, maxaggtasks, sendqueue, aggbuflimit, asynchdf5, aggbase and tpn");
    }
    return new TwoPhaseSettings(all[0], all[1], all[2], all[3], all[4], async, all[5], all[6]);
  }

  private static long number(String key, String text, long least) {
    Matcher match = NUMBER.matcher(text);
    if (match.matches()) {
      int shift = match.group(2) == null ? 0 : 10 * ("kmg".indexOf(match.group(2)) + 1);
      long value = Long.parseLong(match.group(1));
      if (Math.abs(value) <= MAX >> shift && value << shift >= least) {
        return value << shift;
      }
    }
    throw new InvalidException(
        key + " is a whole number from " + least + " to 1024G, not '" + text + "'");
  }

  private static boolean flag(String key, String text) {
    return switch (text) {
      case "yes", "true", "on", "1" -> true;
      case "no", "false", "off", "0" -> false;
      default -> throw new InvalidException(key + " is yes or no, not '" + text + "'");
    };
  }

  boolean isOff() {
    return maxaggtasks == 0;
  }

  /**
   * Returns how much an owner merges at a time. The rest of the limit is for one incoming message,
   * the marks of what was written, encoded and joined copies, and the {@link #backlogBytes}.
   */
  long roundBytes() {
    return Math.max(1, Math.min(aggbuflimit / 5, 1 << 30));
  }

  long backlogBytes() {
    return aggbuflimit / 4;
  }
}
