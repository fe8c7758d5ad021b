package io.github.jvol.h5.view;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.h5.format.Image;
import io.github.jvol.h5.message.LayoutMessage;
import io.github.jvol.h5.message.LinkMessage;
import io.github.jvol.h5.message.MessageType;
import io.github.jvol.h5.object.Hdf5File;
import io.github.jvol.h5.object.StoredAttributes;
import io.github.jvol.h5.object.StoredDataset;
import io.github.jvol.h5.object.StoredDetails;
import io.github.jvol.h5.object.StoredLinks;
import io.github.jvol.h5.objectheader.ObjectHeader;
import io.github.jvol.h5.storage.Distance;
import io.github.jvol.h5.verify.StructureCheck;
import io.github.jvol.h5.view.Lookahead.Step;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.Detail;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.ObjectInfo;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Token;
import io.github.jvol.model.Tracking;
import io.github.jvol.type.Datatype;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The objects of an HDF5 file at one epoch. A token is the address of an object's header. */
public final class NativeView extends ReaderBackedView {
  /** About what an object's parsed messages take, beside its header's bytes. */
  private static final int OBJECT_BYTES = 1024;

  private static final int RECENT_BITS = 6;

  private final Image image;
  private final Epoch epoch;
  private final ReadContext context;
  private final @Nullable Lookahead lookahead;
  private volatile @Nullable Hdf5File opened;

  /** These are never dropped, because their extent must not follow a source that grows. */
  private final Map<Token, VirtualDataset> virtual = new ConcurrentHashMap<>();

  /** Nor are the objects of a live file, whose headers would be different if read again. */
  private final Map<Token, OpenObject> seen = new ConcurrentHashMap<>();

  /**
   * The last few objects. Those that are cheap to parse again are kept only here: in the file's
   * cache, a walk's would live just long enough for the garbage collector to copy them all.
   */
  private final AtomicReferenceArray<@Nullable OpenObject> recent =
      new AtomicReferenceArray<>(1 << RECENT_BITS);

  /** An object's header, and what has been parsed of it. Threads may parse a part twice. */
  private static final class OpenObject {
    final long address;
    final ObjectHeader header;
    volatile @Nullable ObjectInfo info;
    volatile @Nullable StoredDataset stored;
    volatile @Nullable StoredLinks links;
    volatile @Nullable StoredAttributes attributes;
    volatile @Nullable DatasetReader dataset;

    OpenObject(long address, ObjectHeader header) {
      this.address = address;
      this.header = header;
    }
  }

  /**
   * Makes a view that is opened by its first use. Most commits' views are never read, and once an
   * epoch exists, no failure to read it may pass for a failure to commit it.
   */
  public NativeView(Image image, Epoch epoch, ReadContext context) {
    this.image = image;
    this.epoch = epoch;
    this.context = context;
    Distance distance = image.distance();
    lookahead = distance == null ? null : new Lookahead(distance, this::tryStep);
  }

  private void before(Step step, Token object) {
    if (lookahead != null) {
      lookahead.before(step, object);
    }
  }

  private List<NamedLink> tryStep(Step step, Token token) {
    OpenObject object = openObject(token);
    ObjectKind kind = object.header.kind();
    if (step == Step.HEADER && kind == ObjectKind.GROUP) {
      links(object);
    } else if (step == Step.LINKS && kind == ObjectKind.GROUP) {
      return links(object).list();
    } else if (step == Step.ATTRIBUTES) {
      attributes(token).names().forEach(name -> readAttribute(token, name));
    } else if (step == Step.VALUES && kind == ObjectKind.DATASET) {
      // Opening a virtual dataset may open other files.
      if (!(stored(object).layout() instanceof LayoutMessage.Virtual)) {
        reader(token).expectValues();
      }
    }
    return List.of();
  }

  @Override
  protected void beforeValues(Token dataset) {
    before(Step.VALUES, dataset);
  }

  /**
   * Opens the file in a committed image.
   *
   * @throws CorruptException if it is not HDF5, is cut short or has no root group
   */
  public static NativeView open(Image image, Epoch epoch, ReadContext context) {
    NativeView view = new NativeView(image, epoch, context);
    ObjectHeader root = view.openObject(view.root()).header;
    if (root.kind() != ObjectKind.GROUP) {
      throw root.corrupt("is the file's root, but not a group");
    }
    return view;
  }

  private Hdf5File file() {
    Hdf5File file = opened;
    return file != null ? file : openFile();
  }

  private synchronized Hdf5File openFile() {
    Hdf5File file = opened;
    if (file == null) {
      file = Hdf5File.open(image, context.request().filters());
      opened = file;
    }
    return file;
  }

  private OpenObject openObject(Token token) {
    long address = token.value();
    int place = (int) ((address * 0x9E3779B97F4A7C15L) >>> -RECENT_BITS);
    OpenObject object = recent.getAcquire(place);
    if (object != null && object.address == address) {
      return object;
    }
    object =
        file().space().isLive()
            ? firstSeen(token)
            : file().space().recall(address, OpenObject.class);
    if (object == null) {
      object = new OpenObject(address, file().header(address));
      if (object.header.bytes() > OBJECT_BYTES) {
        keep(object);
      }
    }
    recent.setRelease(place, object);
    return object;
  }

