package io.github.jvol.tools.concat;

import io.github.jvol.Dataset;
import io.github.jvol.Group;
import io.github.jvol.NamedType;
import io.github.jvol.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The groups and datasets of a file, each under its first path, in the order of a visit. */
record Listing(Map<String, Node> nodes, List<String> leftOut) {
  static Listing of(Group root) {
    Listing listing = new Listing(new LinkedHashMap<>(), new ArrayList<>());
    listing.nodes.put("/", root);
    root.visit(
        entry -> {
          if (entry.isFirstHardLink() && !(entry.node() instanceof NamedType)) {
            listing.nodes.put(entry.path(), entry.node());
          } else {
            listing.leftOut.add(entry.path());
          }
        });
    return listing;
  }

  @Nullable Dataset dataset(String path) {
    return nodes.get(path) instanceof Dataset dataset ? dataset : null;
  }

  /** Returns the datasets that have a name, in whatever group. */
  List<Dataset> named(String name) {
    return nodes.values().stream()
        .filter(node -> node instanceof Dataset && node.name().equals(name))
        .map(Dataset.class::cast)
        .toList();
  }

  static String parent(String path) {
    return path.substring(0, Math.max(1, path.lastIndexOf('/')));
  }

  static String child(String group, String name) {
    return group.equals("/") ? "/" + name : group + "/" + name;
  }
}
