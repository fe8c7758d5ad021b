package io.github.jvol.model;

import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a file remembers of its history as a whole, and so through pruning: its tags, how long it
 * keeps epochs, and its standing properties. It is immutable. Its methods make each change and
 * raise each error that the specification asks for, so a connector only has to store it.
 */
public final class Marks {
  /** How many tags a file can have. */
  public static final int MAX_TAGS = 1000;

  /** How many bytes of UTF-8 a tag's name can take. */
  public static final int MAX_TAG_BYTES = 128;

  /** How many bytes of UTF-8 the keys and values of the standing properties can take. */
  public static final int MAX_PROPERTY_BYTES = 16384;

  /** The marks of a new file. */
  public static final Marks NONE = new Marks(new TreeMap<>(), Duration.ZERO, new TreeMap<>());

  private final SortedMap<String, Long> tags;
  private final Duration retainFor;
  private final SortedMap<String, String> properties;

  private Marks(
      SortedMap<String, Long> tags, Duration retainFor, SortedMap<String, String> properties) {
    this.tags = tags;
    this.retainFor = retainFor;
    this.properties = properties;
  }

  /** Returns each tag's epoch, sorted by name. */
  public Map<String, Long> tags() {
    return Collections.unmodifiableSortedMap(tags);
  }

  /**
   * Returns how long an epoch is kept once it is no longer the newest, or zero if that is unset.
   */
  public Duration retainFor() {
    return retainFor;
  }

  /** Returns the last value that any commit, pruned or not, gave each key, unless it was empty. */
  public Map<String, String> properties() {
    return Collections.unmodifiableSortedMap(properties);
  }

  /**
   * Returns a tag's epoch.
   *
   * @throws NotFoundException if there is no such tag
   */
  public long epochOf(String tag) {
    Long epoch = tags.get(tag);
    if (epoch == null) {
      throw new NotFoundException("there is no tag '" + tag + "'");
    }
    return epoch;
  }

  /** Returns the epoch that a prune may go up to: the one it wants, or the oldest with a tag. */
  public long spare(long oldestKept) {
    return tags.isEmpty() ? oldestKept : Math.min(oldestKept, Collections.min(tags.values()));
  }

  /**
   * Returns these marks with one more tag. The caller has checked that the epoch is kept.
   *
   * @throws InvalidException if the name is {@linkplain #checkTag not a tag's}, or there are
   *     {@value #MAX_TAGS} tags
   * @throws AlreadyExistsException if the name is taken
   */
  public Marks withTag(String name, long epoch) {
    checkTag(name);
    if (tags.containsKey(name)) {
      throw new AlreadyExistsException(
          "the tag '" + name + "' is taken: it names epoch " + tags.get(name));
    } else if (tags.size() >= MAX_TAGS) {
      throw new InvalidException("a file can have at most " + MAX_TAGS + " tags");
    }
    SortedMap<String, Long> more = new TreeMap<>(tags);
    more.put(name, epoch);
    return new Marks(more, retainFor, properties);
  }

  /**
   * Returns these marks without a tag.
   *
   * @throws NotFoundException if there is no such tag
   */
  public Marks withoutTag(String name) {
    SortedMap<String, Long> fewer = new TreeMap<>(tags);
    fewer.remove(name, epochOf(name));
    return new Marks(fewer, retainFor, properties);
  }

  /** Returns these marks with another {@link #retainFor}, in whole milliseconds. */
  public Marks retainingFor(Duration age) {
    if (age.isNegative()) {
      throw new InvalidException("epochs cannot be kept for a negative time");
    }
    return new Marks(tags, Duration.ofMillis(age.toMillis()), properties);
  }

  /**
   * Returns the marks after a commit with a note: this very object, if it changes no property.
   *
   * @throws InvalidException if the standing properties would outgrow their limit
   */
  public Marks after(CommitNote note) {
    if (note.properties().isEmpty()) {
      return this;
    }
    SortedMap<String, String> next = new TreeMap<>(properties);
    next.putAll(note.properties());
    next.values().removeIf(String::isEmpty);
    CommitNote.checkSize(
        "the file's standing properties, from which an empty value removes a key,",
        CommitNote.bytesOf(next),
        MAX_PROPERTY_BYTES);
    return next.equals(properties) ? this : new Marks(tags, retainFor, next);
  }

  /** Returns these marks with the standing properties of others, for who stores the two apart. */
  public Marks withPropertiesOf(Marks other) {
    return new Marks(tags, retainFor, other.properties);
  }

  /**
   * Checks a tag's name: 1 to {@value #MAX_TAG_BYTES} bytes of UTF-8 without control characters,
   * which could not be taken for an epoch's number or a command's option.
   *
   * @throws InvalidException if it is not one
   */
  public static void checkTag(String name) {
    CommitNote.checkSize("a tag's name", Text.encode(name).length, MAX_TAG_BYTES);
    if (name.chars().anyMatch(Character::isISOControl)) {
      throw new InvalidException("a tag's name cannot hold a control character");
    } else if (name.matches("\\+?[0-9]*") || name.startsWith("-")) {
      throw new InvalidException(
          "a tag's name cannot be empty, be a number or start with '-', as '" + name + "' does");
    }
  }

  /** Writes the marks in a form that is the same in every release. */
  public ByteWriter write(ByteWriter out) {
    out.list(List.copyOf(tags.entrySet()), tag -> out.text(tag.getKey()).number(tag.getValue()));
    return CommitNote.write(properties, out.number(retainFor.toMillis()));
  }

  /** Reads what {@link #write} wrote. */
  public static Marks read(ByteReader in) {
    SortedMap<String, Long> tags = new TreeMap<>();
    in.list(() -> Map.entry(in.text(), in.number()))
        .forEach(tag -> tags.put(tag.getKey(), tag.getValue()));
    Duration age = Duration.ofMillis(in.number());
    if (age.isNegative() || tags.values().stream().anyMatch(epoch -> epoch < 0)) {
      throw new InvalidException("an age or a tag's epoch is negative");
    }
    return new Marks(tags, age, new TreeMap<>(CommitNote.readProperties(in)));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Marks that
        && tags.equals(that.tags)
        && retainFor.equals(that.retainFor)
        && properties.equals(that.properties);
  }

  @Override
  public int hashCode() {
    return Objects.hash(tags, retainFor, properties);
  }

  @Override
  public String toString() {
    return "tags " + tags + ", retain-for " + retainFor + ", properties " + properties;
  }
}