  private OpenObject firstSeen(Token token) {
    OpenObject known = seen.get(token);
    if (known != null) {
      return known;
    }
    OpenObject read = new OpenObject(token.value(), file().header(token.value()));
    return Objects.requireNonNullElse(seen.putIfAbsent(token, read), read);
  }

  private void keep(OpenObject object) {
    file().space().remember(object.address, object, OBJECT_BYTES + 2 * object.header.bytes());
  }

  @Override
  public Epoch epoch() {
    return epoch;
  }

  @Override
  public boolean isLive() {
    return (opened != null && file().space().isLive())
        || virtual.values().stream().anyMatch(VirtualDataset::followsSources);
  }

  @Override
  public Token root() {
    return new Token(file().superblock().root());
  }

  @Override
  public ObjectInfo object(Token object) {
    before(Step.HEADER, object);
    OpenObject open;
    try {
      open = openObject(object);
    } catch (CorruptException e) {
      if (ObjectHeader.startsAt(file().space(), object.value())) {
        throw e;
      }
      throw new NotFoundException(e.reason(), e);
    }
    return info(open);
  }

  private ObjectInfo info(OpenObject object) {
    ObjectInfo info = object.info;
    if (info == null) {
      ObjectKind kind = object.header.kind();
      boolean links = kind == ObjectKind.GROUP && links(object).tracksOrder();
      info = new ObjectInfo(kind, new Tracking(links, object.header.tracksAttributeOrder()));
      object.info = info;
    }
    return info;
  }

  private StoredDataset stored(OpenObject dataset) {
    StoredDataset stored = dataset.stored;
    if (stored == null) {
      stored = StoredDataset.read(file(), dataset.header);
      dataset.stored = stored;
    }
    return stored;
  }

  @Override
  public List<NamedLink> links(Token group) {
    before(Step.LINKS, group);
    List<NamedLink> links = file().space().patiently(() -> links(openObject(group)).list());
    if (lookahead != null) {
      lookahead.listed(List.of(links));
    }
    return links;
  }

  private StoredLinks links(OpenObject group) {
    StoredLinks links = group.links;
    if (links == null) {
      links = new StoredLinks(file(), group.header);
      group.links = links;
      keep(group);
    }
    return links;
  }

  @Override
  public Optional<Link> link(Token group, Name name) {
    LinkMessage message =
        file().space().<@Nullable LinkMessage>patiently(() -> links(openObject(group)).find(name));
    return message == null ? Optional.empty() : Optional.of(message.link());
  }

  private StoredAttributes attributes(Token token) {
    OpenObject object = openObject(token);
    StoredAttributes attributes = object.attributes;
    if (attributes == null) {
      attributes = new StoredAttributes(file(), object.header);
      object.attributes = attributes;
    }
    return attributes;
  }

  @Override
  public List<Name> attributeNames(Token object) {
    before(Step.ATTRIBUTES, object);
    return file().space().patiently(() -> attributes(object).names());
  }

  @Override
  public Optional<AttributeData> attribute(Token object, Name name) {
    return file().space().patiently(() -> readAttribute(object, name));
  }

  private Optional<AttributeData> readAttribute(Token object, Name name) {
    var found = attributes(object).find(name);
    return found == null ? Optional.empty() : Optional.of(StoredAttributes.read(file(), found));
  }

  @Override
  public Datatype namedType(Token namedType) {
    return file().type(openObject(namedType).header.require(MessageType.DATATYPE)).type();
  }

  @Override
  public Map<Token, String> verify(List<Token> objects) {
    Map<Token, String> faults = new HashMap<>(StructureCheck.run(file(), objects));
    try {
      image.verify();
    } catch (CorruptException e) {
      faults.putIfAbsent(root(), e.reason());
    }
    return faults;
  }

  @Override
  public byte[] userBlock() {
    return file().space().userBlock();
  }

  @Override
  public List<Detail> details(Token object) {
    return file().space().patiently(() -> readDetails(object));
  }

  private List<Detail> readDetails(Token token) {
    OpenObject object = openObject(token);
    ObjectKind kind = info(object).kind();
    StoredDetails details =
        new StoredDetails(
            file(), object.header, kind == ObjectKind.DATASET ? stored(object) : null);
    attributes(token).forEachMessage(details::add);
    if (kind == ObjectKind.GROUP) {
      links(object).forEach(details::add);
    }
    return details.list();
  }

  @Override
  protected DatasetReader reader(Token token) {
    OpenObject object = openObject(token);
    DatasetReader reader = object.dataset;
    if (reader == null) {
      reader = virtual.get(token);
    }
    if (reader == null) {
      reader = DatasetReader.open(file(), stored(object), this, context);
      if (reader instanceof VirtualDataset made) {
        reader = Objects.requireNonNullElse(virtual.putIfAbsent(token, made), made);
      }
      object.dataset = reader;
      if (!(reader instanceof FlatDataset)) {
        keep(object);
      }
    }
    return reader;
  }
}
