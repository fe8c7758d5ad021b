package io.github.jvol.daos.store;

import io.github.jvol.model.SpaceUse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An open handle on a container. It is thread-safe.
 *
 * <p>Failures are jvol's. A change without write access, or below the handle's hold (DAOS's {@code
 * EP_RO}), is a {@link io.github.jvol.error.DeniedException}. A closed handle, or a read below the
 * handle's LRE that no snapshot covers, is a {@link io.github.jvol.error.StaleException}.
 */
public interface Container extends AutoCloseable {
  /** The LHE of a handle that holds nothing. DAOS writes it as 2<sup>64</sup> - 1. */
  long NO_HOLD = Long.MAX_VALUE;

  /** Returns the number of records in some extents. */
  static long count(List<Extent> extents) {
    long count = 0;
    for (Extent extent : extents) {
      count = Math.addExact(count, extent.count());
    }
    return count;
  }

  /** Returns the container's UUID, once it is published. */
  Optional<UUID> uuid();

  /**
   * Gives a new container its label and UUID, atomically. If a container of another label has that
   * UUID, this one gets the next that is free.
   *
   * @param replace whether a container of this label is destroyed in the same step
   * @throws io.github.jvol.error.AlreadyExistsException if the label is taken, unless replacing
   * @throws io.github.jvol.error.BusyException if the one to replace is open for writing
   */
  void publish(String label, UUID uuid, boolean replace);

  /** Opens another handle on this container. */
  Container reopen(Mode mode);

  /** Returns the bytes that {@link Pool#attach} turns into this handle. */
  byte[] share();

  /** Returns an attribute of the container. Attributes have no versions. */
  byte @Nullable [] attribute(String name);

  /** Sets an attribute durably. */
  void setAttribute(String name, byte[] value);

  /**
   * Makes changes in a held epoch, in order. They take effect in epoch order, whenever they arrive.
   * A handle may overwrite its own. After a failure, some of them may have been made.
   *
   * @throws io.github.jvol.error.BusyException if one overlaps another handle's in that epoch
   */
  void apply(long epoch, List<? extends Change> changes);

  /**
   * Reads the newest write at or below an epoch, for each record. One that was never written leaves
   * its part of the buffer untouched.
   *
   * @param into from position to limit, room for all the extents; its position does not move
   * @return the number of records that were found
   */
  long fetch(long epoch, Address address, List<Extent> extents, ByteBuffer into);

  /** Returns a single value, whatever its size, or null if there is none. */
  byte @Nullable [] fetch(long epoch, Address address);

  /** Makes many such fetches at once, and returns the values of those that have one. */
  Map<Address, byte[]> fetchAll(long epoch, List<Address> addresses);

  /** Returns the records that exist at an epoch, and their size, in ascending order. */
  List<Written> listRecords(long epoch, Address address);

  /** Returns the akeys that have records at an epoch, in ascending order. */
  List<Key> listAkeys(long epoch, long object, Key dkey);

  /** Visits the dkeys that have records at an epoch, target by target. The visitor may fetch. */
  void listDkeys(long epoch, long object, Consumer<Key> visitor);

  /** Returns the objects that have records at an epoch, in ascending order. */
  List<Long> listObjects(long epoch);

  /**
   * Visits, once each, at least the akeys whose records differ between two readable epochs. The
   * visitor may fetch and apply. By default these are all that either epoch has.
   */
  default void listChanges(long earlier, long later, Consumer<Address> visitor) {
    Set<Address> all = new LinkedHashSet<>();
    for (long epoch : new long[] {earlier, later}) {
      for (long object : listObjects(epoch)) {
        listDkeys(
            epoch,
            object,
            dkey ->
                listAkeys(epoch, object, dkey)
                    .forEach(akey -> all.add(new Address(object, dkey, akey))));
      }
    }
    all.forEach(visitor);
  }

  /** Returns the bytes of all records up to an epoch, with those that it hides as history. */
  default Optional<SpaceUse> space(long epoch) {
    return Optional.empty();
  }

  /** Returns the epochs of this handle and its container. */
  EpochState query();

  /**
   * Sets the LHE to an epoch, raised if needed to above what is committed: 0 takes the next one,
   * and {@link #NO_HOLD} releases the hold. Uncommitted writes below it are discarded.
   *
   * @return the new LHE
   */
  long hold(long epoch);

  /**
   * Commits all the handle's epochs up to one, durably, and atomically across targets. The hold
   * moves to the next epoch, and the LRE to this one unless the mode is {@link Mode#NO_SLIP}. It
   * has no effect on an epoch at or below the handle's HCE.
   *
   * @throws io.github.jvol.error.UnknownOutcomeException if it may or may not have happened
   */
  void commit(long epoch);

  /** Removes this handle's writes in a held epoch, and nobody else's. */
  void discard(long epoch);

  /** Makes this handle's writes in an epoch persistent. It is not a commit. */
  void flush(long epoch);

  /**
   * Raises the LRE to an epoch, but not past the container's HCE.
   *
   * @return the new LRE
   */
  long slip(long epoch);

  /**
   * Waits until an epoch is committed for the container.
   *
   * @return false if the time ran out
   */
  boolean await(long epoch, Duration timeout) throws InterruptedException;

  /** Keeps an epoch from the handle's LRE to its HCE readable, also across closes. */
  void snapshot(long epoch);

  /** Returns the snapshots in ascending order. */
  List<Long> snapshots();

  /** Destroys the snapshots from one epoch to another, both included, atomically and durably. */
  void destroySnapshots(long first, long last);

  /** Merges the versions up to the container's LRE, keeping those that snapshots need. */
  void aggregate();

  /**
   * Discards the handle's writes above its HCE, and frees its hold and its reference. The same
   * happens if its process dies.
   */
  @Override
  void close();
}
