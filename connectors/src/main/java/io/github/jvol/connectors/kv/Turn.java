package io.github.jvol.connectors.kv;

import java.util.function.UnaryOperator;

/** One writer's time at a file: a transaction, or a change that makes no epoch. */
interface Turn extends AutoCloseable {
  /** Returns the head, as this writer last saw or made it. */
  HeadRecord head();

  /** Runs before a draft puts its first key. */
  default void beforeStoring() {}

  /** Fails if this writer can no longer commit, since another has overtaken it. */
  void check();

  /**
   * Moves the head, after all that it leads to is durable. Only an {@link
   * io.github.jvol.error.UnknownOutcomeException} leaves in doubt whether it has moved.
   *
   * @param change may be applied again, to a head that a rival has made
   */
  void change(UnaryOperator<HeadRecord> change);

  /** Notes how far a sweep has come. If that is lost, work is only done again. */
  default void noteSwept(long epoch) {
    change(head -> head.sweptTo(epoch));
  }

  /** Hears that a draft has left no key that its epoch does not use. */
  default void settled() {}

  @Override
  void close();
}
