package io.github.jvol.h5.write;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Draft;
import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.h5.message.AttributeMessage;
import io.github.jvol.h5.message.DataspaceMessage;
import io.github.jvol.h5.message.GroupInfoMessage;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.LayoutMessage;
import io.github.jvol.h5.message.MessageType;
import io.github.jvol.h5.object.StoredAttributes;
import io.github.jvol.h5.object.StoredDataset;
import io.github.jvol.h5.objectheader.ObjectHeaderEditor;
import io.github.jvol.h5.view.DatasetReader;
import io.github.jvol.h5.view.ReadContext;
import io.github.jvol.h5.view.ReaderBackedView;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Detail;
import io.github.jvol.model.ElementSource;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.ObjectInfo;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Token;
import io.github.jvol.model.Tracking;
import io.github.jvol.model.VirtualMapping;
import io.github.jvol.space.Region;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.SharedWrites;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.type.Datatype;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A transaction on any HDF5 file, as changes to its {@link Draft}. A subclass commits the draft,
 * after {@link #finish}. A token is the address of an object's header.
 */
public abstract class FileEditor extends ReaderBackedView implements StoreTransaction {
  private static final int ROOM_FOR_LINKS = 200;
  private static final int ROOM_FOR_COUNT = 48;
  private static final int MAX_READERS = 256;

  private final Epoch base;
  private final ReadContext context;
  private final Workspace work;
  private final DraftSpace space;

  /** Readers of the layouts that we do not write. A change drops those of virtual datasets. */
  private final Map<Token, DatasetReader> readers = new HashMap<>();

  private boolean readsVirtual;
  private boolean finished;

  /**
   * Starts a transaction.
   *
   * @param base the epoch that the draft starts as
   * @param previous the editor whose commit made that epoch, if it is at hand; it is used up
   * @throws UnsupportedException before any write, if the file cannot be changed safely
   */
  protected FileEditor(
      Draft draft, Epoch base, ReadContext context, @Nullable FileEditor previous) {
    this.base = base;
    this.context = context;
    work = previous == null ? new Workspace(draft, context) : previous.work;
    space = work.space();
    work.begin(draft, base.number());
  }

  /** Writes everything that is pending into the draft. Nothing else is called afterwards. */
  protected final void finish() {
    work.finish();
    finished = true;
  }

  @Override
  public void close() {
    if (!finished) {
      work.edits.discard();
    }
  }

  /** Lends space to other ranks, which reach the storage by a handle. */
  protected final SharedWrites loans(byte[] handle) {
    return new SpaceLender(space, handle, dataset -> change(dataset).dataset());
  }

  private ObjectEdit node(Token object) {
    work.trim();
    return work.node(object);
  }

  private ObjectEdit change(Token object) {
    if (readsVirtual) {
      readers.clear();
      readsVirtual = false;
    }
    work.relieve();
    work.trim();
    return work.change(object);
  }

  private ObjectEdit changeAttributes(Token object) {
    ObjectEdit node = change(object);
    node.attributes().separateOrders();
    return node;
  }

  @Override
  protected final DatasetReader reader(Token token) {
    DatasetEdit dataset = node(token).dataset();
    StoredDataset stored = dataset.foreign();
    if (stored == null) {
      return dataset;
    }
    DatasetReader reader = readers.get(token);
    if (reader == null) {
      reader = DatasetReader.open(work.file(), stored, this, context);
      if (readers.size() == MAX_READERS) {
        readers.clear();
      }
      readers.put(token, reader);
      readsVirtual |= stored.layout() instanceof LayoutMessage.Virtual;
    }
    return reader;
  }

  @Override
  public Epoch epoch() {
    return base;
  }

  @Override
  public Token root() {
    return new Token(work.root());
  }

  @Override
  public ObjectInfo object(Token object) {
    ObjectEdit node = node(object);
    boolean links = node.kind() == ObjectKind.GROUP && node.group().tracksOrder();
    return new ObjectInfo(node.kind(), new Tracking(links, node.header().tracksAttributeOrder()));
  }

  @Override
  public List<NamedLink> links(Token group) {
    List<NamedLink> links = node(group).group().list();
    links.forEach(named -> work.noteRoute(group, named.name(), named.link()));
    return links;
  }

  @Override
  public Optional<Link> link(Token group, Name name) {
    Link link = node(group).group().find(name);
    if (link != null) {
      work.noteRoute(group, name, link);
    }
    return Optional.ofNullable(link);
  }

  @Override
  public List<Name> attributeNames(Token object) {
    return node(object)
        .attributes()
        .list(item -> AttributeMessage.read(work.file().body(item)).name());
  }

  @Override
  public Optional<AttributeData> attribute(Token object, Name name) {
    return Optional.ofNullable(node(object).attributes().find(name)).map(this::read);
  }

  private AttributeData read(HeaderMessage attribute) {
    work.values.flush();
    return StoredAttributes.read(work.file(), AttributeMessage.read(work.file().body(attribute)));
  }

  @Override
  public Datatype namedType(Token namedType) {
    return work.file().type(node(namedType).header().require(MessageType.DATATYPE)).type();
  }

  @Override
  public Token createGroup(Token parent, Name name) {
    ObjectEdit group = change(parent);
    ObjectHeaderEditor header =
        ObjectHeaderEditor.create(
            space, GroupInfoMessage.emptyGroup(space.sizes()), ROOM_FOR_LINKS);
    return attach(group, name, new ObjectEdit(work, header, ObjectKind.GROUP));
  }

  @Override
  public Token createDataset(Token parent, Name name, DatasetInfo info) {
    ObjectEdit group = change(parent);
    return attach(group, name, new ObjectEdit(work, DatasetEdit.create(work, info)));
  }

  @Override
  public Token createVirtual(
      Token parent, Name name, DatasetInfo info, List<VirtualMapping> mappings) {
    ObjectEdit group = change(parent);
    ObjectHeaderEditor header = DatasetEdit.createVirtual(work, info, mappings);
    return attach(group, name, new ObjectEdit(work, header, ObjectKind.DATASET));
  }

  @Override
  public byte[] userBlock() {
    return space.userBlock();
  }

  @Override
  public List<Detail> details(Token object) {
    return new DetailsEdit(work, node(object)).list();
  }

  @Override
  public void putDetail(Token object, Detail detail) {
    new DetailsEdit(work, change(object)).put(detail);
  }

  @Override
  public Token createNamedType(Token parent, Name name, Datatype type) {
    ObjectEdit group = change(parent);
    HeaderMessage message =
        work.types.own(type).message().with(HeaderMessage.CONSTANT | HeaderMessage.NEVER_SHARE, 0);
    ObjectHeaderEditor header = ObjectHeaderEditor.create(space, List.of(message), ROOM_FOR_COUNT);
    // The parsers follow a user's pointer to this header in the draft.
    header.flush();
    return attach(group, name, new ObjectEdit(work, header, ObjectKind.NAMED_TYPE));
  }

  private Token attach(ObjectEdit parent, Name name, ObjectEdit made) {
    Token token = new Token(made.address());
    work.addNew(made);
    parent.group().add(name, new Link.Hard(token));
    return token;
  }

  @Override
  public void track(Token object, Tracking tracking) {
    ObjectEdit node = change(object);
    if (node.kind() == ObjectKind.GROUP && node.group().tracksOrder() != tracking.links()) {
      node.group().trackOrder(tracking.links());
    }
    if (node.header().tracksAttributeOrder() != tracking.attributes()) {
      node.attributes().trackOrder(tracking.attributes());
    }
  }

  @Override
  public void addLink(Token group, Name name, Link link) {
    change(group).group().add(name, link);
    if (link instanceof Link.Hard hard) {
      work.counts.hold(hard.target().value());
    }
  }

  @Override
  public void removeLink(Token group, Name name) {
    ObjectEdit node = change(group);
    node.unlinks = true;
    work.counts.letGo(node.group().remove(name));
  }

  @Override
  public void moveLink(Token fromGroup, Name fromName, Token toGroup, Name toName) {
    if (fromGroup.equals(toGroup)) {
      GroupEdit group = change(toGroup).group();
      group.add(toName, group.remove(fromName));
    } else {
      StoreTransaction.super.moveLink(fromGroup, fromName, toGroup, toName);
    }
  }

  @Override
  public void putAttribute(Token object, Name name, AttributeData data) {
    ObjectEdit node = changeAttributes(object);
    HeaderMessage old = node.attributes().find(name);
    if (old == null) {
      int order = (int) node.attributes().takeOrder() & 0xFFFF;
      node.attributes().add(name, attribute(node, name, data, order));
    } else {
      node.attributes().replace(name, name, attribute(node, name, data, old.creationOrder()));
      work.counts.release(old, object.value());
    }
  }

  private HeaderMessage attribute(ObjectEdit owner, Name name, AttributeData data, int order) {
    DatatypeCache.Use type = work.types.use(data.values().type(), data.namedType());
    HeaderMessage shape = DataspaceMessage.encode(space.sizes(), data.shape(), false);
    Cursor values = space.cursor(work.values.encode(type.stored(), data.values()), "attribute");
    HeaderMessage message =
        new AttributeMessage(name, type.message(), shape, values).encode(space.sizes());
    work.grow(owner, 200L + message.size());
    return message.with(0, order);
  }

  @Override
  public void renameAttribute(Token object, Name from, Name to) {
    ObjectEdit node = changeAttributes(object);
    HeaderMessage old =
        Objects.requireNonNull(node.attributes().find(from), "there is no such attribute");
    if (old.isShared()) {
      node.attributes().replace(from, to, attribute(node, to, read(old), old.creationOrder()));
      work.counts.release(old, object.value());
      return;
    }
    AttributeMessage parts = AttributeMessage.read(work.file().body(old));
    AttributeMessage renamed =
        new AttributeMessage(to, parts.datatype(), parts.dataspace(), parts.data());
    node.attributes()
        .replace(from, to, renamed.encode(space.sizes()).with(old.flags(), old.creationOrder()));
  }

  @Override
  public void removeAttribute(Token object, Name name) {
    work.counts.release(changeAttributes(object).attributes().remove(name), object.value());
  }

  @Override
  public void write(Token dataset, Region region, ElementSource source) {
    change(dataset).dataset().write(region, source);
  }

  @Override
  public void resize(Token dataset, Shape shape) {
    change(dataset).dataset().resize(shape);
  }

  @Override
  public void writeChunk(Token dataset, long[] chunk, EncodedChunk data) {
    ((ChunkedData) change(dataset).dataset().change()).writer().writeChunk(chunk, data);
  }
}
