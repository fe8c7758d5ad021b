package io.github.jvol.h5.btree2;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A version 2 B-tree that can be changed (specification III.A.2), as a sorted list of records with
 * access by position. Nodes are read when they are needed. Changed ones are written to new space,
 * and the header too, so that the stored tree stays whole until its owner points to the new one.
 *
 * <p>A small change is cheaper in place, but a node's checksum depends on the count in its parent,
 * so no order of patches keeps the tree valid. The owner therefore points to a {@linkplain #standIn
 * stand-in} while {@link #settle} patches the nodes.
 *
 * <p>libhdf5 splits or merges a node only when its count <em>equals</em> a limit, so every node but
 * the root is kept within those limits.
 */
public final class BTree2Editor {
  private static final int MAX_PATCHED_NODES = 64;

  private static final class Node {
    final int depth;
    final List<Node> children = new ArrayList<>(0);
    long address = Sizes.UNDEFINED;
    int count;
    long total;
    byte @Nullable [] records;
    boolean dirty;

    /** The children's totals, so that a descent need not visit them all; null after a splice. */
    private long @Nullable [] totals;

    Node(int depth) {
      this.depth = depth;
    }

    Node(BTree2.Pointer stored) {
      depth = stored.depth();
      address = stored.address();
      count = (int) Math.min(Integer.MAX_VALUE, stored.count());
      total = stored.total();
    }

    long[] totals() {
      if (totals == null) {
        totals = new long[children.size()];
        Arrays.setAll(totals, i -> children.get(i).total);
      }
      return totals;
    }
  }

  /** How many records a node of one depth holds, and the size of its pointers. */
  private record Level(int min, int max, int pointerBytes) {}

  private final DraftSpace space;
  private final BTree2 tree;
  private final int nodeSize;
  private final int size;
  private final List<Level> levels = new ArrayList<>();
  private long address;
  private Node root;
  private boolean unsettled;

  /** Opens the tree at an address, or starts one with libhdf5's parameters if there is none. */
  public BTree2Editor(DraftSpace space, long address, int type, int recordBytes) {
    this.space = space;
    this.address = address;
    if (address == Sizes.UNDEFINED) {
      root = new Node(0);
      Output header = finish(start(space, type, 512, recordBytes, 0).u8(100).u8(40), address, root);
      tree = new BTree2(space, type, header.toCursor(BTree2.WHAT).skip(5));
      root.dirty = true;
    } else {
      tree = new BTree2(space, address, type);
      root = new Node(tree.root);
      space.check(BTree2.NODE, 0, tree.nodeBytes);
    }
    nodeSize = (int) tree.nodeBytes;
    size = tree.recordBytes;
    if (size != recordBytes || nodeSize < 0 || root.depth > 32) {
      throw Cursor.corrupt(BTree2.WHAT, address, "does not suit its owner");
    }
    if (root.total > space.limit() / size) {
      throw Cursor.corrupt(BTree2.WHAT, address, "has more records than the file has room for");
    }
  }

  private static Output start(DraftSpace space, int type, int nodeSize, int size, int depth) {
    return space.output().signature("BTHD").u8(0).u8(type).i32(nodeSize).u16(size).u16(depth);
  }

  private static Output finish(Output header, long top, Node root) {
    return header.address(top).u16(root.count).length(root.total).checksum();
  }

  private Level level(int depth) {
    while (levels.size() <= depth) {
      int pointer = tree.pointerBytes(levels.size());
      int capacity = (int) tree.capacity(pointer);
      int max = capacity * Math.min(100, tree.splitPercent) / 100;
      if (max < 2) {
        throw new UnsupportedException("a version 2 B-tree has nodes too small to be changed");
      }
      int min = Math.max(1, Math.min(max / 2, capacity * tree.mergePercent / 100));
      levels.add(new Level(min, max, pointer));
    }
    return levels.get(depth);
  }

  private byte[] load(Node node) {
    if (node.records != null) {
      return node.records;
    }
    ByteBuffer stored = ByteBuffer.allocate(0);
    if (node.address != Sizes.UNDEFINED) {
      BTree2.Pointer pointer = new BTree2.Pointer(node.address, node.depth, node.count, node.total);
      Cursor in = tree.read(pointer);
      stored = in.buffer((long) node.count * size);
      for (int i = 0; node.depth > 0 && i <= node.count; i++) {
        node.children.add(new Node(tree.child(pointer, in, i)));
      }
    }
    if (node.total != sum(node) || (node.address == Sizes.UNDEFINED && node.total != 0)) {
      throw Cursor.corrupt(BTree2.NODE, node.address, "has not as many records as its parent says");
    }
    node.records = new byte[(Math.max(node.count, level(node.depth).max()) + 1) * size];
    stored.get(node.records, 0, stored.limit());
    return node.records;
  }

  private static long sum(Node node) {
    long total = node.count;
    for (Node child : node.children) {
      total += child.total;
    }
    return total;
  }

  private byte[] change(Node node) {
    byte[] records = load(node);
    node.dirty = true;
    return records;
  }

  public long size() {
    return root.total;
  }

  /**
   * Returns the position of a record, or the complement of the position where it belongs.
   *
   * @param probe is given a cursor at a record, and orders it as for {@link BTree2#find}
   */
  public long search(ToIntFunction<Cursor> probe) {
    long before = 0;
    for (Node node = root; ; ) {
      Cursor records = space.cursor(load(node), BTree2.RECORD);
      int low = 0;
      int high = node.count;
      boolean found = false;
      while (low < high && !found) {
        int middle = (low + high) >>> 1;
        int order = probe.applyAsInt(records.seek((long) middle * size));
        found = order == 0;
        if (order > 0) {
          high = middle;
        } else {
          low = found ? middle : middle + 1;
        }
      }
      before += low;
      for (int i = 0; node.depth > 0 && i < (found ? low + 1 : low); i++) {
        before += node.totals()[i];
      }
      if (found || node.depth == 0) {
        return found ? before : ~before;
      }
      node = node.children.get(low);
    }
  }

  public Cursor get(long position) {
    return space.cursor(exchange(root, position, null), BTree2.RECORD);
  }

  public void set(long position, byte[] record) {
    exchange(root, position, record);
  }

  private byte[] exchange(Node node, long position, byte @Nullable [] record) {
    byte[] records = record == null ? load(node) : change(node);
    long rest = position;
    int index = 0;
    for (; node.depth > 0 && rest != node.totals()[index]; index++) {
      if (rest < node.totals()[index]) {
        return exchange(node.children.get(index), rest, record);
      }
      rest -= node.totals()[index] + 1;
    }
    int at = (node.depth == 0 ? (int) rest : index) * size;
    byte[] old = Arrays.copyOfRange(records, at, at + size);
    if (record != null) {
      System.arraycopy(record, 0, records, at, size);
    }
    return old;
  }

  public void insert(long position, byte[] record) {
    insert(root, position, record);
    splitRoot();
  }

  private void splitRoot() {
    if (root.count > level(root.depth).max()) {
      Node top = new Node(root.depth + 1);
      change(top);
      top.children.add(root);
      top.total = root.total;
      root = top;
      rebalance(top, 0, 1);
    }
  }

  private void insert(Node node, long position, byte[] record) {
    change(node);
    node.total++;
    if (node.depth == 0) {
      splice(node, (int) position, 0, record);
      return;
    }
    long rest = position;
    int index = 0;
    long[] totals = node.totals();
    while (rest > totals[index]) {
      rest -= totals[index++] + 1;
    }
    totals[index]++;
    insert(node.children.get(index), rest, record);
    repair(node, index);
  }

  public void remove(long position) {
    remove(root, position);
    if (root.depth > 0 && root.count == 0) {
      release(root);
      root = root.children.get(0);
      change(root);
    }
    splitRoot();
  }

  private byte[] remove(Node node, long position) {
    byte[] records = change(node);
    node.total--;
    if (node.depth == 0) {
      int at = (int) position * size;
      byte[] old = Arrays.copyOfRange(records, at, at + size);
      splice(node, (int) position, 1, new byte[0]);
      return old;
    }
    long rest = position;
    int index = 0;
    long[] totals = node.totals();
    while (rest > totals[index]) {
      rest -= totals[index++] + 1;
    }
    totals[index]--;
    Node child = node.children.get(index);
    boolean own = rest == child.total;
    byte[] old = remove(child, own ? rest - 1 : rest);
    if (own) {
      // The record between two children gives way to its predecessor.
      byte[] predecessor = old;
      old = Arrays.copyOfRange(records, index * size, (index + 1) * size);
      splice(node, index, 1, predecessor);
    }
    repair(node, index);
    return old;
  }

  private void splice(Node node, int index, int removed, byte[] added) {
    byte[] records = change(node);
    int tail = (index + removed) * size;
    System.arraycopy(records, tail, records, index * size + added.length, node.count * size - tail);
    System.arraycopy(added, 0, records, index * size, added.length);
    node.count += added.length / size - removed;
    node.totals = null;
  }

  private void repair(Node parent, int index) {
    Node child = parent.children.get(index);
    if (child.count > level(child.depth).max()) {
      rebalance(parent, index, 1);
    } else if (child.count < level(child.depth).min() && parent.count > 0) {
      rebalance(parent, Math.min(index, parent.count - 1), 2);
    }
  }

  /** Deals the records of one or two neighbours out to one new node, or evenly to two. */
  private void rebalance(Node parent, int first, int nodes) {
    List<Node> old = parent.children.subList(first, first + nodes);
    Output all = new Output(space.sizes(), 2 * nodeSize);
    List<Node> below = new ArrayList<>();
    for (int i = 0; i < nodes; i++) {
      Node node = old.get(i);
      all.bytes(load(parent), Math.max(0, first + i - 1) * size, i * size);
      all.bytes(load(node), 0, node.count * size);
      below.addAll(node.children);
      release(node);
    }
    byte[] records = all.toArray();
    int count = records.length / size;
    int depth = parent.depth - 1;
    int left = count > level(depth).max() ? count / 2 : count;
    old.clear();
    old.add(part(depth, records, below, 0, left));
    if (left < count) {
      old.add(part(depth, records, below, left + 1, count));
    }
    byte[] between = Arrays.copyOfRange(records, left * size, Math.min(count, left + 1) * size);
    splice(parent, first, nodes - 1, between);
  }

  private Node part(int depth, byte[] records, List<Node> below, int from, int to) {
    Node node = new Node(depth);
    splice(node, 0, 0, Arrays.copyOfRange(records, from * size, to * size));
    if (depth > 0) {
      node.children.addAll(below.subList(from, to + 1));
    }
    node.total = sum(node);
    return node;
  }

  private void release(Node node) {
    space.free(node.address, nodeSize);
    node.address = Sizes.UNDEFINED;
  }

  /** Writes what has changed to new space, and returns the address of the header. */
  public long flush() {
    if (root.dirty) {
      byte[] header = header(write(root, false));
      space.free(address, header.length);
      address = space.store(header);
    }
    return address;
  }

  /**
   * Returns the address of a header that leads to the tree as it is now, and leaves the stored tree
   * whole. Call {@link #settle} once the owner points there.
   */
  public long standIn() {
    unsettled = root.dirty && isCommitted(address) && countDirty(root) <= MAX_PATCHED_NODES;
    return unsettled ? space.storeStandIn(header(standIn(root))) : flush();
  }

  /** Changes the stored tree in place, if it has a stand-in, and returns its header's address. */
  public long settle() {
    if (unsettled) {
      unsettled = false;
      space.writeUnobserved(address, ByteBuffer.wrap(header(write(root, true))));
    }
    return address;
  }

  private boolean isCommitted(long at) {
    return at != Sizes.UNDEFINED && !space.isFresh(at);
  }

  private static int countDirty(Node node) {
    return node.dirty ? 1 + node.children.stream().mapToInt(BTree2Editor::countDirty).sum() : 0;
  }

  private long standIn(Node node) {
    if (!node.dirty) {
      return node.address;
    }
    return node.total == 0
        ? Sizes.UNDEFINED
        : space.storeStandIn(encode(node, this::standIn).padTo(nodeSize).toArray());
  }

  private long write(Node node, boolean inPlace) {
    if (!node.dirty) {
      return node.address;
    }
    node.dirty = false;
    if (node.total == 0) {
      release(node);
      return node.address;
    }
    Output out = encode(node, child -> write(child, inPlace));
    if (inPlace && isCommitted(node.address)) {
      space.writeUnobserved(node.address, ByteBuffer.wrap(out.toArray()));
    } else {
      release(node);
      node.address = space.store(out.padTo(nodeSize).toArray());
    }
    return node.address;
  }

  private Output encode(Node node, ToLongFunction<Node> addresses) {
    Output out = new Output(space.sizes(), nodeSize);
    out.signature(node.depth == 0 ? "BTLF" : "BTIN").u8(0).u8(tree.type);
    out.bytes(load(node), 0, node.count * size);
    for (Node child : node.children) {
      int bytes = level(node.depth).pointerBytes();
      tree.addPointer(out, bytes, addresses.applyAsLong(child), child.count, child.total);
    }
    return out.checksum();
  }

  private byte[] header(long top) {
    Output out = start(space, tree.type, nodeSize, size, root.depth);
    return finish(out.u8(tree.splitPercent).u8(tree.mergePercent), top, root).toArray();
  }

  /** Frees the whole tree. */
  public void free() {
    free(root);
    space.free(address, BTree2.headerBytes(space));
  }

  private void free(Node node) {
    if (node.depth > 0) {
      load(node);
      node.children.forEach(this::free);
    }
    release(node);
  }
}
