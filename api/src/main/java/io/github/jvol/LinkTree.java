package io.github.jvol;

import io.github.jvol.model.Token;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Every link below a group, by paths that take the group as the root, in the digest's order. */
final class LinkTree {
  final Group root;
  final Map<String, Entry> entries = new LinkedHashMap<>();

  private final int prefix;
  private final Map<Token, String> paths;

  LinkTree(Group root) {
    this.root = root;
    prefix = root.path().equals("/") ? 0 : root.path().length();
    paths = Walk.visit(root, entry -> entries.put(relative(entry.path()), entry));
  }

  String relative(String path) {
    return path.length() == prefix ? "/" : path.substring(prefix);
  }

  /** Returns an object's first path, or nothing if it is not in the tree. */
  String pathOf(Token object) {
    String path = paths.get(object);
    return path == null ? "" : relative(path);
  }

  Stream<Dataset> datasets() {
    return entries.values().stream()
        .filter(Entry::isFirstHardLink)
        .map(Entry::node)
        .filter(Dataset.class::isInstance)
        .map(Dataset.class::cast);
  }
}
