package io.github.jvol.connectors.trace;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.github.jvol.error.StorageException;
import io.github.jvol.model.Name;
import io.github.jvol.model.Token;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Secrets;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Where one file's lines go. Each is one append, so threads and processes can share a log. */
final class TraceLog implements AutoCloseable {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  private final String file;
  private final Secrets secrets;
  private final OutputStream out;
  private final boolean owned;
  private final AtomicBoolean warned = new AtomicBoolean();

  private TraceLog(String file, Secrets secrets, OutputStream out, boolean owned) {
    this.secrets = secrets;
    this.file = file;
    this.out = out;
    this.owned = owned;
  }

  static TraceLog open(Request request) {
    Request.Inner inner = request.inner();
    String file = inner.connector().descriptor().name() + ":" + inner.request().displayName();
    Path path = request.option(TraceConnector.LOG).orElse(null);
    if (path == null) {
      return new TraceLog(file, request.secrets(), System.err, false);
    }
    try {
      // Unlike a channel, this stream outlives an interrupt.
      return new TraceLog(file, request.secrets(), new FileOutputStream(path.toFile(), true), true);
    } catch (IOException e) {
      throw new StorageException("cannot open the trace log: " + e.getMessage(), e);
    }
  }

  Event event(String callback) {
    return new Event(callback);
  }

  /** A lost line must not make a commit that succeeded look as if it had failed. */
  private void warn(IOException e) {
    if (!warned.getAndSet(true)) {
      System.getLogger(TraceLog.class.getPackageName())
          .log(Level.WARNING, "the trace log is incomplete: {0}", e.getMessage());
    }
  }

  @Override
  public void close() {
    try {
      if (owned) {
        out.close();
      }
    } catch (IOException e) {
      warn(e);
    }
  }

  /** One callback, which is logged when it has run. */
  final class Event {
    private final String callback;
    private @Nullable Token object;
    private @Nullable Name name;
    private LongSupplier bytes = () -> 0;

    private Event(String callback) {
      this.callback = callback;
    }

    Event object(Token token) {
      object = token;
      return this;
    }

    Event name(Name subject) {
      name = subject;
      return this;
    }

    Event bytes(LongSupplier count) {
      bytes = count;
      return this;
    }

    void run(Runnable action) {
      call(
          () -> {
            action.run();
            return callback;
          });
    }

    <T> T call(Supplier<T> action) {
      long count = bytes.getAsLong();
      return call(action, result -> count);
    }

    <T> T call(Supplier<T> action, ToLongFunction<T> size) {
      Instant time = Instant.now();
      long start = System.nanoTime();
      T result;
      try {
        result = action.get();
      } catch (RuntimeException | Error e) {
        write(time, System.nanoTime() - start, 0, e);
        throw e;
      }
      write(time, System.nanoTime() - start, size.applyAsLong(result), null);
      return result;
    }

    private void write(Instant time, long nanos, long count, @Nullable Throwable failure) {
      ByteArrayOutputStream line = new ByteArrayOutputStream(192);
      try {
        try (JsonGenerator json = JSON.createGenerator(line)) {
          json.writeStartObject();
          json.writeStringField("time", time.toString());
          json.writeStringField("file", file);
          json.writeStringField("callback", callback);
          if (object != null) {
            json.writeNumberField("object", object.value());
          }
          if (name != null) {
            json.writeStringField("name", name.toString());
          }
          json.writeNumberField("nanos", nanos);
          json.writeNumberField("bytes", count);
          if (failure != null) {
            json.writeStringField(
                "error",
                failure.getClass().getSimpleName()
                    + ": "
                    + secrets.mask(String.valueOf(failure.getMessage())));
          }
          json.writeEndObject();
        }
        line.write('\n');
        line.writeTo(out);
      } catch (IOException e) {
        warn(e);
      }
    }
  }
}
