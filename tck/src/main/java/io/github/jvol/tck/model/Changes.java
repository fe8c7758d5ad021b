package io.github.jvol.tck.model;

import static io.github.jvol.spi.Capability.HARD_LINKS;
import static io.github.jvol.spi.Capability.RESIZE;
import static io.github.jvol.spi.Capability.SOFT_LINKS;
import static io.github.jvol.type.Datatypes.INT32;

import io.github.jvol.DatasetSpec;
import io.github.jvol.space.Selection;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Draws changes that suit a model's present content and the connector's capabilities. */
final class Changes {
  private final Topic topic;
  private final Random random;
  private final Item root;
  private final Map<Item, String> paths;

  Changes(Topic topic, Item root) {
    this.topic = topic;
    this.root = root;
    random = topic.random();
    paths = root.paths();
  }

  /** Returns a change, which may turn out not to apply. */
  TrialChange draw() {
    return switch (random.nextInt(20)) {
      case 0, 1 -> createGroup(somePlace());
      case 2, 3, 4 -> createDataset(somePlace());
      case 5, 6, 7, 8 -> write(some(item -> !item.group));
      case 9, 10, 11 -> resize(some(item -> item.resizable));
      case 12, 13 -> putAttribute(some(item -> true), someName());
      case 14 -> dropAttribute(some(item -> !item.attributes.isEmpty()));
      case 15, 16 -> delete(someLink());
      case 17 -> move(someLink(), somePlace());
      case 18 -> hardLink(somePlace(), some(item -> item != root));
      default -> softLink(somePlace(), some(item -> true));
    };
  }

  /** A name in a group. */
  private record Place(String group, String name) {
    Optional<Map<String, Object>> links(Item root) {
      return root.find(group).filter(item -> item.group).map(item -> item.links);
    }

    boolean add(Item root, Object link) {
      return links(root).filter(links -> links.putIfAbsent(name, link) == null).isPresent();
    }

    String path() {
      return (group.equals("/") ? "" : group) + "/" + name;
    }
  }

  private String some(Predicate<Item> wanted) {
    return oneOf(
        paths.entrySet().stream()
            .filter(entry -> wanted.test(entry.getKey()))
            .map(Map.Entry::getValue)
            .toList());
  }

  private String oneOf(Collection<String> choices) {
    return choices.isEmpty() ? "none" : List.copyOf(choices).get(random.nextInt(choices.size()));
  }

  private String someName() {
    return Character.toString('a' + random.nextInt(12));
  }

  private Place somePlace() {
    return new Place(some(item -> item.group), someName());
  }

  private Place someLink() {
    String group = some(item -> !item.links.isEmpty());
    return new Place(group, oneOf(root.find(group).orElse(root).links.keySet()));
  }

  private static Predicate<Item> on(String path, Predicate<Item> applies, Consumer<Item> change) {
    return model -> {
      Optional<Item> item = model.find(path).filter(applies);
      item.ifPresent(change);
      return item.isPresent();
    };
  }

  private TrialChange createGroup(Place place) {
    return new TrialChange(
        "create group " + place.path(),
        model -> place.add(model, Item.newGroup()),
        file -> file.createGroup(place.path()));
  }

  private TrialChange createDataset(Place place) {
    int rows = 1 + random.nextInt(12);
    int columns = 1 + random.nextInt(12);
    int fill = random.nextInt(3);
    int layout = random.nextInt(5);
    long[] chunk = {2 + random.nextInt(5), 2 + random.nextInt(5)};
    boolean resizable = layout >= 2 && topic.can(RESIZE);
    boolean filtered = layout == 4 && Pipelines.available(topic).contains("deflate");
    DatasetSpec plain = DatasetSpec.of(INT32, rows, columns).fill(fill);
    DatasetSpec laid = layout == 0 ? plain.compact() : layout == 1 ? plain : plain.chunks(chunk);
    DatasetSpec growing = resizable ? laid.unlimited(0, 1) : laid;
    return new TrialChange(
        "create dataset "
            + place.path()
            + " "
            + List.of(rows, columns)
            + ", fill "
            + fill
            + ", "
            + (layout == 0
                ? "compact"
                : layout == 1 ? "contiguous" : "chunks " + Arrays.toString(chunk))
            + (filtered ? ", deflate" : ""),
        model -> {
          Item item = new Item(false, resizable, fill);
          item.resize(rows, columns);
          return place.add(model, item);
        },
        file -> file.createDataset(place.path(), filtered ? growing.deflate(1) : growing));
  }

