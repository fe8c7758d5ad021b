package io.github.jvol.h5.write;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.dense.CatalogKind;
import io.github.jvol.h5.dense.DenseStorageEditor;
import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.h5.message.DenseInfo;
import io.github.jvol.h5.message.GroupInfoMessage;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.MessageType;
import io.github.jvol.h5.objectheader.ObjectHeaderEditor;
import io.github.jvol.model.Name;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The links or the attributes of one object: messages by name. They are in its header while they
 * are few and small, and from then on in dense storage, until none is left.
 */
final class CatalogEdit {
  private static final int MAX_COMPACT_BYTES = HeaderMessage.MAX_BODY;
  private static final int MAX_ATTRIBUTE_ORDER = 0xFFFF;

  private final DraftSpace space;
  private final ObjectHeaderEditor header;
  private final CatalogKind kind;
  private final Function<HeaderMessage, Name> names;
  private final Map<Name, HeaderMessage> compact = new LinkedHashMap<>();
  private @Nullable DenseStorageEditor dense;

  /** What the header was given by a flush that has not been released. */
  private @Nullable DenseInfo flushed;

  private long compactBytes;
  private boolean tracks;
  private boolean indexes;
  private long nextOrder;
  private boolean sharesOrders;
  private boolean dirty;

  CatalogEdit(
      DraftSpace space,
      ObjectHeaderEditor header,
      CatalogKind kind,
      Function<HeaderMessage, Name> names) {
    this.space = space;
    this.header = header;
    this.kind = kind;
    this.names = names;
    DenseInfo info = kind.info(header);
    if (info != null) {
      tracks = info.tracksOrder();
      indexes = info.indexesOrder();
      nextOrder = info.nextOrder();
      dense = info.isDense() ? new DenseStorageEditor(space, kind, info, names) : null;
    } else if (kind == CatalogKind.ATTRIBUTES) {
      tracks = header.tracksAttributeOrder();
      indexes = header.indexesAttributeOrder();
    }
    for (HeaderMessage message : dense == null ? header.messages() : List.<HeaderMessage>of()) {
      if (message.type() == kind.type) {
        compact.putIfAbsent(names.apply(message), message);
        compactBytes += message.size();
        nextOrder = tracks ? Math.max(nextOrder, kind.order(message) + 1) : 0;
      }
    }
    sharesOrders =
        tracks
            && compact.values().stream().map(HeaderMessage::creationOrder).distinct().count()
                < compact.size();
  }

  boolean tracksOrder() {
    return tracks;
  }

  /** Starts or stops remembering the order of an empty catalog. */
  void trackOrder(boolean on) {
    dropDense();
    tracks = on;
    indexes = on;
    nextOrder = 0;
    dirty = true;
    if (kind == CatalogKind.ATTRIBUTES) {
      header.trackAttributeOrder(on);
    }
  }

  @Nullable HeaderMessage find(Name name) {
    return dense == null ? compact.get(name) : dense.find(name);
  }

  /** Visits the messages in any order. */
  void forEach(Consumer<HeaderMessage> visitor) {
    if (dense == null) {
      compact.values().forEach(visitor);
    } else {
      dense.forEach(visitor);
    }
  }

  /** Lists a part of each message, in creation order if that is tracked. */
  <T> List<T> list(Function<HeaderMessage, T> part) {
    List<Map.Entry<Long, T>> all = new ArrayList<>();
    forEach(item -> all.add(Map.entry(tracks ? kind.order(item) : 0, part.apply(item))));
    all.sort(Map.Entry.comparingByKey());
    return all.stream().map(Map.Entry::getValue).toList();
  }

  /**
   * Prepares attributes for a change. Some writers give all the same order, which no index takes.
   */
  void separateOrders() {
    if (sharesOrders) {
      sharesOrders = false;
      renumber();
    }
  }

  /** Returns the creation order for a new message, or -1 if none is tracked. */
  long takeOrder() {
    if (kind == CatalogKind.ATTRIBUTES && nextOrder >= MAX_ATTRIBUTE_ORDER) {
      renumber();
    }
    dirty = true;
    return tracks ? nextOrder++ : -1;
  }

