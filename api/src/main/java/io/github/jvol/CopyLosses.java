package io.github.jvol;

import io.github.jvol.error.UnsupportedException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a copy does not keep, counted by kind, so that each kind gets one warning. */
final class CopyLosses {
  private record Places(String first, long count) {
    @Override
    public String toString() {
      return count == 1 ? first : first + " and " + (count - 1) + " more";
    }
  }

  private final Map<String, Places> kinds = new LinkedHashMap<>();
  private final boolean refused;

  CopyLosses(CopyOptions options) {
    refused = options.isExact();
  }

  /** Notes the loss of something, named by a noun, at an object of the source. */
  void note(String what, Node node) {
    Places known = kinds.get(what);
    kinds.put(
        what,
        known == null ? new Places(node.path(), 1) : new Places(known.first, known.count + 1));
  }

  /** Fails if the copy must be exact, and is not. */
  void check() {
    if (refused && !kinds.isEmpty()) {
      throw new UnsupportedException(
          "the file is left as it is, since this would be lost: " + String.join("; ", lines()));
    }
  }

  void report(JvolFile target) {
    check();
    lines().forEach(line -> target.log(System.Logger.Level.WARNING, "not copied: " + line, null));
  }

  private List<String> lines() {
    return kinds.entrySet().stream()
        .map(kind -> kind.getKey() + ", at " + kind.getValue())
        .toList();
  }
}