  private TrialChange write(String path) {
    Item now = root.find(path).orElse(root);
    int top = random.nextInt(now.rows / 2 + 1);
    int left = random.nextInt(now.columns / 2 + 1);
    int height = 1 + random.nextInt(Math.max(1, now.rows - top));
    int width = 1 + random.nextInt(Math.max(1, now.columns - left));
    int[] values = RuleChecks.ramp(100 * random.nextInt(1, 1000), height * width);
    String slice = top + ":" + (top + height) + ", " + left + ":" + (left + width);
    return new TrialChange(
        "write " + path + "[" + slice + "] = " + values[0] + "...",
        on(
            path,
            item -> top + height <= item.rows && left + width <= item.columns,
            item -> {
              for (int i = 0; i < values.length; i++) {
                item.values[(top + i / width) * item.columns + left + i % width] = values[i];
              }
            }),
        file -> file.dataset(path).write(Selection.slice(slice), values));
  }

  private TrialChange resize(String path) {
    int rows = random.nextInt(16);
    int columns = 1 + random.nextInt(15);
    return new TrialChange(
        "resize " + path + " to " + List.of(rows, columns),
        on(path, item -> item.resizable, item -> item.resize(rows, columns)),
        file -> file.dataset(path).resize(rows, columns));
  }

  private TrialChange putAttribute(String path, String name) {
    int[] values =
        RuleChecks.ramp(
            random.nextInt(1000), 1 + random.nextInt(random.nextInt(8) == 0 ? 2000 : 4));
    return new TrialChange(
        "put attribute " + path + " @" + name + " = " + values.length + " values from " + values[0],
        on(path, item -> true, item -> item.attributes.put(name, values)),
        file -> file.get(path).attributes().put(name, values));
  }

  /** Deletes an attribute, or renames it. */
  private TrialChange dropAttribute(String path) {
    String name = oneOf(root.find(path).orElse(root).attributes.keySet());
    if (random.nextBoolean()) {
      return new TrialChange(
          "delete attribute " + path + " @" + name,
          on(path, item -> item.attributes.containsKey(name), item -> item.attributes.remove(name)),
          file -> file.get(path).attributes().delete(name));
    }
    String other = someName();
    return new TrialChange(
        "rename attribute " + path + " @" + name + " to " + other,
        on(
            path,
            item -> item.attributes.containsKey(name) && !item.attributes.containsKey(other),
            item -> item.attributes.put(other, item.attributes.remove(name))),
        file -> file.get(path).attributes().rename(name, other));
  }

  private TrialChange delete(Place place) {
    return new TrialChange(
        "delete " + place.path(),
        model -> place.links(model).map(links -> links.remove(place.name())).isPresent(),
        file -> file.delete(place.path()));
  }

  private TrialChange move(Place from, Place to) {
    return new TrialChange(
        "move " + from.path() + " to " + to.path(),
        model -> {
          Map<String, Object> source = from.links(model).orElse(new HashMap<>());
          Object link = source.get(from.name());
          boolean intoItself =
              link instanceof Item item
                  && model.find(to.group()).filter(item.paths()::containsKey).isPresent();
          return link != null
              && !intoItself
              && to.add(model, link)
              && source.remove(from.name()) != null;
        },
        file -> file.move(from.path(), to.path()));
  }

  private TrialChange hardLink(Place place, String target) {
    boolean allowed = topic.can(HARD_LINKS);
    return new TrialChange(
        "hard link " + place.path() + " to " + target,
        model -> allowed && model.find(target).filter(item -> place.add(model, item)).isPresent(),
        file -> file.createHardLink(place.path(), file.get(target)));
  }

  private TrialChange softLink(Place place, String target) {
    boolean allowed = topic.can(SOFT_LINKS);
    return new TrialChange(
        "soft link " + place.path() + " to " + target,
        model -> allowed && place.add(model, target),
        file -> file.createSoftLink(place.path(), target));
  }
}
