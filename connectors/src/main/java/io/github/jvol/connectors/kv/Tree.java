package io.github.jvol.connectors.kv;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.StaleException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A map from byte strings to byte strings at one epoch: a B+tree whose nodes are never changed. */
class Tree {
  static final class Entry {
    final byte[] key;
    final Value value;

    Entry(byte[] key, Value value) {
      this.key = key;
      this.value = value;
    }

    int length() {
      return value instanceof Value.Inline inline ? inline.bytes.length : ((Blob) value).length();
    }
  }

  final HistoryKeys history;
  final long epoch;
  Value root;

  /** The epoch's record, unless this is a draft. */
  private @Nullable Commit commit;

  Tree(HistoryKeys history, long epoch, Commit commit) {
    this(history, epoch, commit.root());
    this.commit = commit;
  }

  Tree(HistoryKeys history, long epoch, Value root) {
    this.history = history;
    this.epoch = epoch;
    this.root = root;
  }

  final TreeNode load(Value child) {
    try {
      return child instanceof TreeNode node ? node : history.node((Blob) child, epoch);
    } catch (CorruptException e) {
      throw explained(e);
    }
  }

  final byte[] bytesOf(Value value) {
    try {
      return value instanceof Value.Inline inline
          ? inline.bytes
          : history.read((Blob) value, epoch);
    } catch (CorruptException e) {
      throw explained(e);
    }
  }

  /** A key that is missing or different is no damage if the epoch itself has been taken back. */
  private JvolException explained(CorruptException e) {
    return commit != null && (epoch > history.head().newest() || !commit.is(history.commit(epoch)))
        ? new StaleException("epoch " + epoch + " is gone: a backup has been put back", e)
        : e;
  }

  final byte @Nullable [] get(byte[] key) {
    Value value = find(key);
    return value == null ? null : bytesOf(value);
  }

  @Nullable Value find(byte[] key) {
    TreeNode node = load(root);
    while (!node.leaf) {
      node = load(node.value(node.childFor(key)));
    }
    int index = node.find(key);
    return index < 0 ? null : node.value(index);
  }

  /** Visits the entries whose keys start with a prefix, in order. The visitor may remove them. */
  final void scan(byte[] prefix, Consumer<Entry> visitor) {
    List<Entry> entries = new ArrayList<>();
    for (byte[] from = prefix; from != null; entries.clear()) {
      from = collect(prefix, from, entries);
      entries.forEach(visitor);
    }
  }

  /** Adds the matching entries of one leaf, and returns where more may follow. */
  byte @Nullable [] collect(byte[] prefix, byte[] from, List<Entry> entries) {
    byte[] next = null;
    TreeNode node = load(root);
    while (!node.leaf) {
      int child = node.childFor(from);
      next = child + 1 < node.size() ? node.key(child + 1) : next;
      node = load(node.value(child));
    }
    int found = node.find(from);
    for (int i = found < 0 ? ~found : found;
        i < node.size() && startsWith(node.key(i), prefix);
        i++) {
      entries.add(new Entry(node.key(i), node.value(i)));
    }
    return next != null && startsWith(next, prefix) ? next : null;
  }

  /** Returns the size of all blobs of a stored node, with those below it. */
  final long storedBytes(Blob child) {
    TreeNode node = load(child);
    long bytes = child.length();
    for (Blob base = node.base; base != null; base = load(base).base) {
      bytes += base.length();
    }
    for (int i = 0; i < node.size(); i++) {
      if (node.value(i) instanceof Blob blob) {
        bytes += node.leaf ? blob.length() : storedBytes(blob);
      }
    }
    return bytes;
  }

  private static boolean startsWith(byte[] key, byte[] prefix) {
    return key.length >= prefix.length
        && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
  }
}
