package io.github.jvol.h5.btree1;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.format.StoredChunk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A dataset's version 1 B-tree of chunks that can be changed (specification III.A.1). Nodes are
 * read when they are needed, and always take their full size.
 *
 * <p>A node that only gained or changed entries is patched, after its parent. One that was split,
 * lost an entry, has a new first key or crosses a page goes to new space, and its parent's patch
 * switches to it. Each node's last key is the first of the next node, since libhdf5 relies on that
 * when it inserts.
 */
public final class BTree1Editor {
  private final class Node {
    final int level;

    /** For each child, its size and filter mask, and then the offsets of its first element. */
    long[] keys = new long[4 * stride];

    long[] addresses = new long[4];
    final List<@Nullable Node> children = new ArrayList<>(0);
    int count;
    @Nullable Node parent;
    long address = Sizes.UNDEFINED;
    byte @Nullable [] stored;
    boolean moves = true;

    Node(int level) {
      this.level = level;
    }

    void insert(int index, long[] from, int at, long child) {
      if (count == addresses.length) {
        addresses = Arrays.copyOf(addresses, Math.min(capacity + 1, 2 * count));
        keys = Arrays.copyOf(keys, addresses.length * stride);
      }
      System.arraycopy(keys, index * stride, keys, (index + 1) * stride, (count - index) * stride);
      System.arraycopy(addresses, index, addresses, index + 1, count++ - index);
      System.arraycopy(from, at * stride, keys, index * stride, stride);
      addresses[index] = child;
    }

    void adopt(int index, Node child) {
      insert(index, child.keys, 0, child.address);
      children.add(index, child);
      child.parent = this;
    }

    void delete(int index) {
      count--;
      System.arraycopy(keys, (index + 1) * stride, keys, index * stride, (count - index) * stride);
      System.arraycopy(addresses, index + 1, addresses, index, count - index);
      if (level > 0) {
        children.remove(index);
      }
    }

    Node child(int index) {
      Node child = children.get(index);
      if (child == null) {
        child = read(addresses[index], level - 1);
        child.parent = this;
        children.set(index, child);
      }
      return child;
    }

    /** Returns the last child whose key is not greater, or -1. */
    int floor(long[] key) {
      return BTree1.first(count, i -> compare(keys, i, key) > 0) - 1;
    }
  }

  private final DraftSpace space;
  private final BTree1 tree;
  private final long[] dims;
  private final int elementSize;
  private final int stride;
  private final int capacity;
  private final int nodeBytes;
  private final Set<Node> dirty = new LinkedHashSet<>();
  private final Set<Long> seen = new HashSet<>();
  private @Nullable Node root;

  /** The root's address as of the last flush. */
  private long flushed;

  /** The key after all chunks, with the offset in the extra dimension of an element's bytes. */
  private long[] end;

  /** Opens the tree at an address, or starts one if there is none. */
  public BTree1Editor(DraftSpace space, int k, long[] dims, int elementSize, long address) {
    if (k < 1) {
      throw new CorruptException("the file's chunk B-trees have nodes without entries");
    }
    this.space = space;
    this.dims = dims;
    this.elementSize = elementSize;
    stride = dims.length + 1;
    capacity = 2 * k;
    tree = BTree1.ofChunks(space, address, dims.length);
    nodeBytes = tree.nodeBytes(capacity);
    end = new long[stride + 1];
    flushed = address;
    root = address == Sizes.UNDEFINED ? null : read(address, -1);
  }

  private Node read(long address, int level) {
    BTree1.Node stored = tree.read(address, nodeBytes);
    Node node = new Node(stored.level());
    int count = stored.count();
    boolean empty = count == 0 && (level >= 0 || node.level > 0);
    if (!seen.add(address) || (level >= 0 && node.level != level) || count > capacity || empty) {
      throw stored.bytes().corrupt("does not fit its place in the tree");
    }
    long[] key = new long[stride + 1];
    for (int i = 0; i <= count; i++) {
      Cursor in = stored.key(i);
      Arrays.setAll(key, d -> in.i64());
      if (i < count) {
        if ((i > 0 && compare(node.keys, i - 1, key) >= 0) || (node.level == 0 && !isOnGrid(key))) {
          throw in.corrupt("has keys that are out of order or between chunks");
        }
        node.insert(i, key, 0, stored.child(i));
      }
    }
    node.children.addAll(Collections.nCopies(node.level == 0 ? 0 : count, null));
    if (level < 0) {
      end = key;
    }
    node.address = address;
    node.stored = BTree1.ownBytes(stored.bytes(), tree.nodeBytes(count), nodeBytes);
    node.moves = false;
    return node;
  }

  private boolean isOnGrid(long[] key) {
    for (int d = 0; d < dims.length; d++) {
      if (key[d + 1] < 0 || key[d + 1] % dims[d] != 0) {
        return false;
      }
    }
    return true;
  }

  private long[] key(long[] chunk) {
    long[] key = new long[stride];
    for (int d = 0; d < dims.length; d++) {
      key[d + 1] = chunk[d] * dims[d];
    }
    return key;
  }

