package io.github.jvol;

import io.github.jvol.error.MissingFilterException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StorageException;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Layout;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.Slot;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.type.BitfieldType;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Endian;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.IntegerType;
import io.github.jvol.type.ReferenceType;
import io.github.jvol.type.StringType;
import io.github.jvol.type.TimeType;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A description of what a file holds that depends on its content alone: not on the connector,
 * layouts, filters, byte order or format version. It is a JSON object from paths to entries, with a
 * SHA-256 for the values of each dataset and attribute. Equal content gives equal digests.
 */
public final class Digest {
  private static final long LARGE_BYTES = 256 << 20;

  private final Map<String, String> entries;

  private Digest(Map<String, String> entries) {
    this.entries = Collections.unmodifiableMap(entries);
  }

  /**
   * Digests a group as if it were the root. Datasets over 256 MiB are marked as large, and not
   * read.
   */
  public static Digest of(Group root) {
    return of(root, false, Progress.NONE);
  }

  /** Digests a group as if it were the root; if {@code full}, with its large datasets. */
  public static Digest of(Group root, boolean full, Progress progress) {
    return new Digest(new Builder(new LinkTree(root), full, new ProgressMeter(progress)).build());
  }

  /** Returns each path's entry as JSON, in the order of the walk. */
  public Map<String, String> entries() {
    return entries;
  }

  /** Returns the whole digest as JSON in ASCII, with a line for each path. */
  public String toJson() {
    return entries.entrySet().stream()
        .map(entry -> quoted(entry.getKey()) + ":" + entry.getValue())
        .collect(Collectors.joining(",\n", "{\n", "\n}"));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Digest digest && entries.equals(digest.entries);
  }

  @Override
  public int hashCode() {
    return entries.hashCode();
  }

  /** Returns {@link #toJson}. */
  @Override
  public String toString() {
    return toJson();
  }

  /** The API depends on no library, so it has this much of JSON itself. */
  private static String quoted(Object text) {
    StringBuilder json = new StringBuilder("\"");
    text.toString()
        .chars()
        .forEach(
            c -> {
              if (c < ' ' || c > '~') {
                json.append("\\u").append(HexFormat.of().toHexDigits((char) c));
              } else {
                json.append(c == '"' || c == '\\' ? "\\" : "").append((char) c);
              }
            });
    return json.append('"').toString();
  }

  static boolean isWide(FloatType type) {
    return type.size() > 8 || type.exponentBits() > 11 || type.mantissaBits() > 52;
  }

  /** Returns why values of a type have no hash, by the first part that is at fault. */
  private static Optional<String> reasonToSkip(Datatype type) {
    if (type instanceof FloatType real) {
      boolean odd =
          real.order() == Endian.VAX || real.normalization() != FloatType.Normalization.IMPLIED;
      return Optional.ofNullable(isWide(real) ? "wide-float" : odd ? "odd-float" : null);
    }
    if (type instanceof IntegerType || type instanceof BitfieldType) {
      return Optional.ofNullable(type.size() > 8 ? "wide-integer" : null);
    }
    if (type instanceof TimeType || type == ReferenceType.REGION || type == ReferenceType.REVISED) {
      return Optional.of(type instanceof TimeType ? "time" : type.toString());
    }
    List<Datatype> parts =
        type instanceof CompoundType compound
            ? compound.membersByOffset().stream().map(CompoundType.Member::type).toList()
            : type.parts();
    return parts.stream().flatMap(part -> reasonToSkip(part).stream()).findFirst();
  }

  /** "Large" goes by libhdf5's size in memory, where a variable-length string is one pointer. */
  private static boolean isLarge(Values values) {
    Datatype type = values.type();
    long size =
        type.size()
            - 8 * Slot.of(type).stream().filter(slot -> slot.type() instanceof StringType).count();
    return !values.shape().isCountable() || values.shape().count() > LARGE_BYTES / size;
  }

  private static final class Builder {
    private final LinkTree tree;
    private final boolean full;
    private final ProgressMeter meter;
    private final MessageDigest sha;
    private final CanonicalEncoding canonical;

