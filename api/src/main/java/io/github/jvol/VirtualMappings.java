package io.github.jvol;

import io.github.jvol.error.InvalidException;
import io.github.jvol.model.Name;
import io.github.jvol.model.VirtualMapping;
import io.github.jvol.model.VirtualMapping.Side;
import io.github.jvol.space.Hyperslab;
import io.github.jvol.space.Points;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/** Checks the mappings of a new virtual dataset as the HDF5 library does, without the sources. */
final class VirtualMappings {
  private VirtualMappings() {}

  /** Returns the mappings with their selections in the forms that a connector takes. */
  static List<VirtualMapping> checked(List<VirtualMapping> mappings, Shape shape) {
    List<VirtualMapping> checked = new ArrayList<>();
    for (VirtualMapping mapping : mappings) {
      try {
        checked.add(checked(mapping, shape));
      } catch (InvalidException e) {
        throw new InvalidException("mapping " + checked.size() + ": " + e.reason(), e);
      }
    }
    return List.copyOf(checked);
  }

  private static VirtualMapping checked(VirtualMapping mapping, Shape shape) {
    boolean inFile = isNumbered(Names.checked(mapping.file(), "a source's file"));
    boolean inPath = isNumbered(Names.checked(mapping.dataset(), "a source's path"));
    if (mapping.source().isUnlimited() && !mapping.target().isUnlimited()) {
      throw new InvalidException("an unlimited source needs an unlimited target");
    }
    if ((inFile || inPath) != mapping.isNumbered()) {
      throw new InvalidException(
          "a name has %s exactly if the target is unlimited and the source is not".formatted("%b"));
    }
    Side source = source(mapping.source());
    Side target = target(mapping.target(), shape);
    if (!(source.selection() instanceof Selection.All)) {
      long given = count(source, around(source.selection()), source.isUnlimited());
      long taken = count(target, roomFor(target, shape), source.isUnlimited());
      if (given != taken) {
        throw new InvalidException(
            "the source %s gives %d elements where the target %s takes %d"
                .formatted(source, given, target, taken));
      }
    }
    return new VirtualMapping(mapping.file(), mapping.dataset(), source, target);
  }

  private static boolean isNumbered(Name name) {
    String unescaped = name.toString().replace("%%", "-");
    if (unescaped.replace("%b", "-").contains("%")) {
      throw new InvalidException("in '" + name + "' a percent sign must be written %%");
    }
    return unescaped.contains("%b");
  }

  /** Counts the elements; of an unlimited side those of one block, or of one coordinate. */
  private static long count(Side side, Shape room, boolean perCoordinate) {
    long count = side.selection().within(room).count();
    return perCoordinate
        ? count / ((Hyperslab) side.selection()).block(side.unlimitedAxis())
        : count;
  }

  private static Side source(Side side) {
    Selection selection = side.selection();
    return selection instanceof Selection.All || selection instanceof Hyperslab
        ? side
        : Side.of(selection.within(around(selection)).toSelection());
  }

  /** Returns a shape around a source's selection, with a margin so that it is never "all". */
  private static Shape around(Selection selection) {
    long[] dims = {};
    for (Deque<Selection> left = new ArrayDeque<>(List.of(selection)); !left.isEmpty(); ) {
      Selection part = left.pop();
      if (part instanceof Selection.Union union) {
        left.addAll(union.parts());
      } else if (part instanceof Selection.Intersection both) {
        left.addAll(List.of(both.left(), both.right()));
      } else if (part instanceof Selection.Difference difference) {
        left.addAll(List.of(difference.left(), difference.right()));
      } else if (part instanceof Hyperslab slab) {
        dims = dims.length == slab.rank() ? dims : new long[slab.rank()];
        for (int d = 0; d < dims.length; d++) {
          dims[d] = Math.max(dims[d], end(slab, d) + 1);
        }
      } else if (!(part instanceof Selection.None)) {
        throw new InvalidException(
            "a source's shape is not known, so select all of it, or boxes and hyperslabs, not "
                + part);
      }
    }
    return Shape.of(dims);
  }

  private static long end(Hyperslab slab, int axis) {
    try {
      long last = Math.multiplyExact(Math.max(0, slab.count(axis) - 1), slab.stride(axis));
      return Math.addExact(Math.addExact(slab.start(axis), last), slab.block(axis));
    } catch (ArithmeticException e) {
      throw new InvalidException(slab + " reaches past 2^63", e);
    }
  }

  private static Side target(Side side, Shape shape) {
    Selection selection = side.selection();
    if (selection instanceof Points) {
      throw new InvalidException("single points cannot be mapped");
    }
    Selection resolved = selection.within(roomFor(side, shape)).toSelection();
    if (side.isUnlimited() && resolved instanceof Selection.None) {
      throw new InvalidException("the unlimited target " + side + " is empty");
    } else if (selection instanceof Hyperslab && !(resolved instanceof Selection.None)) {
      return side;
    }
    // "All" would follow the extent, where it was meant for the present one.
    return Side.of(
        resolved instanceof Selection.All && shape.rank() > 0
            ? Selection.box(new long[shape.rank()], shape.dims())
            : resolved);
  }

  /** Returns the dataset's shape, with room for the first block of an unlimited target. */
  private static Shape roomFor(Side target, Shape shape) {
    int axis = target.unlimitedAxis();
    if (axis < 0) {
      return shape;
    } else if (axis >= shape.rank() || shape.maxDim(axis) != Shape.UNLIMITED) {
      throw new InvalidException(
          "the target is unlimited along axis " + axis + ", and the shape " + shape + " is not");
    }
    long end = end((Hyperslab) target.selection(), axis);
    return shape.resized(
        IntStream.range(0, shape.rank()).mapToLong(d -> d == axis ? end : shape.dim(d)).toArray());
  }
}
