package io.github.jvol.connectors.kv;

/** What an entry of the tree holds: small bytes, a pointer to stored ones, or a changed child. */
sealed interface Value permits Value.Inline, Blob, TreeNode {
  /** Bytes that are kept in their leaf. */
  final class Inline implements Value {
    final byte[] bytes;

    Inline(byte[] bytes) {
      this.bytes = bytes;
    }
  }
}
