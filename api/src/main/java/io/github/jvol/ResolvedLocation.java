package io.github.jvol;

import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Limits;
import io.github.jvol.spi.Option;
import io.github.jvol.spi.Options;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import java.io.File;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A location resolved to its connector and request, with those of any stack below. */
record ResolvedLocation(
    Connector connector, Descriptor descriptor, Request request, @Nullable ResolvedLocation inner) {
  private static final int MAX_DEPTH = 16;

  /** Resolves a location; a bare name of a file that should exist is offered to every connector. */
  static ResolvedLocation of(Location location, boolean existing) {
    try {
      ResolvedLocation target = resolve(location, existing, List.of(), 0);
      Set<String> known = new TreeSet<>();
      Options.COMMON.forEach(option -> known.add(option.key()));
      for (ResolvedLocation level = target; level != null; level = level.inner) {
        level.descriptor.options().forEach(option -> known.add(option.key()));
      }
      for (String key : location.options().keySet()) {
        if (!known.contains(key)) {
          throw new InvalidException(
              "there is no option '" + key + "'; the known ones are " + String.join(", ", known));
        }
      }
      return target;
    } catch (JvolException e) {
      LocationText text = new LocationText(location);
      throw text.secrets().mask(e.at(text.wary(), null));
    }
  }

  private static ResolvedLocation resolve(
      Location location, boolean existing, List<Option<?>> above, int depth) {
    if (depth > MAX_DEPTH) {
      throw new InvalidException("more than " + MAX_DEPTH + " connectors are stacked");
    }
    Plugins plugins = location.plugins();
    Request request = Request.of(location.name(), plugins.filters());
    Connector connector = location.givenConnector();
    if (connector == null && location.connector().isPresent()) {
      connector = plugins.connector(location.connector().get());
    }
    if (connector == null && existing) {
      connector = plugins.recognise(request.path()).orElse(null);
    }
    if (connector == null) {
      return resolve(withDefaultConnector(location).using(plugins), existing, above, depth + 1);
    }
    Descriptor descriptor = connector.descriptor();
    List<Option<?>> ofStack = new ArrayList<>(above);
    ofStack.addAll(descriptor.options());
    ResolvedLocation inner = null;
    if (descriptor.isStacking()) {
      Location rest = Location.split(location.name(), location.options()).using(plugins);
      inner = resolve(rest, existing, ofStack, depth + 1);
      request = request.withInner(inner.connector, inner.request);
    }
    for (ResolvedLocation level = inner; level != null; level = level.inner) {
      ofStack.addAll(level.descriptor.options());
    }
    List<Option<?>> options = new ArrayList<>(Options.COMMON);
    for (Option<?> own : ofStack) {
      options.removeIf(common -> common.key().equals(own.key()));
    }
    options.addAll(descriptor.options());
    for (Option<?> option : options) {
      String text = location.options().get(option.key());
      request = text == null ? request : request.withText(option, text);
    }
    return new ResolvedLocation(connector, descriptor, request, inner);
  }

  /** The variable may hold a stack and options too, as in {@code trace:native?sync=false}. */
  private static Location withDefaultConnector(Location bare) {
    String setting = System.getenv().getOrDefault("JVOL_CONNECTOR", "");
    Location defaults = Location.parse(setting.isBlank() ? "native" : setting.strip());
    Location named =
        defaults.connector().isEmpty()
            ? Location.of(defaults.name(), bare.name())
            : defaults.withName(
                defaults.name().isEmpty() ? bare.name() : defaults.name() + ":" + bare.name());
    for (Location source : List.of(defaults, bare)) {
      for (Map.Entry<String, String> option : source.options().entrySet()) {
        named = named.with(option.getKey(), option.getValue());
      }
    }
    return named;
  }

  Set<Capability> capabilities() {
    Set<Capability> all = EnumSet.allOf(Capability.class);
    for (ResolvedLocation level = this; level != null; level = level.inner) {
      all.retainAll(level.descriptor.capabilities());
    }
    return Collections.unmodifiableSet(all);
  }

  /** Tells whether every connector of the stack makes files, with epochs or without. */
  boolean canCreate() {
    return (descriptor.isCreateOnly() || descriptor.capabilities().contains(Capability.WRITE))
        && (inner == null || inner.canCreate());
  }

  /** Returns the same place for creating a file with a user block, unless that is empty. */
  ResolvedLocation withUserBlock(byte[] bytes) {
    if (bytes.length > 0 && !capabilities().contains(Capability.USER_BLOCKS)) {
      throw locate(Capability.USER_BLOCKS.refusal(), null);
    }
    return new ResolvedLocation(
        connector, descriptor, call(() -> request.withUserBlock(bytes)), inner);
  }

  Limits limits() {
    return inner == null ? descriptor.limits() : descriptor.limits().and(inner.limits());
  }

  Request.Inner innermost() {
    return inner == null ? new Request.Inner(connector, request) : inner.innermost();
  }

  /** Returns the same stack over a file that this one names. */
  ResolvedLocation neighbour(String file) {
    if (inner == null) {
      String name = request.neighbour(file).toString();
      if (!(request.name() + file).contains(File.separator)) {
        // Windows turns the slashes round, which makes another name where names are not paths.
        name = name.replace(File.separatorChar, '/');
      }
      return new ResolvedLocation(connector, descriptor, request.withName(name), null);
    }
    ResolvedLocation below = inner.neighbour(file);
    return new ResolvedLocation(
        connector,
        descriptor,
        request
            .withName(below.descriptor.name() + ":" + below.request.name())
            .withInner(below.connector, below.request),
        below);
  }

  Store open(boolean writable) {
    return call(() -> connector.open(request, writable));
  }

  String label() {
    return descriptor.name() + ":" + request.displayName();
  }

  /** Calls the connector, and adds this place to what it throws. */
  <T> T call(Supplier<T> action) {
    try {
      return action.get();
    } catch (RuntimeException e) {
      throw locate(e, null);
    } catch (NoClassDefFoundError e) {
      throw locate(
          new UnsupportedException("a library of the connector is missing: " + e, e), null);
    }
  }

  void run(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException e) {
      throw locate(e, null);
    }
  }

  /** Adds this place to a failure, and masks the secrets in it. */
  RuntimeException locate(RuntimeException failure, @Nullable String path) {
    return request.secrets().mask(placed(failure, path));
  }

  private RuntimeException placed(RuntimeException failure, @Nullable String path) {
    if (failure instanceof UncheckedIOException) {
      return new StorageException(String.valueOf(failure.getCause()), failure).at(label(), path);
    }
    return failure instanceof JvolException known ? known.at(label(), path) : failure;
  }
}
