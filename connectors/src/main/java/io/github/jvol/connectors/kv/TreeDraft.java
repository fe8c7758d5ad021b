package io.github.jvol.connectors.kv;

import io.github.jvol.model.CommitNote;
import io.github.jvol.spi.MemoryShare;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The next epoch's tree. It copies the nodes on the way to each change, and stores them when too
 * many have gathered, or at the end. It is thread-safe, and large values are stored in parallel.
 */
final class TreeDraft extends Tree {
  private static final int MAX_INLINE = 1024;
  private static final int PAGE_ENTRIES = 1024;
  private static final long MAX_UNSTORED = 64 << 20;

  private final List<Blob> freed = new ArrayList<>();
  private final List<Blob> freedPages = new ArrayList<>();
  private final MemoryShare share = new MemoryShare();
  private long serials;
  private long unstored;

  /** Whether the file's format has deltas of nodes, and edits of chunks. */
  final boolean incremental;

  TreeDraft(HistoryKeys history, long epoch, Value root, boolean incremental) {
    super(history, epoch, root);
    this.incremental = incremental;
  }

  @Override
  synchronized @Nullable Value find(byte[] key) {
    return super.find(key);
  }

  @Override
  synchronized byte @Nullable [] collect(byte[] prefix, byte[] from, List<Entry> entries) {
    return super.collect(prefix, from, entries);
  }

  void put(byte[] key, byte[] bytes) {
    change(key, bytes.length <= MAX_INLINE ? new Value.Inline(bytes) : store(bytes));
  }

  synchronized void remove(byte[] key) {
    if (find(key) != null) {
      change(key, null);
    }
  }

  private synchronized void change(byte[] key, @Nullable Value value) {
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
    if (incremental) {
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
      byte[] delta = base.epoch() == epoch ? null : node.encodeOn(base, load(base));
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
    if (blob.epoch() == epoch) {
      history.delete(blob);
      return;
    }
    freed.add(blob);
    if (freed.size() == PAGE_ENTRIES) {
      freedPages.add(
          store(Blob.writeList(freed, ByteBuffer.allocate(Blob.listBytes(freed))).array()));
      freed.clear();
    }
  }

  private Blob store(byte[] bytes) {
    long serial = nextSerial();
    history.backend.put(history.blobKey(epoch, serial), bytes);
    return new Blob(epoch, serial, bytes.length, SealedValue.checksum(bytes, bytes.length));
  }

  private synchronized long nextSerial() {
    if (serials == 0) {
      markDraft();
    }
    return serials++;
  }

  /** The mark is durable before anything that it warns of. A staged file is swept whole. */
  private void markDraft() {
    if (!history.isStaged()) {
      history.backend.put(history.draftKey(), new byte[] {1});
      history.backend.sync();
    }
  }

  private Blob storeNodes() {
    Blob stored = storeBelow(root);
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
    Blob blob = store(encode(node));
    history.remember(blob, node);
    return blob;
  }

  /** Stores the rest of the tree and the epoch's record. The head does not lead to them yet. */
  synchronized Commit finish(Instant time, CommitNote note) {
    Commit commit = new Commit(time, storeNodes(), freed, freedPages, note);
    if (serials == 0) {
      markDraft();
    }
    history.backend.put(history.commitKey(epoch), commit.encode());
    return commit;
  }

  /** Deletes all that the draft has stored. */
  synchronized void discard() {
    share.hold(0);
    for (long serial = 0; serial < serials; serial++) {
      history.backend.delete(history.blobKey(epoch, serial));
    }
    if (history.backend.get(history.draftKey()) != null || history.isStaged()) {
      history.backend.delete(history.commitKey(epoch));
      history.backend.sync();
      history.backend.delete(history.draftKey());
    }
  }
}
