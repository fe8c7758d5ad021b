package io.github.jvol;

import io.github.jvol.internal.Internals;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.ElementSource;
import io.github.jvol.space.Region;
import io.github.jvol.spi.PartWriter;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.type.Datatype;
import java.util.Optional;
import java.util.function.Function;

/** Opens up the classes of this package, as far as {@link Internals} says. */
final class InternalAccess extends Internals<Location, Node, Dataset, DatasetSpec, Memory> {
  @Override
  public DatasetInfo writableInfo(Dataset dataset) {
    return dataset.handle.writing(dataset::writableInfo);
  }

  @Override
  public <T> T change(Node node, Function<StoreTransaction, T> action) {
    Handle handle = Handle.of(node);
    return handle.writing(() -> handle.scope.change(handle.label(), action));
  }

  @Override
  public void read(Dataset dataset, Region region, ElementSink sink) {
    dataset.transfer(region, sink);
  }

  @Override
  public ElementSource source(Memory values, Datatype type, long count) {
    return values.source(type, count);
  }

  @Override
  public ElementSink sink(Memory values, Datatype type, long count) {
    return values.sink(type, count);
  }

  @Override
  public String describe(DatasetSpec spec, Location file) {
    return spec.describe(file.plugins().filters());
  }

  @Override
  public Optional<PartWriter> join(Location location, boolean existing, byte[] handle) {
    ResolvedLocation target = ResolvedLocation.of(location, existing);
    return target.call(() -> target.connector().join(target.request(), handle));
  }
}