  /** An attribute's order has 16 bits, which a long life of adding and removing uses up. */
  private void renumber() {
    if (dense != null && dense.size() >= MAX_ATTRIBUTE_ORDER) {
      throw new UnsupportedException(
          "HDF5 remembers the creation order of at most 65535 attributes of an object");
    }
    nextOrder = 0;
    for (Name name : list(names)) {
      HeaderMessage old = Objects.requireNonNull(find(name));
      replace(name, name, old.with(old.flags(), (int) nextOrder++));
    }
  }

  /** Adds a message under a free name. */
  void add(Name name, HeaderMessage item) {
    dirty = true;
    if (dense == null && (compact.size() >= maxCompact() || !fits(item))) {
      dense = makeDense();
    }
    if (dense == null) {
      compact.put(name, item);
      compactBytes += item.size();
      header.add(item);
    } else {
      dense.add(name, item);
    }
  }

  private boolean fits(HeaderMessage item) {
    return compactBytes + item.size() <= MAX_COMPACT_BYTES;
  }

  private int maxCompact() {
    return kind == CatalogKind.ATTRIBUTES
        ? header.maxCompactAttributes()
        : GroupInfoMessage.maxCompact(header.find(MessageType.GROUP_INFO));
  }

  private DenseStorageEditor makeDense() {
    if (kind == CatalogKind.ATTRIBUTES) {
      header.upgrade();
    }
    DenseStorageEditor made =
        new DenseStorageEditor(space, kind, DenseInfo.compact(tracks, indexes, nextOrder), names);
    compact.forEach(made::add);
    compact.clear();
    compactBytes = 0;
    header.removeAll(kind.type);
    return made;
  }

  /** Removes a message that exists, and returns it. */
  HeaderMessage remove(Name name) {
    HeaderMessage item = Objects.requireNonNull(find(name), "the name is free");
    dirty = true;
    if (dense == null) {
      compact.remove(name);
      compactBytes -= item.size();
      header.remove(item);
    } else {
      dense.remove(name, item);
    }
    return item;
  }

  /** Puts a message in the place of one that exists, under the same or a free name. */
  void replace(Name from, Name to, HeaderMessage item) {
    HeaderMessage old = compact.get(from);
    if (old == null || compactBytes - old.size() + item.size() > MAX_COMPACT_BYTES) {
      remove(from);
      add(to, item);
    } else {
      compact.remove(from);
      compact.put(to, item);
      compactBytes += item.size() - old.size();
      if (item.size() == old.size()) {
        header.replace(old, item);
      } else {
        // At the end, its next change of size moves no other message.
        header.remove(old);
        header.add(item);
      }
      dirty = true;
    }
  }

  private void dropDense() {
    if (dense != null) {
      dense.free();
      dense = null;
    }
  }

  /** Writes the dense storage, and brings the info message up to date. */
  void flush() {
    if (!dirty) {
      return;
    }
    dirty = false;
    if (dense != null && dense.size() == 0) {
      dropDense();
    }
    boolean empty = dense == null && compact.isEmpty();
    nextOrder = empty ? 0 : nextOrder;
    if (kind == CatalogKind.ATTRIBUTES && (empty || header.isOld())) {
      header.removeAll(kind.infoType);
    } else {
      DenseInfo info =
          dense == null
              ? DenseInfo.compact(tracks, indexes, nextOrder)
              : dense.flush(tracks, nextOrder);
      header.put(info.encode(space.sizes(), kind.infoType));
      flushed = info;
    }
  }

  /** Finishes the dense storage after the header has been written, which may then change again. */
  void release() {
    if (dense != null && flushed != null) {
      DenseInfo info = dense.release(tracks, nextOrder);
      if (!info.equals(flushed)) {
        header.put(info.encode(space.sizes(), kind.infoType));
      }
    }
    flushed = null;
  }

  /** Frees the dense storage. */
  void free() {
    dropDense();
  }
}
