package io.github.jvol;

import io.github.jvol.model.Token;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every link below a group, by paths that take the group as the root, in the digest's order. */
final class LinkTree {
  final Group root;
  final Map<String, Entry> entries = new LinkedHashMap<>();

  private final int prefix;
  private final FirstPaths paths;

  /** The object at which the tree starts, which is the root unless only a part was asked for. */
  final @Nullable Node start;

  private @Nullable FirstPaths allPaths;

  LinkTree(Group root) {
    this(root, "/");
  }

  /** Lists only what is below a path, which need not exist. */
  LinkTree(Group root, String from) {
    start = from.equals("/") ? root : root.find(from.replaceFirst("^/+", "./")).orElse(null);
    this.root = root;
    prefix = root.path().equals("/") ? 0 : root.path().length();
    paths =
        start instanceof Group group
            ? Walk.visit(group, entry -> entries.put(relative(entry.path()), entry))
            : new FirstPaths();
  }

  String relative(String path) {
    return path.length() == prefix ? "/" : path.substring(prefix);
  }

  /** Returns an object's first path, or nothing if it is not in the tree. */
  String pathOf(Token object) {
    String path = paths.get(object);
    if (path == null && start != null && !start.equals(root)) {
      allPaths = allPaths != null ? allPaths : Walk.firstPaths(start.root());
      return Objects.requireNonNullElse(allPaths.get(object), "");
    }
    return path == null ? "" : relative(path);
  }

  Stream<Dataset> datasets() {
    return start instanceof Dataset only
        ? Stream.of(only)
        : entries.values().stream()
            .filter(Entry::isFirstHardLink)
            .map(Entry::node)
            .filter(Dataset.class::isInstance)
            .map(Dataset.class::cast);
  }
}
