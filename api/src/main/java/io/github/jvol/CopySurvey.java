package io.github.jvol;

import io.github.jvol.CopyItem.NamedValue;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.Token;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Resources;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Lists a copy's source, breadth first, and refuses what the target cannot hold before anything is
 * changed. While memory lasts it keeps small attributes and values, so that most objects are opened
 * only once.
 */
final class CopySurvey {
  /** About what the objects around a few kept bytes take. */
  private static final int KEPT_OVERHEAD = 320;

  final Map<Token, CopyItem> items = new LinkedHashMap<>();
  final CopyRefusals refusals;
  final CopyLosses losses;
  final ProgressMeter meter;
  final ScalesToNames toNames;
  final NamesToScales toScales;
  final DetailsCopy details;
  final VirtualCopy virtual;

  private final Node source;
  private final Scope target;
  private final CopyOptions options;
  private final boolean takesAll;
  private final Deque<CopyItem> waiting = new ArrayDeque<>();
  private long room;

  CopySurvey(Node source, Scope target, CopyOptions options, boolean sameFile) {
    this.source = source;
    this.target = target;
    this.options = options;
    Scope from = Handle.of(source).scope;
    takesAll = target.takesAnyAttribute();
    room = from.isFrozen() ? Resources.memory() / 16 : 0;
    refusals = new CopyRefusals(target);
    losses = new CopyLosses(options);
    meter = new ProgressMeter(options.progress());
    toNames = new ScalesToNames(from, target);
    toScales = new NamesToScales(from, target);
    details = new DetailsCopy(source, target, options, losses);
    virtual = new VirtualCopy(source, sameFile);
  }

  void run() {
    add(source);
    PathBudget budget = new PathBudget();
    while (!waiting.isEmpty()) {
      CopyItem item = waiting.remove();
      Node node = item.node;
      budget.charge(node);
      boolean taken = refusals.passes(node::path, () -> survey(item));
      if (!taken && options.skipsUnsupported()) {
        items.remove(node.token());
        continue;
      }
      item.tracking = node.tracking();
      details.survey(item);
      if (!takesAll || options.skipsUnsupported()) {
        surveyAttributes(item);
      } else if (taken && item.data != null && room > 0) {
        refusals.passes(node::path, () -> readAhead(item));
      }
    }
    if (!options.skipsUnsupported() || !items.containsKey(source.token())) {
      refusals.raise();
    }
    details.surveyUserBlock();
    losses.check();
  }

  private void add(Node node) {
    CopyItem item = new CopyItem(node);
    items.put(node.token(), item);
    waiting.add(item);
  }

  private void survey(CopyItem item) {
    if (item.node instanceof Dataset dataset) {
      DatasetCopy copy = new DatasetCopy(dataset, target, options);
      item.data = copy;
      copy.survey(losses);
      if (copy.isVirtual()) {
        virtual.moved(dataset, "/");
      }
      toScales.survey(dataset, losses);
      meter.expect(dataset);
    } else if (item.node instanceof NamedType named) {
      target.require(Capability.NAMED_TYPES);
      target.require(named.type());
    } else if (item.node instanceof Group group) {
      item.links = surveyLinks(group);
    }
  }

  private List<NamedLink> surveyLinks(Group group) {
    List<NamedLink> own = new ArrayList<>();
    for (NamedLink link : group.links(group.ownOrder())) {
      Supplier<String> path = () -> Names.join(group.path(), link.name());
      Name name = toNames.name(link.name());
      boolean named = takesAll || refusals.passes(path, () -> checkName(name, path.get()));
      // Unless it is left out, what lies below a refused name belongs in the list too.
      if ((named || !options.skipsUnsupported())
          && refusals.passes(path, () -> survey(group, link))) {
        own.add(new NamedLink(name, link.link()));
      }
    }
    return own;
  }

  private void checkName(Name name, String path) {
    target.limits().checkLinkName(name);
    target.limits().checkPath(path.substring(source.path().length() - 1));
  }

  private void survey(Group group, NamedLink link) {
    if (!(link.link() instanceof Link.Hard hard)) {
      Links.checked(target, link.link());
    } else if (items.containsKey(hard.target())) {
      target.require(Capability.HARD_LINKS);
    } else {
      Node child = PathResolver.follow(group.handle, link.name(), hard);
      if (!toNames.absorbs(child)) {
        add(child);
      }
    }
  }

  private void surveyAttributes(CopyItem item) {
    Node node = item.node;
    List<Name> names = new ArrayList<>();
    refusals.passes(node::path, () -> names.addAll(item.attributeNames()));
    List<Name> taken = new ArrayList<>();
    for (Name name : names) {
      Runnable check =
          () -> {
            AttributeData data = toNames.attribute(node, name, node.attributes().get(name).data());
            if (data != null) {
              target.requireAttribute(name, data.values().type(), data.shape());
            }
          };
      if (refusals.passes(() -> node.path() + "@" + name, check)) {
        taken.add(name);
      }
    }
    item.attributeNames = taken;
  }

  private void readAhead(CopyItem item) {
    List<NamedValue> attributes = item.readLightAttributes();
    if (attributes == null) {
      return;
    }

    for (NamedValue each : attributes) {
      Elements values = each.data().values();
      room -= KEPT_OVERHEAD + each.name().length() + values.heapBytes(0, 1, values.count());
    }
    room -= KEPT_OVERHEAD + Objects.requireNonNull(item.data).readAhead();
  }
}
