package io.github.jvol.h5.storage;

import io.github.jvol.connectors.place.Requests;
import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.spi.Content;
import io.github.jvol.spi.Place;
import io.github.jvol.spi.Request;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A file that is made here, and goes to its place whole when it is published. */
public final class NewPlaceFile extends Overlay {
  /** A name that changes under so many attempts to replace it is busy. */
  private static final int ATTEMPTS = 3;

  private final PlaceStorage target;
  private final Request file;
  private final boolean replace;
  private final Place.Writing writing;

  /** The version that this one is a copy of, and that alone it may replace. */
  private final @Nullable String original;

  /**
   * Starts an empty file, and owns the target from now on.
   *
   * @throws AlreadyExistsException if the name is taken, unless replacing
   */
  public NewPlaceFile(PlaceStorage target, boolean replace) {
    this(target, replace, null);
    if (!replace && target.presentVersion() != null) {
      throw taken();
    }
  }

  private NewPlaceFile(PlaceStorage target, boolean replace, @Nullable String original) {
    super(target, null, FileStorage::replaced);
    this.target = target;
    this.replace = replace;
    this.original = original;
    file = target.file();
    writing = writingOf(file);
    target.prepare();
  }

  /** Starts an empty file that will replace the version that is open, and no later one. */
  public static NewPlaceFile succeeding(PlaceStorage old) {
    return new NewPlaceFile(old, true, old.version().name());
  }

  private static Place.Writing writingOf(Request file) {
    return file.place()
        .writing()
        .orElseThrow(() -> new UnsupportedException("a file in this place can only be read"));
  }

  /** Removes an open file from its place. */
  public static void delete(PlaceStorage open) {
    Request file = open.file();
    String version = open.version().name();
    Place.Writing writing = writingOf(file);
    AtomicBoolean inDoubt = new AtomicBoolean();
    try {
      new Requests(file)
          .call(
              "delete",
              file,
              () -> {
                if (inDoubt.get() && isGone(file, version)) {
                  return true;
                }
                boolean before = inDoubt.getAndSet(file.place().isRemote());
                try {
                  if (!writing.delete(file, version)) {
                    throw changed();
                  }
                  return true;
                } catch (AccessDeniedException | JvolException refused) {
                  inDoubt.set(before);
                  throw refused;
                }
              });
    } catch (JvolException e) {
      throw inDoubt.get()
          ? new UnknownOutcomeException(
              "the file may or may not have been deleted: " + e.reason(), e)
          : e;
    }
  }

  /** A place may ignore the version, so a delete is repeated only on the one it was meant for. */
  private static boolean isGone(Request file, String version) throws IOException {
    try (Content present = file.place().open(file, 0, 0)) {
      if (!present.version().equals(version)) {
        throw new BusyException("the name now has another writer's work, which is left alone");
      }
      return false;
    } catch (NoSuchFileException e) {
      return true;
    }
  }

  private static BusyException changed() {
    return new BusyException("another writer has changed the file meanwhile");
  }

  private AlreadyExistsException taken() {
    return new AlreadyExistsException(file.displayName() + " already exists");
  }

  @Override
  public void publish(boolean durably) {
    if (file.place().changing().isEmpty()) {
      Content content = content();
      new Requests(file)
          .call(
              "write",
              file,
              () -> {
                writing.put(file, content, replace);
                return true;
              });
    } else if (!replace) {
      if (!replace(null)) {
        throw taken();
      }
    } else if (!(original != null ? replace(original) : replaceAny())) {
      throw changed();
    }
  }

  /** Even this has a condition, or a stalled request that lands late would undo later commits. */
  private boolean replaceAny() {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (replace(target.presentVersion())) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() {
    super.close();
    target.close();
  }
}
