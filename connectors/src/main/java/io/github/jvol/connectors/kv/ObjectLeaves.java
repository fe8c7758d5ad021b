package io.github.jvol.connectors.kv;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Lets a draft reach any entry of an object in one round trip. An object with few leaves has them
 * all fetched at once. The head keeps the first leaves of any other, so only the entry's is
 * missing.
 */
final class ObjectLeaves {
  private static final int FEW_LEAVES = 64;
  private static final int FEW_PACKS = 8;

  private final Tree tree;
  private final Nodes nodes;

  ObjectLeaves(Tree tree) {
    this.tree = tree;
    nodes = tree.history.nodes;
  }

  /** Returns the object of a key, or of one that has been cut short to separate two nodes. */
  static long objectOf(byte[] key) {
    return Longs.fromByteArray(Arrays.copyOf(key, Long.BYTES));
  }

  /**
   * Tells whether an object's leaves are too many to fetch at once, or could become so by a change
   * of the next object, which would not have read its first.
   */
  static boolean areNearlyMany(List<Blob> leaves) {
    return areMany(leaves, 2);
  }

  private static boolean areMany(List<Blob> leaves, int more) {
    return leaves.size() + more > FEW_LEAVES
        || leaves.stream().mapToLong(Blob::keySerial).distinct().count() + more > FEW_PACKS;
  }

  /** Fetches what is missing on the way to a key, with what the draft may want next. */
  void approach(byte[] key) {
    for (TreeNode node = tree.load(tree.root); !node.leaf; ) {
      int child = node.childFor(key);
      if (node.value(child) instanceof Blob blob && !nodes.has(blob)) {
        List<Blob> wanted = new ArrayList<>();
        long object = objectOf(key);
        gather(tree.root, Longs.toByteArray(object), Longs.toByteArray(object + 1), wanted);
        if (areMany(wanted, 0)) {
          wanted.clear();
          // A chunk's edits may go on in the next leaf, and a leaf that shrinks joins a neighbour.
          for (int i = Math.max(0, child - 1); i < Math.min(node.size(), child + 2); i++) {
            if (node.value(i) instanceof Blob near) {
              wanted.add(near);
            }
          }
        }
        nodes.prefetch(wanted);
      }
      node = tree.load(node.value(child));
    }
  }

  /** Adds the missing nodes between two keys, until they are many. */
  private void gather(Value child, byte[] from, byte[] to, List<Blob> missing) {
    if (child instanceof Blob blob && !nodes.has(blob)) {
      missing.add(blob);
      return;
    }
    TreeNode node = child instanceof Blob blob ? nodes.get(blob, tree.epoch) : (TreeNode) child;
    if (!node.leaf) {
      int last = node.childFor(to);
      for (int i = node.childFor(from); i <= last && missing.size() <= FEW_LEAVES; i++) {
        gather(node.value(i), from, to, missing);
      }
    }
  }
}