    Builder(LinkTree tree, boolean full, ProgressMeter meter) {
      this.tree = tree;
      this.full = full;
      this.meter = meter;
      try {
        sha = MessageDigest.getInstance("SHA-256");
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException("every JVM has SHA-256", e);
      }
      canonical = new CanonicalEncoding(tree::pathOf, sha::update);
    }

    Map<String, String> build() {
      tree.datasets().filter(this::isRead).forEach(meter::expect);
      Map<String, String> entries = new LinkedHashMap<>();
      entries.put("/", object(tree.root));
      tree.entries.forEach(
          (path, entry) ->
              entries.put(
                  path, entry.isFirstHardLink() ? object(entry.node()) : link(entry.link())));
      return entries;
    }

    private boolean isRead(Values values) {
      return full || !isLarge(values);
    }

    private String link(Link link) {
      if (link instanceof Link.Hard hard) {
        return "{\"kind\":\"hardlink\",\"to\":" + quoted(tree.pathOf(hard.target())) + "}";
      }
      if (link instanceof Link.Soft soft) {
        return "{\"kind\":\"softlink\",\"to\":" + quoted(soft.path()) + "}";
      }
      if (link instanceof Link.External external) {
        return "{\"kind\":\"externallink\",\"file\":"
            + quoted(external.file())
            + ",\"to\":"
            + quoted(external.path())
            + "}";
      }
      return "{\"kind\":\"userlink\"}";
    }

    private String object(Node node) {
      String head = "\"group\"";
      if (node instanceof Dataset dataset) {
        head = "\"dataset\"," + values(dataset);
        if (isRead(dataset)) {
          meter.finish(dataset);
        }
      } else if (node instanceof NamedType named) {
        head = "\"datatype\",\"class\":" + quoted(named.type().typeClass());
      }
      Attributes attributes = node.attributes();
      // Names in UTF-8 and Latin-1 can be the same text. As with paths, the later one counts.
      Map<String, Name> names = new LinkedHashMap<>();
      attributes.storedNames(Order.NAME).forEach(name -> names.put(name.toString(), name));
      return names.values().stream()
          .map(name -> quoted(name) + ":{" + values(attributes.get(name)) + "}")
          .collect(Collectors.joining(",", "{\"kind\":" + head + ",\"attributes\":{", "}}"));
    }

    private String values(Values values) {
      Shape shape = values.shape();
      String dims = shape.isNull() ? "null" : Arrays.toString(shape.dims()).replace(" ", "");
      String outcome =
          reasonToSkip(values.type())
              .map(Builder::skipped)
              .orElseGet(() -> isRead(values) ? hash(values) : skipped("large"));
      return "\"shape\":"
          + dims
          + ",\"class\":"
          + quoted(values.type().typeClass())
          + ","
          + outcome;
    }

    private String hash(Values values) {
      sha.reset();
      CanonicalEncoding.Encoding encoding = canonical.of(values.type());
      try {
        values
            .guarded(
                () ->
                    Blocks.split(
                        Selection.all().within(values.shape()), values.chunkShape(), values.type()))
            .forEachOrdered(
                block ->
                    Blocks.leased(block, 1, List.of(values), () -> hash(values, block, encoding)));
      } catch (MissingFilterException e) {
        return skipped("filter");
      } catch (NotFoundException | StorageException e) {
        if (values instanceof Dataset dataset && dataset.layout() == Layout.EXTERNAL) {
          return skipped("external-storage");
        }
        throw e;
      }
      return "\"sha256\":" + quoted(HexFormat.of().formatHex(sha.digest()));
    }

    private void hash(Values values, Region block, CanonicalEncoding.Encoding encoding) {
      for (ElementBatch batch : ElementBatch.of(values, block)) {
        Elements elements = batch.elements();
        encoding.encode(elements, 0, elements.count());
        meter.advance(values instanceof Dataset ? elements.bytes().capacity() : 0);
      }
    }

    private static String skipped(String reason) {
      return "\"skipped\":" + quoted(reason);
    }
  }
}
