package io.github.jvol;

import io.github.jvol.error.InvalidException;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.ElementSource;
import io.github.jvol.model.Layout;
import io.github.jvol.model.Token;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Capability;
import java.util.ArrayList;
import java.util.List;

/** Records for the end of an unlimited dimension. All are checked before any is stored. */
final class NetcdfAppend {
  private record Write(Dataset variable, Region region, ElementSource source) {}

  private final Dataset scale;
  private final long start;
  private final List<Write> writes = new ArrayList<>();
  private long records;

  NetcdfAppend(Dataset scale) {
    scale.handle.scope.require(Capability.RESIZE);
    this.scale = scale;
    start = Netcdf.length(scale);
  }

  void add(Dataset variable, Memory values) {
    variable.handle.edit(() -> writes.add(check(variable, values)));
  }

  private Write check(Dataset variable, Memory values) {
    DatasetInfo info = variable.writableInfo();
    long[] dims = info.shape().dims();
    int axis = -1;
    for (int d = dims.length - 1; d >= 0; d--) {
      Token own = variable.dimensions().scaleToken(d).orElse(null);
      if (scale.token().equals(own)) {
        axis = d;
      } else if (own != null && info.shape().maxDim(d) == Shape.UNLIMITED) {
        // netCDF lets a variable lag behind its other unlimited dimensions.
        Dataset other = new Dataset(new Handle(scale.handle.scope, own, null));
        dims[d] = Math.max(dims[d], Netcdf.length(other));
      }
    }
    if (axis < 0 || info.layout() != Layout.CHUNKED) {
      throw new InvalidException("the variable does not grow along '" + scale.name() + "'");
    }
    long[] added = dims.clone();
    added[axis] = 1;
    long each = Shape.of(added).count();
    long count = values.elementCount(info.type());
    added[axis] = each == 0 ? 0 : count / each;
    if (added[axis] * each != count) {
      throw new InvalidException(count + " elements are not whole records of " + each);
    }
    if (!writes.isEmpty() && added[axis] != records) {
      throw new InvalidException(
          "it is given "
              + added[axis]
              + " records, but "
              + writes.get(0).variable().path()
              + " "
              + records);
    }
    records = added[axis];
    long[] first = new long[dims.length];
    first[axis] = start;
    dims[axis] = Math.max(dims[axis], start + records);
    Region region = Selection.box(first, added).within(info.shape().resized(dims));
    return new Write(
        variable, region, values.pairedWith(info.type(), region).source(info.type(), count));
  }

  /** Stores the records, and returns the dimension's new length. */
  long run() {
    scale.handle.apply(
        transaction -> {
          for (Write write : writes) {
            write.variable().resize(write.region().shape().dims());
            write.variable().store(write.region(), write.source());
          }
          follow(scale, 0);
          scale.dimensions().attachments().forEach(use -> follow(use.dataset(), use.axis()));
        });
    return start + records;
  }

  /**
   * Grows a variable that was given nothing. One without a fill value stays short: it would read as
   * zeros, whereas netCDF takes what lies beyond its extent as missing.
   */
  private void follow(Dataset dataset, int axis) {
    DatasetInfo info = dataset.info();
    long[] dims = info.shape().dims();
    if (axis < dims.length
        && dims[axis] < start + records
        && info.layout() == Layout.CHUNKED
        && info.shape().maxDim(axis) == Shape.UNLIMITED
        && (info.fill() != null || NetcdfMarks.isBare(dataset.handle))) {
      dims[axis] = start + records;
      dataset.resize(dims);
    }
  }
}
