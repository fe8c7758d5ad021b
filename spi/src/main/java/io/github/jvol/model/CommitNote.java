package io.github.jvol.model;

import io.github.jvol.error.InvalidException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a commit says of itself. The message takes at most {@value #MAX_BYTES} bytes of UTF-8, and
 * so do the properties' keys and values together.
 *
 * @param message for people; empty if there is none
 * @param properties for programs, sorted by key. No key is empty. An empty value takes its key out
 *     of the file's {@linkplain Marks#properties standing properties}
 */
public record CommitNote(String message, Map<String, String> properties) {
  /** The limit of the message, and that of the properties. */
  public static final int MAX_BYTES = 4096;

  /** The note of a commit that says nothing. */
  public static final CommitNote NONE = of("");

  /** Checks the limits. */
  public CommitNote {
    properties = Collections.unmodifiableSortedMap(new TreeMap<>(Map.copyOf(properties)));
    checkSize("a commit's message", Text.encode(message).length, MAX_BYTES);
    checkSize("a commit's properties", bytesOf(properties), MAX_BYTES);
    if (properties.containsKey("")) {
      throw new InvalidException("a property's key cannot be empty");
    }
  }

  /** Returns a note without properties. */
  public static CommitNote of(String message) {
    return new CommitNote(message, Map.of());
  }

  /** Returns this note with a property set. */
  public CommitNote with(String key, String value) {
    SortedMap<String, String> more = new TreeMap<>(properties);
    more.put(key, value);
    return new CommitNote(message, more);
  }

  /** Tells whether there is neither a message nor a property. */
  public boolean isEmpty() {
    return message.isEmpty() && properties.isEmpty();
  }

  /** Writes the note in a form that is the same in every release. */
  public ByteWriter write(ByteWriter out) {
    return write(properties, out.text(message));
  }

  /** Reads what {@link #write} wrote. */
  public static CommitNote read(ByteReader in) {
    return new CommitNote(in.text(), readProperties(in));
  }

  static ByteWriter write(Map<String, String> properties, ByteWriter out) {
    return out.list(
        List.copyOf(properties.entrySet()),
        entry -> out.text(entry.getKey()).text(entry.getValue()));
  }

  static Map<String, String> readProperties(ByteReader in) {
    Map<String, String> properties = new TreeMap<>();
    in.list(() -> Map.entry(in.text(), in.text()))
        .forEach(entry -> properties.put(entry.getKey(), entry.getValue()));
    return properties;
  }

  static long bytesOf(Map<String, String> properties) {
    long bytes = 0;
    for (Map.Entry<String, String> entry : properties.entrySet()) {
      bytes += Text.encode(entry.getKey()).length + (long) Text.encode(entry.getValue()).length;
    }
    return bytes;
  }

  static void checkSize(String what, long bytes, int limit) {
    if (bytes > limit) {
      throw new InvalidException(what + " may take " + limit + " bytes of UTF-8, not " + bytes);
    }
  }
}
