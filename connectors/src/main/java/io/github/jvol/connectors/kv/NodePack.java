package io.github.jvol.connectors.kv;

import java.util.ArrayList;
import java.util.List;

/**
 * Nodes of one epoch under one key, so that they take one request. Each is whole, and has its
 * length before it. The key is deleted when no kept epoch has any of them.
 */
final class NodePack {
  private static final int FULL_BYTES = 512 << 10;

  final long serial;
  private final long epoch;
  private final List<byte[]> nodes = new ArrayList<>();
  private int bytes;

  NodePack(long epoch, long serial) {
    this.epoch = epoch;
    this.serial = serial;
  }

  Blob add(byte[] node) {
    nodes.add(node);
    bytes += 4 + node.length;
    return Blob.packed(epoch, serial, nodes.size() - 1, node);
  }

  boolean isFull() {
    return bytes >= FULL_BYTES || nodes.size() == Blob.PLACES;
  }

  byte[] encode() {
    return SealedValue.seal(
        3, bytes, out -> nodes.forEach(node -> out.putInt(node.length).put(node)));
  }

  /** Returns a node of a decoded pack, or else bytes that fail its checksum. */
  static byte[] nodeOf(List<byte[]> pack, Blob blob) {
    return blob.place() < pack.size() ? pack.get(blob.place()) : new byte[0];
  }

  static List<byte[]> decode(String key, byte[] value) {
    return SealedValue.open(
        key,
        value,
        in -> {
          List<byte[]> nodes = new ArrayList<>();
          while (in.hasRemaining()) {
            nodes.add(TreeNode.take(in, in.getInt()));
          }
          return nodes;
        });
  }
}
