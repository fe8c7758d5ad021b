package io.github.jvol.spi;

import io.github.jvol.error.MissingFilterException;
import io.github.jvol.model.FilterSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The installed filters. They are not looked for until one is needed. */
public final class Filters {
  /** The filters of the artifact that an application adds if it needs them. */
  private static final Map<Integer, String> RARE = Map.of(305, "lzo", 32013, "zfp", 32020, "vbz");

  private static final String ADD_RARE = "; add the artifact io.github.jvol:jvol-codecs";

  private final Supplier<? extends Iterable<Filter>> finder;
  private volatile @Nullable List<Filter> found;

  private Filters(Supplier<? extends Iterable<Filter>> finder) {
    this.finder = finder;
  }

  /** Returns the filters that a finder gives. Of two with one number or name, the first counts. */
  public static Filters of(Supplier<? extends Iterable<Filter>> finder) {
    return new Filters(finder);
  }

  /** Returns all of them. */
  public List<Filter> all() {
    List<Filter> filters = found;
    if (filters == null) {
      List<Filter> list = new ArrayList<>();
      finder.get().forEach(list::add);
      filters = List.copyOf(list);
      found = filters;
    }
    return filters;
  }

  /** Finds a filter by its number. */
  public Optional<Filter> find(int id) {
    for (Filter filter : all()) {
      if (filter.id() == id) {
        return Optional.of(filter);
      }
    }
    return Optional.empty();
  }

  private Optional<Filter> find(String name) {
    return all().stream().filter(filter -> filter.name().equals(name)).findFirst();
  }

  /**
   * Returns the filter for a step of a pipeline.
   *
   * @throws MissingFilterException if it is not installed
   */
  public Filter require(FilterSpec spec) {
    String name = spec.name().isEmpty() ? "" : " (" + spec.name() + ")";
    return find(spec.id())
        .orElseThrow(
            () ->
                new MissingFilterException(
                    "the data needs filter "
                        + spec.id()
                        + name
                        + ", which is not installed"
                        + (RARE.containsKey(spec.id()) ? ADD_RARE : "")));
  }

  /**
   * Returns the filter of that name. Unless one is called so, {@code gzip} means {@code deflate}.
   *
   * @throws MissingFilterException with the names that are known, if it is not installed
   */
  public Filter named(String name) {
    return find(name)
        .or(() -> name.equals("gzip") ? find("deflate") : Optional.empty())
        .orElseThrow(
            () ->
                new MissingFilterException(
                    "no filter is named '"
                        + name
                        + "'; the installed ones are "
                        + all().stream()
                            .map(Filter::name)
                            .sorted()
                            .collect(Collectors.joining(", "))
                        + (RARE.containsValue(name) ? ADD_RARE : "")));
  }
}
