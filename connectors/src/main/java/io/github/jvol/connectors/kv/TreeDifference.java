package io.github.jvol.connectors.kv;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Walks two epochs' trees side by side, and passes over the nodes that they share. */
final class TreeDifference {
  /** An entry, whose height is 0, or a node that has not been opened. */
  private static final class Item {
    final byte[] key;
    final Value value;
    final int height;

    Item(byte[] key, Value value, int height) {
      this.key = key;
      this.value = value;
      this.height = height;
    }
  }

  /** What is left of one tree, in the order of keys. */
  private static final class Rest {
    final Tree tree;
    final Deque<Item> items = new ArrayDeque<>();

    Rest(Tree tree) {
      this.tree = tree;
      int height = 1;
      for (TreeNode node = tree.load(tree.root); !node.leaf; node = tree.load(node.value(0))) {
        height++;
      }
      items.push(new Item(new byte[0], tree.root, height));
    }

    int height() {
      return items.isEmpty() ? 0 : items.element().height;
    }

    void open() {
      Item parent = items.pop();
      TreeNode node = tree.load(parent.value);
      for (int i = node.size() - 1; i >= 0; i--) {
        items.push(new Item(node.key(i), node.value(i), node.leaf ? 0 : parent.height - 1));
      }
    }
  }

  private TreeDifference() {}

  /** Visits the changes that turn one tree into another: a key, and its value there or null. */
  static void visit(Tree from, Tree to, BiConsumer<byte[], @Nullable Value> visitor) {
    Rest have = new Rest(from);
    Rest want = new Rest(to);
    while (!have.items.isEmpty() || !want.items.isEmpty()) {
      Item old = have.items.peek();
      Item wanted = want.items.peek();
      if (have.height() > 0 || want.height() > 0) {
        if (old != null && wanted != null && old.value.equals(wanted.value)) {
          have.items.pop();
          want.items.pop();
        } else {
          (have.height() >= want.height() ? have : want).open();
        }
        continue;
      }
      int order =
          old == null ? 1 : wanted == null ? -1 : Arrays.compareUnsigned(old.key, wanted.key);
      if (order < 0) {
        visitor.accept(have.items.pop().key, null);
        continue;
      }
      Item next = want.items.pop();
      if (order > 0 || !same(from, have.items.pop().value, to, next.value)) {
        visitor.accept(next.key, next.value);
      }
    }
  }

  /** An earlier restore leaves equal bytes under different pointers. */
  private static boolean same(Tree from, Value old, Tree to, Value wanted) {
    if (old instanceof Blob one && wanted instanceof Blob other) {
      if (one.equals(other) || one.checksum() != other.checksum()) {
        return one.equals(other);
      }
    }
    return Arrays.equals(from.bytesOf(old), to.bytesOf(wanted));
  }
}
