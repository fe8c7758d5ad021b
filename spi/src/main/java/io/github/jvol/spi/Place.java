package io.github.jvol.spi;

import io.github.jvol.error.DeniedException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where named bytes live, whatever their format. Places are found by {@link
 * java.util.ServiceLoader}, and picked by a URL's scheme. One instance serves all threads; its
 * constructor, {@link #schemes} and {@link #options} should load no heavy library.
 *
 * <p>A file is a {@link Request}: its name is the whole URL, and its options include this place's.
 *
 * <p>Each call makes one attempt, and ends soon after an interrupt or a silence of {@link
 * Options#TIMEOUT}. A {@link NoSuchFileException}, an {@link AccessDeniedException}, a {@link
 * FileAlreadyExistsException} and any {@link io.github.jvol.error.JvolException} are final. Any
 * other {@link IOException} may pass, so the caller tries again.
 */
public interface Place {
  /** Returns the local disk. */
  static Place disk() {
    return PathPlace.DISK;
  }

  /** Returns the place whose names are the paths of a file system, such as a zip. */
  static Place of(FileSystem paths) {
    return paths.equals(FileSystems.getDefault()) ? disk() : new PathPlace(paths);
  }

  /** Returns the schemes of its URLs, in lower case. A connector of the same name wins. */
  Set<String> schemes();

  /** Returns its options. A remote place also gets {@link Options#REMOTE}. */
  default List<Option<?>> options() {
    return List.of();
  }

  /**
   * Opens the present version of a name. The range is a hint: the caller will read it first, so a
   * place that can bring it along in the same round trip should.
   *
   * @param position counts back from the end if it is negative
   * @param length may be 0, or reach past the end
   * @throws NoSuchFileException if the name has no bytes
   */
  Content open(Request file, long position, int length) throws IOException;

  /** Tells whether a call mostly waits, so that many should be made at once and few in a row. */
  default boolean isRemote() {
    return true;
  }

  /**
   * Says when two names are one file, within this process.
   *
   * @param aliases two names of one file have at least one of them in common
   * @param key changes when the name is given to another file, if the place can tell that for free
   */
  record Identity(List<String> aliases, @Nullable Object key) {
    /** Copies the aliases. */
    public Identity {
      aliases = List.copyOf(aliases);
    }
  }

  /** Looks, quickly and without failing, at what a name leads to. It need not exist. */
  default Identity identify(Request file) {
    return new Identity(List.of(spelling(file)), null);
  }

  /** Returns a text that is the same for the usual ways to spell one name. */
  default String spelling(Request file) {
    return file.name();
  }

  /**
   * Finds a file that another names in an external link, as external storage or as a virtual
   * source. A name is relative to the file's folder, and an absolute one that leads out of reach
   * stands for its last part in that folder. The result need not exist.
   *
   * @throws DeniedException if the name leads out of that folder, and out of the option {@code
   *     reach}
   */
  default Request neighbour(Request file, String named) {
    return file.withName(UrlNeighbourhood.find(file, named, schemes()));
  }

  /**
   * Returns what lies under a name that is taken as a folder.
   *
   * @param key names between slashes
   * @throws DeniedException if it leads out of the folder
   */
  default Request member(Request folder, String key) {
    String name = folder.name();
    return folder.withName(
        (name.isEmpty() || name.endsWith("/") ? name : name + "/") + UrlNeighbourhood.inside(key));
  }

  /** Offers the facet that lists folders. */
  default Optional<Listing> listing() {
    return Optional.empty();
  }

  /** Offers the facet that stores and removes whole files. */
  default Optional<Writing> writing() {
    return Optional.empty();
  }

  /** Offers the facet that changes files. Such a place has {@link #writing} too. */
  default Optional<Changing> changing() {
    return Optional.empty();
  }

  /** The optional facet that lists folders. */
  interface Listing {
    /**
     * Returns the keys of what lies directly in a folder, in any order; none if there is no such
     * folder. That of a folder ends with a slash.
     */
    List<String> list(Request folder) throws IOException;
  }

  /** The optional facet that stores and removes whole files. */
  interface Writing {
    /**
     * Gives a name some bytes in one atomic step. Its folders appear as needed.
     *
     * @throws FileAlreadyExistsException if the name is taken, unless replacing
     */
    void put(Request file, Content content, boolean replace) throws IOException;

    /** Removes a name's bytes, if it has any. */
    void delete(Request file) throws IOException;

    /**
     * Does the same, unless the place can tell in the same step that the name has another version.
     * Then a request that stalls cannot remove a later file.
     *
     * @return false if it has, and nothing was removed
     */
    default boolean delete(Request file, String version) throws IOException {
      delete(file);
      return true;
    }
  }

  /** The bytes from a start up to, but without, an end. */
  record Range(long start, long end) {}

  /**
   * The optional facet that replaces one version of a file with the next, unless a rival was first.
   * It makes the place's files writable without a lock: two writers may both begin, and one wins.
   *
   * <p>Only the place can tell a lost reply from a refusal, so these calls repeat their own
   * requests, and any failure is final.
   */
  interface Changing {
    /**
     * Is called before a writer begins.
     *
     * @throws io.github.jvol.error.UnsupportedException if the server would let two writers win
     */
    default void prepare(Request file) {}

    /**
     * Gives a name new bytes in one atomic step, if it still has a certain version. Unless it says
     * that the outcome is unknown, a failure has changed nothing.
     *
     * @param base that version, or null if the name must have no bytes
     * @param next all the new bytes. Reading those that are kept costs requests, and fails with a
     *     {@link io.github.jvol.error.StaleException} once the base is gone
     * @param kept the ranges in which they equal the base's, in order and apart, so that a server
     *     may copy them
     * @return false if a rival was first
     * @throws io.github.jvol.error.UnknownOutcomeException if there is no telling whether it did
     */
    boolean change(Request file, @Nullable String base, Content next, List<Range> kept);
  }

  /** A failure that may pass, and of which the server has said when to try again. */
  final class TryLater extends IOException {
    private static final long serialVersionUID = 1;

    private final Duration delay;

    /** Creates the failure from what the server said. */
    public TryLater(String message, Duration delay) {
      super(message);
      this.delay = delay;
    }

    /** Returns how long to wait at least. */
    public Duration delay() {
      return delay;
    }
  }
}