  private int compare(long[] keys, int index, long[] key) {
    return Arrays.compareUnsigned(keys, index * stride + 1, (index + 1) * stride, key, 1, stride);
  }

  private static Node leaf(Node top, long[] key) {
    Node node = top;
    while (node.level > 0) {
      node = node.child(Math.max(0, node.floor(key)));
    }
    return node;
  }

  private StoredChunk entry(Node leaf, int index) {
    long word = leaf.keys[index * stride];
    return new StoredChunk(leaf.addresses[index], word & 0xFFFFFFFFL, (int) (word >>> 32));
  }

  public @Nullable StoredChunk find(long[] chunk) {
    if (root == null) {
      return null;
    }
    long[] key = key(chunk);
    Node leaf = leaf(root, key);
    int index = leaf.floor(key);
    return index >= 0 && compare(leaf.keys, index, key) == 0 ? entry(leaf, index) : null;
  }

  /**
   * Returns where the tree, as it was last flushed, has the size and the filter mask of a chunk
   * with this entry; or {@link Sizes#UNDEFINED}.
   */
  public long storedKey(long[] chunk, StoredChunk entry) {
    BTree1Editor stored = new BTree1Editor(space, capacity / 2, dims, elementSize, flushed);
    if (!entry.equals(stored.find(chunk))) {
      return Sizes.UNDEFINED;
    }
    long[] key = key(chunk);
    Node leaf = leaf(Objects.requireNonNull(stored.root), key);
    return leaf.address + tree.nodeBytes(leaf.floor(key)) - 8L * (stride + 1);
  }

  /** Adds a chunk, or replaces its entry. */
  public void put(long[] chunk, StoredChunk entry) {
    if (entry.size() > 0xFFFFFFFFL) {
      throw new UnsupportedException("a chunk of 4 GiB or more does not fit HDF5 1.8's format");
    }
    long[] key = key(chunk);
    key[0] = entry.size() | (long) entry.skippedFilters() << 32;
    root = root == null ? new Node(0) : root;
    Node leaf = leaf(root, key);
    int index = leaf.floor(key);
    dirty.add(leaf);
    if (index >= 0 && compare(leaf.keys, index, key) == 0) {
      leaf.keys[index * stride] = key[0];
      leaf.addresses[index] = entry.address();
      return;
    }
    if (root.count == 0 || compare(end, 0, key) <= 0) {
      for (int d = 0; d < dims.length; d++) {
        end[d + 1] = key[d + 1] + dims[d];
      }
      end[stride] = elementSize;
      for (Node node = leaf.parent; node != null; node = node.parent) {
        dirty.add(node);
      }
    }
    leaf.insert(index + 1, key, 0, entry.address());
    if (index < 0) {
      firstKeyChanged(leaf);
    }
    split(leaf);
  }

  private void split(Node node) {
    if (node.count <= capacity) {
      return;
    }
    // Datasets mostly grow at their end, so the last node of a level leaves a nearly full one
    // behind.
    int kept = neighbour(node, 1) == null ? Math.max(1, capacity * 9 / 10) : node.count / 2;
    Node right = new Node(node.level);
    while (node.count > kept) {
      int last = node.count - 1;
      right.insert(0, node.keys, last, node.addresses[last]);
      if (node.level > 0) {
        Node child = node.children.get(last);
        right.children.add(0, child);
        if (child != null) {
          child.parent = right;
        }
      }
      node.delete(last);
    }
    Node parent = node.parent;
    if (parent == null) {
      parent = new Node(node.level + 1);
      parent.adopt(0, node);
      root = parent;
    }
    parent.adopt(parent.children.indexOf(node) + 1, right);
    move(node);
    move(right);
    split(parent);
  }

  private void move(Node node) {
    dirty.add(node);
    if (node.parent != null) {
      node.moves = true;
      dirty.add(node.parent);
    }
  }

  private void firstKeyChanged(Node node) {
    move(node);
    Node parent = node.parent;
    if (parent != null) {
      int index = parent.children.indexOf(node);
      System.arraycopy(node.keys, 0, parent.keys, index * stride, stride);
      if (index == 0) {
        firstKeyChanged(parent);
      }
    }
  }

  /** Removes a chunk that is present. */
  public void remove(long[] chunk) {
    long[] key = key(chunk);
    Node leaf = leaf(Objects.requireNonNull(root), key);
    int index = leaf.floor(key);
    if (index < 0 || compare(leaf.keys, index, key) != 0) {
      throw Cursor.corrupt(BTree1.WHAT, leaf.address, "lacks a chunk that belongs in it");
    }
    remove(leaf, index);
  }

  private void remove(Node node, int index) {
    if (node.count > 1) {
      node.delete(index);
      move(node);
      if (index == 0) {
        firstKeyChanged(node);
      }
      return;
    }
    touchNeighbours(node);
    dirty.remove(node);
    release(node);
    if (node.parent == null) {
      root = null;
    } else {
      remove(node.parent, node.parent.children.indexOf(node));
    }
  }

