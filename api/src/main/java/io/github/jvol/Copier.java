package io.github.jvol;

import io.github.jvol.PathResolver.Place;
import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Reference;
import io.github.jvol.model.Slot;
import io.github.jvol.model.Token;
import io.github.jvol.model.Tracking;
import io.github.jvol.model.VirtualMapping;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.ReferenceType;
import io.github.jvol.type.SequenceType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Copies a tree of objects. It lists the source first, so that a group can be copied into itself.
 * Then it makes all objects and links, and only then the attributes and data, which may refer to
 * any.
 */
final class Copier {

  private final Node source;
  private final Scope target;
  private final CopyOptions options;
  private final boolean sameFile;
  private final CopySurvey survey;
  private final Map<Token, CopyItem> items;
  private final ScaleCopy scales;
  private final Map<Token, Handle> copies = new HashMap<>();

  /** Objects that a dataset needed before their turn, and the links that hold them till then. */
  private final Map<Token, Place> parked = new HashMap<>();

  private final UnaryOperator<Elements> translation = this::translate;
  private long lostReferences;

  /** Where the source's copy is made. */
  private String destination = "/";

  Copier(Node source, Scope target, CopyOptions options) {
    this.source = source;
    this.target = target;
    this.options = options;
    sameFile = target.sharesTokensWith(Handle.of(source).scope);
    survey = new CopySurvey(source, target, options, sameFile);
    items = survey.items;
    scales = new ScaleCopy(source, target, items.keySet(), sameFile);
    survey.run();
  }

  private CopyItem top() {
    return Objects.requireNonNull(items.get(source.token()));
  }

  Node copyTo(Handle group, String path) {
    Place place = PathResolver.vacant(group, path);
    destination = place.path();
    scales.into(place.group(), source);
    // From here on a failure, also one of the source, would leave half a copy.
    Handle copy =
        place
            .group()
            .scope
            .change(
                place.path(),
                transaction -> {
                  Handle made = create(transaction, top(), place);
                  fill(transaction, false);
                  return made;
                });
    return Handle.open(target, copy.token, copy.label());
  }

  void copyInto(Group group) {
    List<NamedLink> present = group.links(Order.NAME);
    Set<Name> taken = present.stream().map(NamedLink::name).collect(Collectors.toSet());
    for (NamedLink link : top().links) {
      if (taken.contains(link.name())) {
        throw target.locate(
            new AlreadyExistsException("the name is taken"), Names.join(group.path(), link.name()));
      }
    }
    boolean empty = present.isEmpty() && group.attributes().names().isEmpty();
    destination = group.path();
    if (!empty) {
      survey.details.merge(top());
    }
    group.handle.apply(
        transaction -> {
          copies.put(source.token(), group.handle);
          if (empty) {
            scales.intoEmpty(group);
            track(transaction, top(), group.token());
          }
          fill(transaction, empty && group.token().equals(target.root().token()));
        });
  }

  private void fill(StoreTransaction transaction, boolean wholeFile) {
    survey.toScales.intoWholeFile(wholeFile);
    // The survey went breadth first, so each group has been made before its own turn.
    for (CopyItem item : items.values()) {
      for (NamedLink link : item.links) {
        link(transaction, new Place(copyOf(item.node.token()), link.name(), null), link.link());
      }
    }
    for (CopyItem item : items.values()) {
      Handle copy = copyOf(item.node.token());
      boolean early = item.described;
      if (!early) {
        describe(item, copy);
      }
      DatasetCopy data = item.data;
      if (data != null) {
        if (!early || !data.isTiny()) {
          data.copyValues(new Dataset(copy), translation, survey.meter);
        }
        survey.toNames.finish((Dataset) item.node, new Dataset(copy), survey.losses);
      }
    }
    scales.finish(items.values(), copies);
    survey.toScales.finish(copies);
    for (CopyItem item : items.values()) {
      if (item.data != null) {
        item.data.inspect(new Dataset(copyOf(item.node.token())), survey.losses);
      }
    }
    if (lostReferences > 0 && options.isExact()) {
      survey.losses.note(lostReferences + " references to objects that no link leads to", source);
    }
    survey.refusals.warn();
    survey.losses.report(target.file);
    if (lostReferences > 0) {
      target.file.log(
          System.Logger.Level.WARNING,
          lostReferences + " references led out of what was copied, and are null in the copy",
          null);
    }
  }

  private Handle copyOf(Token object) {
    return Objects.requireNonNull(copies.get(object));
  }

  private void link(StoreTransaction transaction, Place place, Link link) {
    Token group = place.group().token;
    if (!(link instanceof Link.Hard hard)) {
      transaction.addLink(group, place.name(), link);
      return;
    }
    Place holder = parked.remove(hard.target());
    if (holder != null) {
      transaction.moveLink(holder.group().token, holder.name(), group, place.name());
    } else if (copies.containsKey(hard.target())) {
      transaction.addLink(group, place.name(), new Link.Hard(copyOf(hard.target()).token));
    } else {
      CopyItem item = items.get(hard.target());
      if (item != null) {
        fillEarly(item, create(transaction, item, place));
      }
    }
  }

  /**
   * Fills a dataset that refers to nothing while the target still has it in memory. Large values
   * wait, so that the copy's metadata stays together.
   */
  private void fillEarly(CopyItem item, Handle copy) {
    DatasetCopy data = item.data;
    if (data == null || !scales.isExact() || hasReferences(((Dataset) item.node).info().type())) {
      return;
    }
    if (item.readLightAttributes() != null) {
      describe(item, copy);
      if (data.isTiny()) {
        data.copyValues(new Dataset(copy), translation, survey.meter);
      }
    }
  }

