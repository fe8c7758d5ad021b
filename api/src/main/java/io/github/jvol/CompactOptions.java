package io.github.jvol;

/** How {@link Jvol#compact} goes about a file. Each method returns a changed copy. */
public final class CompactOptions {
  private static final CompactOptions DEFAULTS = new CompactOptions(false, "", Progress.NONE);

  final boolean dropsTags;
  final String message;
  final Progress progress;

  private CompactOptions(boolean dropsTags, String message, Progress progress) {
    this.dropsTags = dropsTags;
    this.message = message;
    this.progress = progress;
  }

  /** Returns the options that refuse a file with tags. */
  public static CompactOptions defaults() {
    return DEFAULTS;
  }

  /** Lets the file's tags go with its history. */
  public CompactOptions dropTags() {
    return new CompactOptions(true, message, progress);
  }

  /** Gives the one epoch that is left this message, unless it is empty, in place of its own. */
  public CompactOptions message(String text) {
    return new CompactOptions(dropsTags, text, progress);
  }

  /** Reports the progress. */
  public CompactOptions progress(Progress listener) {
    return new CompactOptions(dropsTags, message, listener);
  }
}
