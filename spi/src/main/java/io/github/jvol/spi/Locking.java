package io.github.jvol.spi;

import java.util.Locale;

/**
 * What a writer does about the file system's locks, as {@link Options#LOCKING} says. A connector
 * that keeps writers apart by other means ignores it.
 */
public enum Locking {
  /** Refuses to write where locks cannot be had. */
  REQUIRED,
  /** Locks where that is possible, and otherwise goes on with a warning. */
  BEST_EFFORT,
  /** Asks for no lock, so that only the writers of one program are kept apart. */
  OFF;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
