package io.github.jvol.tck;

import io.github.jvol.Location;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.spi.Option;
import io.github.jvol.spi.Options;
import io.github.jvol.tck.harness.Direct;
import io.github.jvol.tck.harness.KitSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * What the kit is run on, and how hard. It is immutable. The system properties {@code
 * jvol.tck.seed}, {@code jvol.tck.effort} and {@code jvol.tck.timeout} (seconds) give the defaults.
 */
public final class Subject {
  private final KitSettings plan;

  private Subject(KitSettings plan) {
    this.plan = plan;
  }

  /** See {@link #at(Location)}. */
  public static Subject at(String location) {
    return at(Location.parse(location));
  }

  /**
   * Tests the connector of a location. The kit makes its files under that name as under a folder,
   * with the location's options, and deletes them.
   *
   * @throws InvalidException if the location sets {@code retain}, {@code retain-for} or {@code
   *     wait}, which the rules set themselves
   */
  public static Subject at(Location location) {
    if (location.options().containsKey(Options.RETAIN.key())) {
      throw new InvalidException(location + ": the kit sets retain itself, so leave it out");
    }
    for (Option<?> option : List.of(Options.RETAIN_FOR, Options.WAIT)) {
      if (location.options().containsKey(option.key()) && Direct.isCommon(location, option)) {
        throw new InvalidException(
            location + ": the kit sets " + option.key() + " itself, so leave it out");
      }
    }
    return new Subject(
        new KitSettings(
            location,
            List.of(),
            Long.parseLong(System.getProperty("jvol.tck.seed", "1")),
            Integer.parseInt(System.getProperty("jvol.tck.effort", "1")),
            Duration.ofSeconds(Long.parseLong(System.getProperty("jvol.tck.timeout", "60")))));
  }

  /**
   * Adds a file that exists under the location, and that the kit only reads. A connector that
   * cannot write needs at least one.
   */
  public Subject withSample(String name) {
    return with(new KitSettings.Sample(name, null));
  }

  /** Adds such a file with the digest that it must have, as JSON from an independent source. */
  public Subject withSample(String name, Path digest) {
    if (!Files.isRegularFile(digest)) {
      throw new NotFoundException("there is no file " + digest + " with the digest of " + name);
    }
    return with(new KitSettings.Sample(name, digest));
  }

  private Subject with(KitSettings.Sample sample) {
    List<KitSettings.Sample> samples = new ArrayList<>(plan.samples());
    samples.add(sample);
    return new Subject(new KitSettings(location(), samples, seed(), effort(), plan.timeout()));
  }

  /** Sets the seed of the random selections, histories and kills; 1 by default. */
  public Subject withSeed(long seed) {
    return new Subject(new KitSettings(location(), plan.samples(), seed, effort(), plan.timeout()));
  }

  /** Multiplies the number of random trials, and with it the time that a rule may take. */
  public Subject withEffort(int effort) {
    return new Subject(new KitSettings(location(), plan.samples(), seed(), effort, plan.timeout()));
  }

  /** Sets how long one rule may take before it fails; a minute by default. */
  public Subject withTimeout(Duration timeout) {
    return new Subject(new KitSettings(location(), plan.samples(), seed(), effort(), timeout));
  }

  /** Returns the location that the files are under. */
  public Location location() {
    return plan.location();
  }

  /** Returns the seed. */
  public long seed() {
    return plan.seed();
  }

  /** Returns the multiple of the usual number of random trials. */
  public int effort() {
    return plan.effort();
  }

  KitSettings plan() {
    return plan;
  }
}
