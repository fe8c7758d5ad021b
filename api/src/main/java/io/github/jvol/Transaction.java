package io.github.jvol;

import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.model.CommitNote;

/**
 * The changes that will become the next epoch. It reads its own writes, and nobody else sees them
 * before the commit. Its objects fail once it ends. Threads may share it, and take turns.
 *
 * <p>A change that is refused for its arguments leaves the transaction as it was. After one that
 * fails in storage, it can only be discarded.
 */
public final class Transaction implements AutoCloseable {
  private final TransactionScope scope;

  Transaction(TransactionScope scope) {
    this.scope = scope;
  }

  /** Returns the root group, through which everything can be changed. */
  public Group root() {
    return scope.root();
  }

  /**
   * Sets the message and properties of the commit, in place of any earlier ones.
   *
   * @throws io.github.jvol.error.UnsupportedException unless the file {@linkplain
   *     JvolFile#hasVersions has versions}
   */
  public void describe(CommitNote note) {
    scope.describe(note);
  }

  /**
   * Makes the next epoch, atomically and durably, and ends the transaction.
   *
   * @return the new epoch's number
   * @throws UnknownOutcomeException if the epoch may or may not exist; after any other, it does not
   */
  public long commit() {
    return scope.file.commits.commit(scope);
  }

  /** Discards the changes, unless the transaction has ended. */
  public void abort() {
    scope.file.target().run(scope::end);
  }

  /** Discards the changes with a logged warning, unless the transaction has ended. */
  @Override
  public void close() {
    if (scope.file.target().call(scope::end)) {
      scope.file.log(
          System.Logger.Level.WARNING,
          "a transaction was closed without a commit, and is discarded",
          null);
    }
  }
}
