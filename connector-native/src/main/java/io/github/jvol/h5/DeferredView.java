package io.github.jvol.h5;

import io.github.jvol.model.AttributeData;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.ObjectInfo;
import io.github.jvol.model.Token;
import io.github.jvol.space.Region;
import io.github.jvol.spi.StoreView;
import io.github.jvol.type.Datatype;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A view that is opened by its first use. Most commits' views are never read, and once an epoch
 * exists, no failure to read it may pass for a failure to commit it.
 */
final class DeferredView implements StoreView {
  private final Epoch epoch;
  private final Supplier<StoreView> opener;
  private volatile @Nullable StoreView opened;

  DeferredView(Epoch epoch, Supplier<StoreView> opener) {
    this.epoch = epoch;
    this.opener = opener;
  }

  private StoreView view() {
    StoreView view = opened;
    return view != null ? view : open();
  }

  private synchronized StoreView open() {
    StoreView view = opened;
    if (view == null) {
      view = opener.get();
      opened = view;
    }
    return view;
  }

  @Override
  public Epoch epoch() {
    return epoch;
  }

  @Override
  public boolean isLive() {
    StoreView view = opened;
    return view != null && view.isLive();
  }

  @Override
  public Token root() {
    return view().root();
  }

  @Override
  public ObjectInfo object(Token object) {
    return view().object(object);
  }

  @Override
  public List<NamedLink> links(Token group) {
    return view().links(group);
  }

  @Override
  public Optional<Link> link(Token group, Name name) {
    return view().link(group, name);
  }

  @Override
  public List<Name> attributeNames(Token object) {
    return view().attributeNames(object);
  }

  @Override
  public Optional<AttributeData> attribute(Token object, Name name) {
    return view().attribute(object, name);
  }

  @Override
  public Datatype namedType(Token namedType) {
    return view().namedType(namedType);
  }

  @Override
  public DatasetInfo dataset(Token dataset) {
    return view().dataset(dataset);
  }

  @Override
  public void read(Token dataset, Region region, ElementSink sink) {
    view().read(dataset, region, sink);
  }

  @Override
  public OptionalLong storedBytes(Token dataset) {
    return view().storedBytes(dataset);
  }

  @Override
  public void forEachChunk(Token dataset, Consumer<long[]> visitor) {
    view().forEachChunk(dataset, visitor);
  }

  @Override
  public Optional<EncodedChunk> readChunk(Token dataset, long[] chunk) {
    return view().readChunk(dataset, chunk);
  }
}
