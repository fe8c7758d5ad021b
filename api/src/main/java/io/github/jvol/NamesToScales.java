package io.github.jvol;

import io.github.jvol.PathResolver.Place;
import io.github.jvol.ScaleAttributes.Use;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.Token;
import io.github.jvol.model.Tracking;
import io.github.jvol.space.Shape;
import io.github.jvol.type.ComplexType;
import io.github.jvol.type.StringType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A copy's way from a format that knows dimensions by name to dimension scales, as netCDF has them.
 * A dataset that has the name of its only dimension becomes that one's scale, and every other
 * dimension gets a scale without values. Other copies pass through unchanged.
 */
final class NamesToScales {
  private final Scope target;
  private final boolean active;

  /** Whether the copy is all that its file has, which then becomes netCDF's. */
  private boolean whole;

  /** For each dataset of the source that has any label, all of them. */
  private final Map<Token, List<String>> labels = new LinkedHashMap<>();

  /** Where each copy is, by its own token. */
  private final Map<Token, Place> places = new HashMap<>();

  private final Set<Token> variables = new HashSet<>();

  NamesToScales(Scope source, Scope target) {
    this.target = target;
    active =
        source.limits().hasDimensionNames()
            && !target.limits().hasDimensionNames()
            && target.takesAnyAttribute();
  }

  void survey(Dataset dataset, CopyLosses losses) {
    if (!active) {
      return;
    }
    List<String> own =
        IntStream.range(0, dataset.shape().rank())
            .mapToObj(axis -> dataset.dimensions().label(axis).orElse(""))
            .toList();
    if (own.stream().allMatch(String::isEmpty)) {
      return;
    }
    dataset.attributes().storedNames(Order.NAME).stream()
        .filter(NetcdfMarks::isHidden)
        .findFirst()
        .ifPresentOrElse(
            name ->
                losses.note(
                    "netCDF's view of the dimensions, since it reserves the attribute " + name,
                    dataset),
            () -> labels.put(dataset.token(), own));
  }

  void intoWholeFile(boolean all) {
    whole = all;
  }

  /**
   * Returns how a dataset is to be made. NetCDF takes the fill value of a string of fixed length
   * for a pointer, and crashes, so the copy has none if its values allow.
   */
  DatasetInfo dataset(Node original, DatasetInfo info, DatasetCopy data, CopyLosses losses) {
    if (labels.isEmpty()) {
      return info;
    }
    if (whole && info.type().contains(ComplexType.class::isInstance)) {
      losses.note("netCDF's view of complex numbers (HDF5 2.0 reads their values)", original);
    }
    return info.type() instanceof StringType.Fixed && dropsFill(original, info, data, losses)
        ? new DatasetInfo(
            info.type(),
            info.shape(),
            info.layout(),
            info.chunk(),
            info.filters(),
            null,
            info.namedType())
        : info;
  }

  private boolean dropsFill(Node original, DatasetInfo info, DatasetCopy data, CopyLosses losses) {
    if (info.fillOrZero().equals(Elements.allocate(info.type(), 1))) {
      return true;
    }
    if (!whole && !NetcdfMarks.isNetcdf(target)) {
      return false;
    }
    boolean drops = data.storeEveryElement();
    losses.note(
        drops
            ? "the fill value of bytes of fixed length, which is stored in the unwritten elements"
            : "netCDF's view of sparse bytes of fixed length (it crashes on their fill value)",
        original);
    return drops;
  }

  /** Returns an attribute's shape. NetCDF refuses a file in which one has several dimensions. */
  Shape attributeShape(Node owner, Shape shape, CopyLosses losses) {
    if (labels.isEmpty() || !whole || shape.rank() < 2) {
      return shape;
    }
    losses.note("the shape of an attribute, which netCDF needs flat", owner);
    return Shape.of(shape.count());
  }

  /** Returns a copy's tracking. NetCDF cannot write to a file that has none. */
  Tracking tracking(Node original, Tracking otherwise) {
    return labels.isEmpty() ? otherwise : new Tracking(original instanceof Group, true);
  }

