package io.github.jvol.connectors.kv;

import io.github.jvol.error.JvolException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.spi.MemoryShare;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The next epoch's tree. It copies the nodes on the way to each change, and stores them when too
 * many have gathered, or at the end. It is thread-safe, and large values are stored in parallel.
 */
final class TreeDraft extends Tree {
  private static final int MAX_INLINE = 1024;
  private static final int PAGE_ENTRIES = 1024;
  private static final int MAX_USED = 256;
  private static final long MAX_UNSTORED = 64 << 20;

  private final List<Blob> freed = new ArrayList<>();
  private final List<Blob> freedPages = new ArrayList<>();
  private final MemoryShare share = new MemoryShare();
  private final Turn turn;

  /** The first nodes that were read, and so would be by a commit like this one. */
  private final Set<Value> used = new HashSet<>();

  /** Whether nodes are stored whole and in packs, to save requests and not bytes. */
  private final boolean packing;

  final DraftKeys keys;
  private long unstored;

  /** Whether the file's format has deltas of nodes, and edits of chunks. */
  final boolean incremental;

  TreeDraft(HistoryKeys history, long epoch, Value root, boolean incremental, Turn turn) {
    super(history, epoch, root);
    this.incremental = incremental;
    this.turn = turn;
    packing = history.backend.isConditional();
    keys = new DraftKeys(history, epoch, turn);
  }

  @Override
  synchronized TreeNode load(Value child) {
    if (packing && child instanceof Blob && used.size() < MAX_USED) {
      used.add(child);
    }
    return super.load(child);
  }

  /** A key is missing for a reason if its put has failed, or if this writer has been overtaken. */
  @Override
  JvolException explained(JvolException e) {
    keys.uploads.throwFailure();
    turn.check();
    return e;
  }

  @Override
  synchronized void prefetch(List<byte[]> wanted) {
    if (wanted.size() == 1) {
      approach(wanted.get(0));
    }
    super.prefetch(wanted);
  }

  @Override
  synchronized @Nullable Value find(byte[] key) {
    approach(key);
    return super.find(key);
  }

  private void approach(byte[] key) {
    if (packing && history.backend.gainsByBatches()) {
      new ObjectLeaves(this).approach(key);
    }
  }

  @Override
  synchronized byte @Nullable [] collect(byte[] prefix, byte[] from, List<Entry> entries) {
    approach(from);
    return super.collect(prefix, from, entries);
  }

  void put(byte[] key, byte[] bytes) {
    change(key, bytes.length <= MAX_INLINE ? new Value.Inline(bytes) : keys.store(bytes));
  }

  synchronized void remove(byte[] key) {
    if (find(key) != null) {
      change(key, null);
    }
  }

  synchronized void change(byte[] key, @Nullable Value value) {
    TreeNode top = own(root);
    root = top;
    change(top, key, value);
    if (top.isTooLarge()) {
      TreeNode above = new TreeNode(false);
      above.add(0, new byte[0], top);
      splitChild(above, 0, top);
      root = above;
    } else if (!top.leaf && top.size() == 1) {
      root = top.value(0);
      freeBases(top);
    }
    unstored += value == null ? 0 : TreeNode.weigh(key, value);
    share.hold(unstored);
    if (unstored > Math.min(MAX_UNSTORED, share.limit() / 2)) {
      keys.carryNothing(); // A sweep looks in the store for a pack that its own epoch has freed.
      storeNodes();
    }
  }

  /** Sets a key below a node of our own, or removes it if the value is null. */
  private void change(TreeNode node, byte[] key, @Nullable Value value) {
    if (node.leaf) {
      int index = node.find(key);
      if (value == null) {
        free(node.remove(index));
      } else if (index >= 0) {
        free(node.set(index, value));
      } else {
        node.add(~index, key, value);
      }
      return;
    }
    int index = node.childFor(key);
    TreeNode child = ownChild(node, index);
    change(child, key, value);
    if (value == null && child.isTooSmall()) {
      index = Math.max(0, index - 1);
      child = ownChild(node, index);
      byte[] separator = node.key(index + 1);
      TreeNode right = own(node.remove(index + 1));
      child.absorb(separator, right);
      freeBases(right);
    }
    if (child.isTooLarge()) {
      splitChild(node, index, child);
    }
  }

  private static void splitChild(TreeNode parent, int index, TreeNode child) {
    TreeNode right = child.split();
    byte[] separator = right.key(0);
    if (child.leaf) {
      // The shortest separator keeps long names out of the inner nodes.
      separator =
          Arrays.copyOf(separator, Arrays.mismatch(child.key(child.size() - 1), separator) + 1);
    }
    parent.add(index + 1, separator, right);
  }

  private TreeNode ownChild(TreeNode parent, int index) {
    TreeNode child = own(parent.value(index));
    parent.set(index, child);
    return child;
  }

  private TreeNode own(Value child) {
    if (child instanceof TreeNode node) {
      return node;
    }
    TreeNode copy = load(child).copy();
    if (incremental || packing) {
      copy.base = (Blob) child;
    } else {
      free(child);
    }
    unstored += copy.weight();
    return copy;
  }

  private void freeBases(TreeNode node) {
    while (node.base != null) {
      freeBase(node, node.base);
    }
  }

  private void freeBase(TreeNode node, Blob base) {
    node.base = load(base).base;
    free(base);
  }

  /**
   * Returns a node's stored form. A delta takes in those below it that are not much larger, so a
   * node is a few blobs, and each entry is written a few times.
   */
  private byte[] encode(TreeNode node) {
    for (Blob base = node.base; base != null; base = node.base) {
      byte[] delta = packing || base.epoch() == epoch ? null : node.encodeOn(base, load(base));
      if (delta != null && 3 * delta.length < 2 * base.length()) {
        return delta;
      }
      freeBase(node, base);
    }
    return node.encode();
  }

  private void free(Value value) {
    if (!(value instanceof Blob blob)) {
      return;
    }
    if (blob.epoch() == epoch && !blob.isPacked()) {
      keys.delete(blob);
      return;
    }
    freed.add(blob);
    if (freed.size() == PAGE_ENTRIES) {
      keys.carryNothing(); // A sweep takes a page that is not in the store for swept.
      freedPages.add(
          keys.store(Blob.writeList(freed, ByteBuffer.allocate(Blob.listBytes(freed))).array()));
      freed.clear();
    }
  }

  private Blob storeNodes() {
    Blob stored = storeBelow(root);
    keys.closePack();
    root = stored;
    unstored = 0;
    share.hold(0);
    return stored;
  }

  private Blob storeBelow(Value child) {
    if (!(child instanceof TreeNode node)) {
      return (Blob) child;
    }
    for (int i = 0; !node.leaf && i < node.size(); i++) {
      node.set(i, storeBelow(node.value(i)));
    }
    Blob blob = packing ? keys.pack(encode(node)) : keys.store(encode(node));
    history.nodes.remember(blob, node);
    return blob;
  }

  /** Starts to store the rest of the tree, and returns the epoch's record. */
  synchronized Commit finish(Instant time, CommitNote note) {
    return new Commit(time, storeNodes(), freed, freedPages, note, packing ? keys.first : 0);
  }

  /** Tells whether the draft has read or stored a node. */
  synchronized boolean hasUsed(Blob node) {
    return node.epoch() == epoch || used.contains(node);
  }

  /** Deletes all that the draft has stored. */
  synchronized void discard() {
    share.hold(0);
    keys.discard();
  }
}
