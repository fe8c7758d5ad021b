package io.github.jvol;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.Link;
import io.github.jvol.model.NamedLink;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The depth-first walk that defines each object's first path. It follows hard links only. */
final class Walk {
  private record Level(Handle group, Iterator<NamedLink> links) {}

  private Walk() {}

  /** Visits every link below a group once, and returns the first path of each object. */
  static FirstPaths visit(Group start, Consumer<Entry> visitor) {
    return visit(
        start,
        Integer.MAX_VALUE,
        visitor,
        (entry, failure) -> {
          throw failure;
        });
  }

  /** Does the same, and hands over in its stead a link whose object cannot be opened or listed. */
  static FirstPaths visit(
      Group start, int depth, Consumer<Entry> visitor, BiConsumer<Entry, JvolException> failures) {
    FirstPaths paths = new FirstPaths();
    paths.add(start.token(), start.path());
    PathBudget budget = new PathBudget();
    Deque<Level> stack = new ArrayDeque<>();
    if (depth > 0) {
      stack.push(level(start));
    }
    while (!stack.isEmpty()) {
      Level level = stack.element();
      if (!level.links().hasNext()) {
        stack.pop();
        continue;
      }
      NamedLink link = level.links().next();
      String earlier = link.link() instanceof Link.Hard hard ? paths.get(hard.target()) : null;
      Entry entry = new Entry(level.group(), link, earlier);
      if (entry.isFirstHardLink()) {
        Node node;
        try {
          node = entry.node();
          if (node instanceof Group group && stack.size() < depth) {
            stack.push(level(group));
          }
        } catch (CorruptException | UnsupportedException | DeniedException | NotFoundException e) {
          failures.accept(entry, e);
          continue;
        }
        budget.charge(node);
        paths.add(node.token(), node.path());
      }
      visitor.accept(entry);
    }
    return paths;
  }

  static FirstPaths firstPaths(Group start) {
    return visit(start, entry -> {});
  }

  private static Level level(Group group) {
    return new Level(group.handle, group.links(Order.NAME).iterator());
  }
}