  /** Tells whether an attribute is one that scales will stand for. */
  boolean absorbs(Node owner, Name name) {
    return labels.containsKey(owner.token()) && name.equals(ScaleAttributes.DIMENSION_LABELS);
  }

  void made(Handle copy, Place place) {
    if (active) {
      places.put(copy.token, place);
    }
  }

  /** Runs once everything has been copied. */
  void finish(Map<Token, Handle> copies) {
    if (labels.isEmpty()) {
      return;
    }
    if (whole) {
      NetcdfMarks.mark(target.root().handle);
    }
    Map<Handle, List<String>> named = new LinkedHashMap<>();
    labels.forEach((original, own) -> named.put(Objects.requireNonNull(copies.get(original)), own));
    NetcdfUpkeep netcdf = NetcdfUpkeep.of(target);
    if (netcdf == null) {
      attach(named);
    } else {
      netcdf.numbering(() -> attach(named));
    }
  }

  private void attach(Map<Handle, List<String>> named) {
    named.forEach(
        (copy, own) -> {
          if (own.equals(List.of(placeOf(copy).name().toString()))) {
            ScaleAttributes.makeScale(copy, own.get(0));
          } else {
            variables.add(copy.token);
          }
        });
    Attachments lists = new Attachments(target);
    named.forEach(
        (copy, own) -> {
          for (int axis = 0; variables.contains(copy.token) && axis < own.size(); axis++) {
            lists.attach(new Use(copy.token, axis), scale(new Dataset(copy), axis, own.get(axis)));
          }
        });
    lists.store();
  }

  private Place placeOf(Handle copy) {
    return Objects.requireNonNull(places.get(copy.token));
  }

  /** NetCDF cannot read a variable with only some of its dimensions, so each gets a scale. */
  private Token scale(Dataset variable, int axis, String label) {
    long length = variable.shape().dim(axis);
    String stem =
        label.isEmpty() || label.equals(".") ? "phony_dim_" + length : label.replace('/', '_');
    Handle group = placeOf(variable.handle).group();
    for (int suffix = 0; ; suffix++) {
      Name name = Name.of(suffix == 0 ? stem : stem + "_" + suffix);
      Handle scale = nearest(group, name);
      if (scale == null || new Dataset(scale).shape().dim(0) != length) {
        boolean unlimited = variable.shape().maxDim(axis) == Shape.UNLIMITED;
        scale = vacate(group, name) ? NetcdfMarks.createBare(group, name, length, unlimited) : null;
      }
      if (scale != null) {
        if (!label.isEmpty() && !name.toString().equals(label)) {
          variable.dimensions().setLabel(axis, label);
        }
        return scale.token;
      }
    }
  }

  private @Nullable Handle nearest(Handle group, Name name) {
    for (Handle home = group; home != null; ) {
      Token found = member(home, name);
      if (found != null && ScaleAttributes.isDataset(target, found)) {
        Handle dataset = new Handle(target, found, null);
        if (ScaleAttributes.isScale(dataset) && new Dataset(dataset).shape().rank() == 1) {
          return dataset;
        }
      }
      Place above = places.get(home.token);
      home = above == null ? null : above.group();
    }
    return null;
  }

  private static @Nullable Token member(Handle group, Name name) {
    return link(group, name) instanceof Link.Hard hard ? hard.target() : null;
  }

  private static @Nullable Link link(Handle group, Name name) {
    return group.read(view -> view.link(group.token, name)).orElse(null);
  }

  /** Frees a name for a dimension. A variable that has it moves aside, as netCDF's own do. */
  private boolean vacate(Handle group, Name name) {
    Name aside = Name.of(NetcdfMarks.NOT_COORDINATES + name);
    if (variables.contains(member(group, name)) && link(group, aside) == null) {
      group.apply(transaction -> transaction.moveLink(group.token, name, group.token, aside));
    }
    return link(group, name) == null;
  }
}
