package io.github.jvol.connectors.foreign;

import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StorageException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Turns a format's {@link IOException}s into our failures. */
final class Attempts {
  interface Step<T> {
    T run() throws IOException;
  }

  interface Action {
    void run() throws IOException;
  }

  private Attempts() {}

  static Step<Boolean> of(Action action) {
    return () -> {
      action.run();
      return true;
    };
  }

  /** Takes a step within a file, where a missing part is a failure of storage. */
  static <T> T call(String what, Step<T> step) {
    try {
      return step.run();
    } catch (IOException e) {
      throw new StorageException("cannot " + what + ": " + e, e);
    }
  }

  static void run(String what, Action action) {
    call(what, of(action));
  }

  /** Takes a step that finds the file's name free or taken. */
  static <T> T onName(String what, Step<T> step) {
    return call(
        what,
        () -> {
          try {
            return step.run();
          } catch (NoSuchFileException e) {
            throw new NotFoundException("there is no such file or folder: " + e.getMessage(), e);
          } catch (FileAlreadyExistsException e) {
            throw new AlreadyExistsException("the file exists", e);
          }
        });
  }
}
