package io.github.jvol.h5.object;

import io.github.jvol.h5.dense.CatalogKind;
import io.github.jvol.h5.dense.DenseStorage;
import io.github.jvol.h5.message.DenseInfo;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.LinkMessage;
import io.github.jvol.h5.message.MessageType;
import io.github.jvol.h5.objectheader.ObjectHeader;
import io.github.jvol.h5.symboltable.SymbolTable;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The links of one group: in a symbol table, in dense storage or in its header. It is thread-safe.
 */
public final class StoredLinks {
  private final boolean tracksOrder;
  private final @Nullable SymbolTable table;
  private final @Nullable DenseStorage dense;
  private final Map<Name, LinkMessage> compact = new LinkedHashMap<>();

  /** Opens the links of the group with this header. */
  public StoredLinks(Hdf5File file, ObjectHeader header) {
    DenseInfo info = CatalogKind.LINKS.info(header);
    tracksOrder = info != null && info.tracksOrder();
    table =
        info == null
            ? new SymbolTable(file.space(), header.require(MessageType.SYMBOL_TABLE))
            : null;
    dense =
        info != null && info.isDense()
            ? new DenseStorage(file.space(), CatalogKind.LINKS, info)
            : null;
    for (HeaderMessage message : header.messages()) {
      if (message.type() == MessageType.LINK && table == null && dense == null) {
        LinkMessage link = LinkMessage.read(message.body());
        compact.putIfAbsent(link.name(), link);
      }
    }
  }

  /** Returns the symbol table of an old-style group, or null. */
  public @Nullable SymbolTable table() {
    return table;
  }

  /** Tells whether the links have a creation order. */
  public boolean tracksOrder() {
    return tracksOrder;
  }

  /** Visits every link, in any order. */
  public void forEach(Consumer<LinkMessage> visitor) {
    if (table != null) {
      table.forEach(visitor);
    } else if (dense != null) {
      dense.forEach(message -> visitor.accept(LinkMessage.read(message.body())));
    } else {
      compact.values().forEach(visitor);
    }
  }

  /** Finds a link, or returns null. */
  public @Nullable LinkMessage find(Name name) {
    if (dense == null) {
      return table == null ? compact.get(name) : table.find(name);
    }
    return dense.find(
        name,
        message -> {
          LinkMessage link = LinkMessage.read(message.body());
          return link.name().equals(name) ? link : null;
        });
  }

  /** Returns every link: in creation order if that is tracked, and otherwise in any order. */
  public List<NamedLink> list() {
    List<LinkMessage> links = new ArrayList<>();
    forEach(links::add);
    if (tracksOrder) {
      links.sort(Comparator.comparingLong(LinkMessage::creationOrder));
    }
    return LinkMessage.named(links);
  }
}
