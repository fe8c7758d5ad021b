package io.github.jvol.tools.cli;

import java.io.OutputStream;
import java.util.Locale;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Prints each logged warning as one escaped line. The JDK creates it when something first logs. */
public final class LogLines extends Handler {
  /** Installs the handler. */
  public LogLines() {
    Logger.getLogger("").addHandler(this);
  }

  @Override
  public void publish(LogRecord entry) {
    String cause = entry.getThrown() == null ? "" : ": " + entry.getThrown().getMessage();
    new Terminal(OutputStream.nullOutputStream(), System.err, false)
        .note(
            "jvol: "
                + entry.getLevel().getName().toLowerCase(Locale.ROOT)
                + ": "
                + new SimpleFormatter().formatMessage(entry)
                + cause);
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
