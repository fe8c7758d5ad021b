package io.github.jvol.h5.write;

import io.github.jvol.h5.dense.CatalogKind;
import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.fractalheap.FractalHeap;
import io.github.jvol.h5.message.DenseInfo;
import io.github.jvol.h5.message.GroupInfoMessage;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.LinkMessage;
import io.github.jvol.h5.message.MessageType;
import io.github.jvol.h5.object.StoredLinks;
import io.github.jvol.h5.objectheader.ObjectHeaderEditor;
import io.github.jvol.h5.superblock.Superblock;
import io.github.jvol.h5.symboltable.SymbolTable;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A group's links within a transaction. A symbol table, or a heap with filters, is read as it is
 * until the first change, which converts it.
 */
final class GroupEdit {
  private final Workspace work;
  private final DraftSpace space;
  private final ObjectHeaderEditor header;
  private @Nullable StoredLinks foreign;
  private @Nullable CatalogEdit catalog;

  GroupEdit(Workspace work, ObjectHeaderEditor header) {
    this.work = work;
    this.header = header;
    space = work.space();
    DenseInfo info = CatalogKind.LINKS.info(header);
    if (info == null || (info.isDense() && FractalHeap.filterBytes(space, info.heap()) > 0)) {
      foreign = new StoredLinks(work.file(), header);
    }
  }

  private CatalogEdit catalog() {
    if (catalog == null) {
      catalog = new CatalogEdit(space, header, CatalogKind.LINKS, item -> read(item).name());
    }
    return catalog;
  }

  private LinkMessage read(HeaderMessage item) {
    return LinkMessage.read(item.body());
  }

  boolean tracksOrder() {
    return foreign != null ? foreign.tracksOrder() : catalog().tracksOrder();
  }

  @Nullable Link find(Name name) {
    if (foreign != null) {
      LinkMessage message = foreign.find(name);
      return message == null ? null : message.link();
    }
    HeaderMessage item = catalog().find(name);
    return item == null ? null : read(item).link();
  }

  List<NamedLink> list() {
    return foreign != null ? foreign.list() : LinkMessage.named(catalog().list(this::read));
  }

  void forEach(Consumer<Link> visitor) {
    forEachMessage(message -> visitor.accept(message.link()));
  }

  void trackOrder(boolean on) {
    convert();
    catalog().trackOrder(on);
  }

  void add(Name name, Link link) {
    convert();
    catalog().add(name, LinkMessage.encode(space.sizes(), name, link, catalog().takeOrder()));
  }

  void forEachMessage(Consumer<LinkMessage> visitor) {
    if (foreign != null) {
      foreign.forEach(visitor);
    } else {
      catalog().forEach(item -> visitor.accept(read(item)));
    }
  }

  /** Declares the encoding of a link's name, if there is such a link. */
  void declare(Name name, boolean utf8) {
    convert();
    HeaderMessage item = catalog().find(name);
    if (item != null) {
      LinkMessage old = read(item);
      catalog()
          .replace(
              name,
              name,
              LinkMessage.encode(space.sizes(), name, old.link(), old.creationOrder(), utf8));
    }
  }

  Link remove(Name name) {
    convert();
    return read(catalog().remove(name)).link();
  }

  private void convert() {
    StoredLinks old = foreign;
    if (old != null) {
      foreign = null;
      header.removeAll(MessageType.SYMBOL_TABLE);
      header.removeAll(MessageType.FILTER_PIPELINE);
      GroupInfoMessage.emptyGroup(space.sizes()).forEach(header::put);
      catalog().trackOrder(old.tracksOrder());
      old.list().forEach(message -> add(message.name(), message.link()));
      if (old.table() != null && forgetCachedAddresses()) {
        free(old.table());
      }
    }
  }

  /**
   * The entry that leads to a symbol table may repeat its addresses. libhdf5 ignores that copy, but
   * other readers follow it, so it is cleared.
   *
   * @return whether that was the only such entry, so that the table can be freed
   */
  private boolean forgetCachedAddresses() {
    Superblock superblock = work.file().superblock();
    if (header.address() == superblock.root()) {
      if (superblock.rootCache() != Sizes.UNDEFINED) {
        space.write(superblock.rootCache(), new byte[SymbolTable.CACHE_BYTES]);
      }
      return header.count() == 1;
    }
    Workspace.Route route = work.routeTo(header.address());
    ObjectEdit parent = route == null ? null : work.find(route.group());
    StoredLinks links = parent == null ? null : parent.group().foreign;
    SymbolTable table = links == null ? null : links.table();
    if (route != null && table != null) {
      space.write(table.cacheOf(route.name()), new byte[SymbolTable.CACHE_BYTES]);
    }
    return route != null && header.count() == 1;
  }

  private void free(SymbolTable table) {
    Superblock.BTreeK k = work.file().extension().btreeK();
    table.forEachBlock(k.symbols(), k.groups(), work::freeAtEnd);
  }

  void flush() {
    if (catalog != null) {
      catalog.flush();
    }
  }

  void release() {
    if (catalog != null) {
      catalog.release();
    }
  }

  /** Frees the index of the links. */
  void free() {
    if (foreign == null) {
      catalog().free();
    } else if (foreign.table() != null) {
      free(foreign.table());
    }
  }
}