  private void describe(CopyItem item, Handle copy) {
    if (item.lightAttributes != null) {
      for (CopyItem.NamedValue each : item.lightAttributes) {
        copyAttribute(item.node, copy, each.name(), each.data());
      }
      item.lightAttributes = null;
    } else {
      for (Name name : item.attributeNames()) {
        copyAttribute(item.node, copy, name, item.node.attributes().get(name).data());
      }
    }
    DetailsCopy.put(item, copy, translation);
    item.described = true;
  }

  static boolean hasReferences(Datatype type) {
    return !type.isPlain() && type.contains(ReferenceType.class::isInstance);
  }

  private Handle create(StoreTransaction transaction, CopyItem item, Place place) {
    item.started = true;
    Node node = item.node;
    String path = place.path();
    Token parent = place.group().token;
    Token token;
    if (node instanceof Dataset dataset) {
      Token type = dataset.info().namedType();
      Consumer<Token> needed = other -> park(transaction, other, place.group());
      if (type != null) {
        needed.accept(type);
      }
      DatasetCopy data = Objects.requireNonNull(item.data);
      DatasetInfo info =
          survey.toScales.dataset(
              node,
              data.info(
                  fill -> translate(fill, needed), namedType(node, type, dataset.info().type())),
              data,
              survey.losses);
      List<VirtualMapping> mappings =
          data.isVirtual() ? survey.virtual.moved(dataset, destination) : List.of();
      token =
          target.change(
              path,
              same ->
                  data.isVirtual()
                      ? same.createVirtual(parent, place.name(), info, mappings)
                      : same.createDataset(parent, place.name(), info));
    } else if (node instanceof NamedType named) {
      token = transaction.createNamedType(parent, place.name(), named.type());
    } else {
      token = transaction.createGroup(parent, place.name());
    }
    track(transaction, item, token);
    Handle copy = new Handle(target, token, path);
    survey.toScales.made(copy, place);
    copies.put(node.token(), copy);
    return copy;
  }

  /** Copies an object before its turn, unless that has begun. */
  private void park(StoreTransaction transaction, Token object, Handle group) {
    CopyItem item = items.get(object);
    if (item != null && !copies.containsKey(object) && !item.started) {
      Place holder =
          new Place(group, Name.of("x" + UUID.randomUUID().toString().replace("-", "")), null);
      create(transaction, item, holder);
      parked.put(object, holder);
    }
  }

  private void track(StoreTransaction transaction, CopyItem item, Token copy) {
    Tracking tracking = survey.toScales.tracking(item.node, scales.tracking(item));
    if (!tracking.equals(Tracking.NONE) && target.can(Capability.CREATION_ORDER)) {
      transaction.track(copy, tracking);
    }
  }

  private void copyAttribute(Node node, Handle copy, Name name, AttributeData original) {
    AttributeData data = survey.toNames.attribute(node, name, original);
    data = data == null ? null : scales.attribute(node, name, data);
    if (data == null || survey.toScales.absorbs(node, name)) {
      return;
    }
    Datatype type = data.values().type();
    AttributeData translated =
        new AttributeData(
            survey.toScales.attributeShape(node, data.shape(), survey.losses),
            translation.apply(data.values()),
            namedType(node, data.namedType(), type));
    copy.apply(transaction -> transaction.putAttribute(copy.token, name, translated));
  }

  /** Returns the named type for a copy to use. Without one, the copy has the type as its own. */
  private @Nullable Token namedType(Node user, @Nullable Token original, Datatype type) {
    Token usable = usable(original, type);
    if (original != null && usable == null) {
      survey.losses.note("the sharing of a named type that no copied link leads to", user);
    }
    return usable;
  }

  private @Nullable Token usable(@Nullable Token original, Datatype type) {
    if (original == null || copies.containsKey(original)) {
      return original == null ? null : copyOf(original).token;
    }
    try {
      return sameFile
              && target.read(
                  "/",
                  view ->
                      view.object(original).kind() == ObjectKind.NAMED_TYPE
                          && view.namedType(original).equals(type))
          ? original
          : null;
    } catch (NotFoundException e) {
      return null;
    }
  }

  /** Returns the elements with their references pointing at the copies. */
  private Elements translate(Elements elements) {
    return translate(elements, target -> {});
  }

  private Elements translate(Elements elements, Consumer<Token> needed) {
    if (!hasReferences(elements.type())) {
      return elements;
    }
    Elements copy = elements.copy();
    for (Slot slot : copy.slots()) {
      for (int i = 0; i < copy.count(); i++) {
        int at = i * copy.type().size() + slot.offset();
        if (slot.type() instanceof ReferenceType) {
          copy.setReference(at, translate(copy.reference(at), needed));
        } else if (slot.type() instanceof SequenceType) {
          Elements sequence = copy.sequence(at);
          copy.setSequence(at, sequence == null ? null : translate(sequence, needed));
        }
      }
    }
    return copy;
  }

  private @Nullable Reference translate(@Nullable Reference reference, Consumer<Token> needed) {
    if (reference == null || reference.file() != null) {
      return reference;
    }
    needed.accept(reference.target());
    Handle copy = copies.get(reference.target());
    if (copy != null) {
      return reference.withTarget(copy.token);
    }
    if (items.containsKey(reference.target())) {
      throw new UnsupportedException(
          "a fill value refers, through others or directly, to its own dataset");
    }
    lostReferences += sameFile ? 0 : 1;
    return sameFile ? reference : null;
  }
}
