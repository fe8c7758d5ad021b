package io.github.jvol.connectors.kv;

import io.github.jvol.connectors.objects.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the nodes that travel with the head: the inner ones, the leaves with the records of large
 * objects, and some that were used lately. It reads none but the draft's own.
 */
final class HotNodes {
  private static final int INDEX_BYTES = 512 << 10;
  private static final int USED_BYTES = 64 << 10;
  private static final int EARLIER_BYTES = 32 << 10;

  /** A node, and the least key that it may hold. */
  @SuppressWarnings("ArrayRecordComponent") // None is compared.
  private record Child(byte[] from, Blob blob) {}

  private final TreeDraft draft;
  private final Map<Blob, byte[]> earlier;
  private final Map<Blob, byte[]> chosen = new HashMap<>();
  private int bytes;

  private HotNodes(TreeDraft draft, Map<Blob, byte[]> earlier) {
    this.draft = draft;
    this.earlier = earlier;
  }

  static Map<Blob, byte[]> after(TreeDraft draft, Blob root, Map<Blob, byte[]> earlier) {
    HotNodes hot = new HotNodes(draft, earlier);
    List<Child> level = List.of(new Child(new byte[0], root));
    while (hot.isInner(level)) {
      hot.take(hot.used(level), INDEX_BYTES);
      hot.take(level, INDEX_BYTES);
      level = hot.below(level);
    }
    List<Child> records = recordsOfLargeObjects(level);
    hot.take(hot.used(records), INDEX_BYTES);
    hot.take(records, INDEX_BYTES);
    int index = hot.bytes;
    hot.take(hot.used(level), index + USED_BYTES);
    hot.take(
        level.stream().filter(leaf -> earlier.containsKey(leaf.blob)).toList(),
        index + EARLIER_BYTES);
    return hot.chosen;
  }

  private @Nullable TreeNode atHand(Blob blob) {
    TreeNode node = draft.history.nodes.cached(blob);
    byte[] stored = earlier.get(blob);
    if (node != null || stored != null) {
      return node != null ? node : TreeNode.decodeWhole(Objects.requireNonNull(stored));
    }
    return blob.epoch() == draft.epoch ? draft.load(blob) : null;
  }

  private boolean isInner(List<Child> level) {
    for (Child child : level) {
      TreeNode node = atHand(child.blob);
      if (node != null) {
        return !node.leaf;
      }
    }
    return false;
  }

  private List<Child> used(List<Child> level) {
    return level.stream().filter(child -> draft.hasUsed(child.blob)).toList();
  }

  private void take(List<Child> children, int limit) {
    for (Child child : children) {
      Blob blob = child.blob;
      if (blob.isPacked() && bytes + blob.length() <= limit && !chosen.containsKey(blob)) {
        byte[] stored = earlier.get(blob);
        TreeNode node = stored == null ? atHand(blob) : null;
        if (stored != null || node != null) {
          chosen.put(blob, node != null ? node.encode() : stored);
          bytes += blob.length();
        }
      }
    }
  }

  /** Returns the children of the chosen nodes, in order. */
  private List<Child> below(List<Child> level) {
    List<Child> children = new ArrayList<>();
    for (Child parent : level) {
      TreeNode node = chosen.containsKey(parent.blob) ? atHand(parent.blob) : null;
      for (int i = 0; node != null && i < node.size(); i++) {
        children.add(new Child(i == 0 ? parent.from : node.key(i), (Blob) node.value(i)));
      }
    }
    return children;
  }

  /** An object's leaves are those that start within it, and the one before them. */
  private static List<Child> recordsOfLargeObjects(List<Child> leaves) {
    List<Child> records = new ArrayList<>();
    for (int start = 1, end = 1; start < leaves.size(); start = end) {
      long object = ObjectLeaves.objectOf(leaves.get(start).from);
      while (end < leaves.size() && ObjectLeaves.objectOf(leaves.get(end).from) == object) {
        end++;
      }
      List<Child> own = leaves.subList(start - 1, end);
      if (ObjectLeaves.areNearlyMany(own.stream().map(Child::blob).toList())) {
        byte[] links = TreeRecords.key(object, Field.LINK, new byte[0]);
        own.stream()
            .takeWhile(leaf -> Arrays.compareUnsigned(leaf.from, links) < 0)
            .forEach(records::add);
      }
    }
    return records;
  }
}
