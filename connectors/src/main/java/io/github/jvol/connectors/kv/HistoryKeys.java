package io.github.jvol.connectors.kv;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StaleException;
import io.github.jvol.spi.Resources;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one run of epochs. They all start with its id, so that a file that is being created
 * can lie beside the one it will replace.
 */
final class HistoryKeys {
  private static final Pattern KEY =
      Pattern.compile("([0-9a-f]{32})-(draft|[0-9]+-(commit|[0-9]+))");

  private record Cached(Object owner, Blob blob) {}

  /** One cache for all files, so that they do not add up. */
  private static final Cache<Cached, TreeNode> NODES =
      CacheBuilder.newBuilder()
          .maximumWeight(Math.min(64 << 20, Resources.memory() / 24))
          .<Cached, TreeNode>weigher((key, node) -> node.weight())
          .softValues()
          .build();

  final UUID id;
  final CheckedStore backend;
  private final String name;
  private final Object owner = new Object();

  /** The head of a file that has not been published, and so has none in the store. */
  private volatile @Nullable HeadRecord staged;

  HistoryKeys(CheckedStore backend, UUID id) {
    this.backend = backend;
    this.id = id;
    name = nameOf(id);
  }

  /** Returns what a history's keys start with, which also names its creator's lock. */
  static String nameOf(UUID id) {
    return id.toString().replace("-", "");
  }

  /** Returns the name of the history that a key belongs to, if it belongs to any. */
  static Optional<String> ownerOf(String key) {
    Matcher matcher = KEY.matcher(key);
    return matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
  }

  String epochPrefix(long epoch) {
    return name + "-" + epoch + "-";
  }

  String blobKey(long epoch, long serial) {
    return epochPrefix(epoch) + serial;
  }

  String commitKey(long epoch) {
    return epochPrefix(epoch) + "commit";
  }

  /** Returns the key that exists while there may be keys of an epoch that was not committed. */
  String draftKey() {
    return name + "-draft";
  }

  boolean isStaged() {
    return staged != null;
  }

  void stage(@Nullable HeadRecord head) {
    staged = head;
  }

  HeadRecord head() {
    HeadRecord head = staged;
    if (head == null) {
      head = HeadRecord.read(backend);
    }
    if (head == null || !head.history().equals(id)) {
      throw new StaleException("the file has been " + (head == null ? "deleted" : "replaced"));
    }
    return head;
  }

  /** Moves the head, after all that it leads to is durable. */
  void advance(HeadRecord head) {
    if (isStaged()) {
      staged = head;
    } else {
      backend.sync();
      head.commit(backend);
    }
  }

  Commit commit(long epoch) {
    String key = commitKey(epoch);
    return Commit.decode(key, required(key, epoch));
  }

  /** Reads a blob for a view of an epoch. */
  byte[] read(Blob blob, long epoch) {
    return verified(blob, required(blobKey(blob.epoch(), blob.serial()), epoch));
  }

  private byte[] verified(Blob blob, byte[] bytes) {
    if (bytes.length != blob.length()
        || SealedValue.checksum(bytes, bytes.length) != blob.checksum()) {
      throw new CorruptException(
          "the key " + blobKey(blob.epoch(), blob.serial()) + " fails its checksum");
    }
    return bytes;
  }

  /** Readers take no lock. A key is deleted only after the head says that nobody needs it. */
  private byte[] required(String key, long epoch) {
    byte[] value = backend.get(key);
    if (value == null) {
      checkKept(head(), epoch);
      throw new CorruptException("the key " + key + " is missing");
    }
    return value;
  }

  static void checkReadable(HeadRecord head, long epoch) {
    if (epoch < 0 || epoch > head.newest()) {
      throw new NotFoundException(
          "there is no epoch " + epoch + "; the newest is " + head.newest());
    }
    checkKept(head, epoch);
  }

  static void checkKept(HeadRecord head, long epoch) {
    if (epoch < head.oldest()) {
      throw new StaleException(
          "epoch " + epoch + " has been pruned; the oldest is " + head.oldest());
    }
  }

  TreeNode node(Blob blob, long epoch) {
    TreeNode node = NODES.getIfPresent(new Cached(owner, blob));
    if (node == null) {
      node = TreeNode.decode(read(blob, epoch), base -> node(base, epoch));
      remember(blob, node);
    }
    return node;
  }

  void remember(Blob blob, TreeNode node) {
    NODES.put(new Cached(owner, blob), node);
  }

  /** Forgets the nodes of an epoch that was not committed, since its keys will be used again. */
  void forget(long epoch) {
    NODES.asMap().keySet().removeIf(key -> key.owner == owner && key.blob.epoch() == epoch);
  }

  void delete(Blob blob) {
    NODES.invalidate(new Cached(owner, blob));
    backend.delete(blobKey(blob.epoch(), blob.serial()));
  }

  /** Deletes what a writer left that died before its commit. The caller is the writer. */
  void dropDeadDraft(HeadRecord head) {
    if (backend.get(draftKey()) != null) {
      backend.deleteAll(epochPrefix(head.newest() + 1));
      backend.sync();
      backend.delete(draftKey());
    }
  }

  /**
   * Deletes what only pruned epochs used. The caller is the writer. A list goes only after all that
   * it names is gone for good, so after a crash a missing list is work that was done.
   */
  HeadRecord sweep(HeadRecord head) {
    if (head.swept() == head.oldest()) {
      return head;
    }
    backend.sync();
    List<Blob> pages = new ArrayList<>();
    for (long epoch = head.swept() + 1; epoch <= head.oldest(); epoch++) {
      byte[] record = backend.get(commitKey(epoch));
      if (record != null) {
        Commit commit = Commit.decode(commitKey(epoch), record);
        commit.freed().forEach(this::delete);
        commit.freedPages().forEach(this::deleteListed);
        pages.addAll(commit.freedPages());
      }
    }
    backend.sync();
    if (!pages.isEmpty()) {
      pages.forEach(this::delete);
      backend.sync();
    }
    for (long epoch = head.swept(); epoch < head.oldest(); epoch++) {
      backend.delete(commitKey(epoch));
    }
    HeadRecord swept = head.allSwept();
    if (isStaged()) {
      staged = swept;
    } else {
      backend.sync();
      swept.write(backend);
    }
    return swept;
  }

  private void deleteListed(Blob page) {
    byte[] list = backend.get(blobKey(page.epoch(), page.serial()));
    if (list != null) {
      Blob.readList(ByteBuffer.wrap(verified(page, list))).forEach(this::delete);
    }
  }
}
