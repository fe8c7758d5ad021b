package io.github.jvol;

import io.github.jvol.model.AttributeData;
import io.github.jvol.model.Name;
import io.github.jvol.model.Token;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Capability;
import io.github.jvol.type.Datatype;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A copy's way from dimension scales into a format that knows dimensions by name. Each dataset gets
 * labels, and what only served to attach scales stays behind. Other copies pass through unchanged.
 */
final class ScalesToNames {
  private final Scope source;
  private final boolean active;
  private final boolean netcdf;
  private final Map<Token, Long> lengths = new HashMap<>();
  private @Nullable NetcdfCensus census;

  ScalesToNames(Scope source, Scope target) {
    this.source = source;
    active = target.limits().hasDimensionNames() && source.can(Capability.REFERENCES);
    netcdf = active && NetcdfMarks.isNetcdf(source);
  }

  /** Tells whether an object is a dimension without values, which lives on in the labels. */
  boolean absorbs(Node node) {
    return active
        && node instanceof Dataset dataset
        && ScaleAttributes.isScale(dataset.handle)
        && NetcdfMarks.isBare(dataset.handle);
  }

  /** Returns what a member is called. A variable no longer has to make way for a dimension. */
  Name name(Name link) {
    if (!netcdf) {
      return link;
    }
    String text = link.toString();
    String prefix = NetcdfMarks.NOT_COORDINATES;
    return text.startsWith(prefix) && !text.equals(prefix)
        ? Name.of(text.substring(prefix.length()))
        : link;
  }

  /** Returns what to copy of an attribute, or null to leave it out. */
  @Nullable AttributeData attribute(Node owner, Name name, AttributeData data) {
    if (!active) {
      return data;
    }
    Datatype type = data.values().type();
    boolean aboutScales =
        (name.equals(ScaleAttributes.CLASS) || name.equals(ScaleAttributes.NAME))
            ? ScaleAttributes.isScale(Handle.of(owner))
            : (NetcdfMarks.isHidden(name)
                && (type.isPlain()
                    || ScaleAttributes.holdsScales(type)
                    || ScaleAttributes.holdsUses(type)));
    if (aboutScales) {
      return null;
    }
    // To netCDF a list of one is a scalar, and it stores every number so.
    return netcdf && data.shape().equals(Shape.of(1))
        ? new AttributeData(Shape.SCALAR, data.values(), data.namedType())
        : data;
  }

  /** Gives a finished copy its labels, and the length of each of netCDF's unlimited dimensions. */
  void finish(Dataset original, Dataset copy, CopyLosses losses) {
    if (!active) {
      return;
    }
    Shape shape = original.shape();
    long[] dims = shape.dims();
    List<NetcdfCensus.Dimension> known =
        netcdf ? census().dimensionsOf(original.token()) : List.of();
    Dimensions dimensions = original.dimensions();
    for (int d = 0; d < dims.length; d++) {
      int axis = d;
      if (known.isEmpty()) {
        dimensions.name(d).ifPresent(name -> copy.dimensions().setLabel(axis, name));
        List<String> scales = dimensions.scales(d).stream().map(Dataset::name).toList();
        if (!scales.stream().allMatch(dimensions.name(d).orElse("")::equals)) {
          losses.note("the attachment of a scale that its dimension is not named after", original);
        }
        continue;
      }
      NetcdfCensus.Dimension dimension = known.get(d);
      copy.dimensions().setLabel(d, dimension.name().toString());
      if (dimension.unlimited() && shape.maxDim(d) == Shape.UNLIMITED) {
        dims[d] = Math.max(dims[d], length(dimension));
      }
    }
    if (!Arrays.equals(dims, shape.dims())) {
      copy.resize(dims);
    }
  }

  private long length(NetcdfCensus.Dimension dimension) {
    return lengths.computeIfAbsent(
        dimension.scale().token, token -> Netcdf.length(new Dataset(dimension.scale())));
  }

  private NetcdfCensus census() {
    if (census == null) {
      census = NetcdfCensus.of(source);
    }
    return census;
  }
}
