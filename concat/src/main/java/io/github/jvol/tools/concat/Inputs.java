package io.github.jvol.tools.concat;

import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Values;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Option;
import io.github.jvol.spi.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The input files, of which only a few are open at a time. Threads that use a file at once share
 * it, and those used last stay open.
 */
final class Inputs implements AutoCloseable {
  private static final int KEPT_OPEN = 16;

  /** An input while it is in use. */
  static final class Input {
    private final Location location;
    private int users;
    private @Nullable JvolFile file;
    private @Nullable EventIndex events;

    private Input(Location location) {
      this.location = location;
    }

    synchronized Group root() {
      if (file == null) {
        file = Jvol.open(location);
      }
      return file.root();
    }

    /** Returns the file's events, which are read once. */
    synchronized EventIndex events(Schema schema) {
      if (events == null) {
        String path = Objects.requireNonNull(schema.index).path();
        events = new EventIndex(List.of(root().dataset(path)));
      }
      return events;
    }

    private synchronized void close() {
      if (file != null) {
        file.close();
      }
    }
  }

  private final List<Location> locations;
  private final Map<Integer, Input> open = new LinkedHashMap<>(16, 0.75f, true);

  Inputs(List<Location> locations) {
    this.locations = locations;
  }

  int size() {
    return locations.size();
  }

  Location location(int file) {
    return locations.get(file);
  }

  void use(int file, Consumer<Input> action) {
    var unused =
        get(
            file,
            input -> {
              action.accept(input);
              return true;
            });
  }

  <T> T get(int file, Function<Input, T> action) {
    Input input = take(file);
    try {
      return action.apply(input);
    } finally {
      release(input).forEach(Input::close);
    }
  }

  private synchronized Input take(int file) {
    Input input = open.computeIfAbsent(file, absent -> new Input(locations.get(file)));
    input.users++;
    return input;
  }

  /** Returns the files that are to be closed. */
  private synchronized List<Input> release(Input input) {
    input.users--;
    List<Input> dropped = new ArrayList<>();
    for (var oldest = open.values().iterator(); open.size() > KEPT_OPEN && oldest.hasNext(); ) {
      Input next = oldest.next();
      if (next.users == 0) {
        oldest.remove();
        dropped.add(next);
      }
    }
    return dropped;
  }

  static InvalidException changed(Values dataset) {
    return new InvalidException(dataset + ": it has changed since the run began");
  }

  /** Fails if an input is the file that is about to be written, under whatever name. */
  static void checkDistinct(List<Location> inputs, Location output) {
    Object written = identity(output);
    for (Location input : inputs) {
      if (input.equals(output) || (written != null && written.equals(identity(input)))) {
        throw new InvalidException("the output " + output + " is also an input, as " + input);
      }
    }
  }

  /** Returns null for a location that cannot be opened anyway, which is reported later. */
  private static @Nullable Object identity(Location location) {
    try {
      String name = location.name();
      if (location.connector().isPresent()) {
        Request.Inner inner = location.resolve();
        Descriptor descriptor = inner.connector().descriptor();
        name = inner.request().name();
        if (!Files.isRegularFile(Path.of(name))) {
          List<Object> parts = new ArrayList<>(List.of(descriptor.name(), name));
          for (Option<?> option : descriptor.options()) {
            if (inner.request().option(option).orElse(null) instanceof Path folder) {
              parts.add(folder.toFile().getCanonicalPath());
            }
          }
          return parts;
        }
      }
      Object key = Files.readAttributes(Path.of(name), BasicFileAttributes.class).fileKey();
      return key != null ? key : Path.of(name).toRealPath();
    } catch (IOException | InvalidPathException | JvolException e) {
      return null;
    }
  }

  @Override
  public synchronized void close() {
    open.values().forEach(Input::close);
    open.clear();
  }
}
