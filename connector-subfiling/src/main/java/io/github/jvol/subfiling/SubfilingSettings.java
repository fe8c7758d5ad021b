package io.github.jvol.subfiling;

import io.github.jvol.error.InvalidException;
import io.github.jvol.spi.Option;
import io.github.jvol.spi.Request;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The options of a request together with HDF5's environment variables, which beat them. */
record SubfilingSettings(Request request, Map<String, String> environment) {
  static final String STRIPE_SIZE = "H5FD_SUBFILING_STRIPE_SIZE";
  static final String SUBFILE_PREFIX = "H5FD_SUBFILING_SUBFILE_PREFIX";
  static final String CONFIG_PREFIX = "H5FD_SUBFILING_CONFIG_FILE_PREFIX";
  static final String PER_NODE = "H5FD_SUBFILING_IOC_PER_NODE";
  static final String CRITERIA = "H5FD_SUBFILING_IOC_SELECTION_CRITERIA";
  static final String THREADS = "H5FD_IOC_THREAD_POOL_SIZE";

  /** A commit stores this many bytes with one write, which must stay inside a stripe. */
  static final long MIN_STRIPE = 128;

  static final int MAX_SUBFILES = 1 << 20;
  private static final long DEFAULT_STRIPE = 32 << 20;

  /** Returns the striping of a new set. */
  Striping forCreating() {
    Striping asked = asked();
    long stripe = positive(STRIPE_SIZE).orElse(asked.stripe());
    if (stripe < MIN_STRIPE) {
      throw new InvalidException(
          STRIPE_SIZE + " must be at least " + MIN_STRIPE + ", not " + stripe);
    }
    return new Striping(stripe, asked.count());
  }

  /** Returns what the options alone say. */
  Striping asked() {
    return new Striping(
        request.option(SubfilingConnector.STRIPE).orElse(DEFAULT_STRIPE),
        request.option(SubfilingConnector.SUBFILES).orElse(1L).intValue());
  }

  Optional<Path> prefix() {
    return folder(SUBFILE_PREFIX, SubfilingConnector.PREFIX);
  }

  Optional<Path> configPrefix() {
    return folder(CONFIG_PREFIX, SubfilingConnector.CONFIG_PREFIX);
  }

  private Optional<Path> folder(String variable, Option<Path> option) {
    return text(variable)
        .map(option::parse)
        .or(() -> request.option(option))
        .map(Path::toAbsolutePath);
  }

  int threads() {
    return capped(positive(THREADS).orElse(4L));
  }

  /** Returns the rule for concentrators, if a variable sets one. */
  Optional<Topology.Rule> chosenRule() {
    return text(CRITERIA).or(() -> text(PER_NODE)).map(given -> rule());
  }

  Topology.Rule rule() {
    String criteria = text(CRITERIA).orElse("0:1");
    int colon = criteria.indexOf(':');
    long type = colon < 0 ? 0 : number(CRITERIA, criteria.substring(0, colon));
    int value = capped(number(CRITERIA, criteria.substring(colon + 1)));
    if (value < 1 || (type != 0 && type != 1 && type != 3)) {
      throw new InvalidException(
          CRITERIA
              + " is TYPE:VALUE, with a type of 0, 1 or 3 and a positive value, not "
              + criteria);
    }
    return type == 0
        ? new Topology.PerNode(capped(positive(PER_NODE).orElse((long) value)))
        : type == 1 ? new Topology.EveryNth(value) : new Topology.Total(value);
  }

  private static int capped(long number) {
    return (int) Math.max(0, Math.min(Integer.MAX_VALUE, number));
  }

  private Optional<String> text(String variable) {
    return Optional.ofNullable(environment.get(variable)).filter(text -> !text.isBlank());
  }

  private Optional<Long> positive(String variable) {
    return text(variable).map(text -> number(variable, text)).filter(number -> number > 0);
  }

  private static long number(String variable, String text) {
    try {
      return Long.decode(text.strip());
    } catch (NumberFormatException e) {
      throw new InvalidException(
          variable + " takes a number in C's notation, without a unit, not '" + text + "'", e);
    }
  }
}
