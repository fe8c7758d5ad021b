package io.github.jvol.h5.object;

import io.github.jvol.h5.dense.CatalogKind;
import io.github.jvol.h5.dense.DenseStorage;
import io.github.jvol.h5.element.ElementDecoder;
import io.github.jvol.h5.message.AttributeMessage;
import io.github.jvol.h5.message.DataspaceMessage;
import io.github.jvol.h5.message.DenseInfo;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.MessageType;
import io.github.jvol.h5.message.SharedMessage;
import io.github.jvol.h5.message.StoredType;
import io.github.jvol.h5.objectheader.ObjectHeader;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.Name;
import io.github.jvol.space.Shape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The attributes of one object, in its header or in a fractal heap. It is thread-safe. */
public final class StoredAttributes {
  private static final int FEW_MESSAGES = 12;

  /** An attribute's message, and its place in the creation order if that is tracked. */
  private record Entry(AttributeMessage message, long creationOrder) {}

  private final Hdf5File file;
  private final ObjectHeader header;
  private final @Nullable DenseStorage dense;

  /** Thousands can be in one header, where searching for each in turn would take quadratic time. */
  private volatile @Nullable Map<Name, Entry> compact;

  /** Opens the attributes of the object with this header. */
  public StoredAttributes(Hdf5File file, ObjectHeader header) {
    this.file = file;
    this.header = header;
    DenseInfo info = CatalogKind.ATTRIBUTES.info(header);
    dense =
        info != null && info.isDense()
            ? new DenseStorage(file.space(), CatalogKind.ATTRIBUTES, info)
            : null;
  }

  /** Returns the names: in creation order if that is tracked, and otherwise in any order. */
  public List<Name> names() {
    record Ordered(Name name, long order) {}
    List<Ordered> names = new ArrayList<>();
    forEach(entry -> names.add(new Ordered(entry.message().name(), entry.creationOrder())));
    if (header.tracksAttributeOrder()) {
      names.sort(Comparator.comparingLong(Ordered::order));
    }
    List<Name> result = new ArrayList<>(names.size());
    names.forEach(named -> result.add(named.name()));
    return result;
  }

  /** Visits every attribute, in any order. */
  public void forEachMessage(Consumer<AttributeMessage> visitor) {
    forEach(entry -> visitor.accept(entry.message()));
  }

  private void forEach(Consumer<Entry> visitor) {
    if (dense == null) {
      compact().values().forEach(visitor);
    } else {
      dense.forEach(message -> visitor.accept(entry(message)));
    }
  }

  /** Finds an attribute, or returns null. */
  public @Nullable AttributeMessage find(Name name) {
    if (dense != null) {
      return dense.find(name, message -> ifNamed(message, name));
    }
    if (header.messages().size() > FEW_MESSAGES) {
      Entry entry = compact().get(name);
      return entry == null ? null : entry.message();
    }
    for (HeaderMessage message : header.messages()) {
      AttributeMessage found =
          message.type() == MessageType.ATTRIBUTE ? ifNamed(message, name) : null;
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private @Nullable AttributeMessage ifNamed(HeaderMessage message, Name name) {
    AttributeMessage attribute = AttributeMessage.read(file.body(message));
    return attribute.name().equals(name) ? attribute : null;
  }

  private Map<Name, Entry> compact() {
    Map<Name, Entry> entries = compact;
    if (entries == null) {
      entries = new LinkedHashMap<>(4);
      for (HeaderMessage message : header.messages()) {
        if (message.type() == MessageType.ATTRIBUTE) {
          Entry entry = entry(message);
          entries.putIfAbsent(entry.message().name(), entry);
        }
      }
      compact = entries;
    }
    return entries;
  }

  private Entry entry(HeaderMessage message) {
    return new Entry(AttributeMessage.read(file.body(message)), message.creationOrder());
  }

  /** Reads an attribute's type, shape and elements. */
  public static AttributeData read(Hdf5File file, AttributeMessage message) {
    StoredType type = file.type(message.datatype());
    Shape shape = DataspaceMessage.read(file.body(message.dataspace()));
    long count = shape.isCountable() ? shape.count() : Long.MAX_VALUE;
    return new AttributeData(
        shape.canGrow() ? Shape.of(shape.dims()) : shape,
        new ElementDecoder(file.space()).decode(type, message.data().at(0), count),
        SharedMessage.namedType(message.datatype()));
  }
}