  private void release(Node node) {
    space.free(node.address, node.stored == null ? 0 : node.stored.length);
  }

  /** Returns the next node of the same level, to the left (-1) or to the right (1). */
  private @Nullable Node neighbour(Node node, int side) {
    Node parent = node.parent;
    if (parent == null) {
      return null;
    }
    int index = parent.children.indexOf(node) + side;
    if (index >= 0 && index < parent.count) {
      return parent.child(index);
    }
    Node uncle = neighbour(parent, side);
    return uncle == null ? null : uncle.child(side > 0 ? 0 : uncle.count - 1);
  }

  private void touchNeighbours(Node node) {
    for (int side = -1; side <= 1; side += 2) {
      Node other = neighbour(node, side);
      if (other != null) {
        dirty.add(other);
      }
    }
  }

  /** Writes what has changed, and returns the root's address; an empty tree has none. */
  public long flush() {
    if (!dirty.isEmpty()) {
      for (Node changed : List.copyOf(dirty)) {
        for (Node node = changed; node != null && !canPatch(node); node = node.parent) {
          node.moves = true;
          move(node);
        }
      }
      for (Node node : List.copyOf(dirty)) {
        if (node.moves) {
          touchNeighbours(node);
          release(node);
          node.address = space.allocatePatchable(nodeBytes);
          node.stored = null;
        }
      }
      List<Node> nodes = new ArrayList<>(dirty);
      nodes.sort((a, b) -> Integer.compare(b.level, a.level));
      nodes.forEach(this::write);
      dirty.clear();
    }
    flushed = root == null ? Sizes.UNDEFINED : root.address;
    return flushed;
  }

  private boolean canPatch(Node node) {
    return node.stored == null
        || (node.stored.length >= tree.nodeBytes(node.count)
            && space.isSafeToRewrite(node.address, node.stored.length));
  }

  private void write(Node node) {
    Node left = neighbour(node, -1);
    Node right = neighbour(node, 1);
    Output out = new Output(space.sizes(), nodeBytes);
    out.signature("TREE").u8(BTree1.CHUNKS).u8(node.level).u16(node.count);
    out.address(left == null ? Sizes.UNDEFINED : left.address);
    out.address(right == null ? Sizes.UNDEFINED : right.address);
    for (int i = 0; i < node.count; i++) {
      Node child = node.level == 0 ? null : node.children.get(i);
      addKey(out, node.keys, i, 0).address(child == null ? node.addresses[i] : child.address);
    }
    addKey(out, right == null ? end : right.keys, 0, right == null ? end[stride] : 0);
    byte[] bytes = out.padTo(node.stored == null ? nodeBytes : node.stored.length).toArray();
    space.patch(node.address, node.stored, bytes);
    node.stored = bytes;
    node.moves = false;
  }

  private Output addKey(Output out, long[] keys, int index, long last) {
    for (int d = 0; d < stride; d++) {
      out.unsigned(keys[index * stride + d], 8);
    }
    return out.unsigned(last, 8);
  }

  /** Visits every chunk in order. The visitor may look chunks up, and changes none. */
  public void forEach(BiConsumer<long[], StoredChunk> visitor) {
    forEachBeyond(new long[dims.length], visitor);
  }

  /**
   * Visits the chunks that are at or past a position of the grid in some dimension, and reads only
   * the nodes that can hold one.
   *
   * @param limit is negative in a dimension that does not count
   */
  public void forEachBeyond(long[] limit, BiConsumer<long[], StoredChunk> visitor) {
    if (root != null) {
      visit(root, limit, visitor);
    }
  }

  private void visit(Node node, long[] limit, BiConsumer<long[], StoredChunk> visitor) {
    for (int i = 0; i < node.count; i++) {
      long[] chunk = position(node, i);
      if (node.level == 0) {
        if (reaches(chunk, chunk, limit)) {
          visitor.accept(chunk, entry(node, i));
        }
      } else if (i + 1 == node.count || reaches(chunk, position(node, i + 1), limit)) {
        visit(node.child(i), limit, visitor);
      }
    }
  }

  private long[] position(Node node, int index) {
    long[] chunk = new long[dims.length];
    Arrays.setAll(chunk, d -> node.keys[index * stride + d + 1] / dims[d]);
    return chunk;
  }

  /** Tells whether a chunk between two others, in row-major order, can reach the limit. */
  private static boolean reaches(long[] from, long[] to, long[] limit) {
    boolean open = false;
    for (int d = 0; d < limit.length; d++) {
      if (limit[d] >= 0 && (open || to[d] >= limit[d])) {
        return true;
      }
      open |= from[d] != to[d];
    }
    return limit.length == 0;
  }

  /** Frees the nodes, and not the chunks. */
  public void free() {
    if (root != null) {
      free(root);
    }
  }

  private void free(Node node) {
    for (int i = 0; node.level > 0 && i < node.count; i++) {
      free(node.child(i));
    }
    release(node);
  }
}
