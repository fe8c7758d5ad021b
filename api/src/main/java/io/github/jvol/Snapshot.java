package io.github.jvol;

import io.github.jvol.model.Epoch;

/**
 * One epoch, which this process will not prune until the snapshot or its file is closed. It never
 * changes, and is thread-safe.
 */
public final class Snapshot implements AutoCloseable {
  private final EpochScope scope;

  Snapshot(EpochScope scope) {
    this.scope = scope;
  }

  /** Returns the epoch. */
  public Epoch epoch() {
    return scope.epoch;
  }

  /** Returns the root group. */
  public Group root() {
    return scope.root();
  }

  /** Returns the digest of the whole content. */
  public Digest digest() {
    return Digest.of(root());
  }

  /** Lets the epoch be pruned. The snapshot's objects fail from then on. */
  @Override
  public void close() {
    scope.file.open.release(scope);
  }

  @Override
  public String toString() {
    return scope.file + " at epoch " + scope.epoch.number();
  }
}
