package io.github.jvol;

import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Token;
import io.github.jvol.space.Shape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file's dimensions and variables as netCDF finds them: a group's datasets in creation order, and
 * then its groups.
 */
final class NetcdfCensus {
  /** A group. Its variables see its dimensions and those of the groups above. */
  static final class Home {
    final Handle group;
    final Map<Name, Dimension> dimensions = new HashMap<>();
    private final @Nullable Home parent;

    private Home(Handle group, @Nullable Home parent) {
      this.group = group;
      this.parent = parent;
    }

    /** Returns this group and those above it, from the nearest on. */
    Stream<Home> upward() {
      return Stream.iterate(this, Objects::nonNull, home -> home.parent);
    }
  }

  /** A scale. It is bare if it is no variable as well. */
  record Dimension(
      Handle scale, Name name, Home home, int id, long length, boolean unlimited, boolean bare) {}

  /** A dataset other than a bare dimension. */
  record Variable(Handle dataset, Home home, int rank) {
    boolean sees(Dimension dimension) {
      return home.upward().anyMatch(dimension.home()::equals);
    }
  }

  final Map<Token, Dimension> dimensions = new LinkedHashMap<>();
  final List<Variable> variables = new ArrayList<>();

  private final Scope scope;
  private final Map<Integer, Dimension> byId = new HashMap<>();
  private final Set<Token> seen = new HashSet<>();
  private final Map<Token, List<Dimension>> axes = new HashMap<>();
  private int nextId;

  NetcdfCensus(Scope scope) {
    this.scope = scope;
    Handle root = scope.root().handle;
    seen.add(root.token);
    Deque<Home> waiting = new ArrayDeque<>(List.of(new Home(root, null)));
    while (!waiting.isEmpty()) {
      Home home = waiting.pop();
      Group group = new Group(home.group);
      Deque<Home> below = new ArrayDeque<>();
      for (NamedLink link :
          ScaleAttributes.tolerantly(() -> group.links(group.ownOrder()), List.<NamedLink>of())) {
        if (link.link() instanceof Link.Hard hard && seen.add(hard.target())) {
          ScaleAttributes.tolerantly(() -> add(home, link.name(), hard.target(), below), false);
        }
      }
      below.forEach(waiting::push);
    }
    for (Variable variable : variables) {
      axes.put(
          variable.dataset().token, ScaleAttributes.tolerantly(() -> resolve(variable), List.of()));
    }
  }

  /** Returns a census that is only to be read. An epoch's is taken once. */
  static NetcdfCensus of(Scope scope) {
    if (!(scope instanceof FrozenScope frozen)) {
      return new NetcdfCensus(scope);
    }
    NetcdfCensus census = frozen.census;
    if (census == null) {
      census = new NetcdfCensus(scope);
      frozen.census = census;
    }
    return census;
  }

  /** Returns all of a variable's dimensions, or none if netCDF would have to invent some. */
  List<Dimension> dimensionsOf(Token variable) {
    return axes.getOrDefault(variable, List.of());
  }

  private boolean add(Home home, Name name, Token token, Deque<Home> below) {
    Handle object = new Handle(scope, token, null);
    ObjectKind kind = object.read(view -> view.object(token)).kind();
    if (kind == ObjectKind.GROUP) {
      below.push(new Home(object, home));
    } else if (kind == ObjectKind.DATASET) {
      Shape shape = new Dataset(object).shape();
      boolean scale = shape.rank() > 0 && ScaleAttributes.isScale(object);
      boolean bare = scale && NetcdfMarks.isBare(object);
      if (scale) {
        List<Integer> stored = NetcdfMarks.numbers(object, NetcdfMarks.ID);
        int id = stored.isEmpty() ? nextId : stored.get(0);
        nextId = Math.max(nextId, id + 1);
        boolean unlimited = shape.maxDim(0) == Shape.UNLIMITED;
        Dimension dimension = new Dimension(object, name, home, id, shape.dim(0), unlimited, bare);
        add(dimension);
        if (!stored.isEmpty() || !byId.containsKey(id)) {
          byId.put(id, dimension);
        }
      }
      if (!bare) {
        variables.add(new Variable(object, home, shape.rank()));
      }
    }
    return true;
  }

  void add(Dimension dimension) {
    dimensions.put(dimension.scale().token, dimension);
    dimension.home().dimensions.put(dimension.name(), dimension);
  }

  /** A scale cannot have scales, so one of several dimensions has only their numbers. */
  private List<Dimension> resolve(Variable variable) {
    Dimension own = dimensions.get(variable.dataset().token);
    if (own != null && variable.rank() == 1) {
      return List.of(own);
    }
    List<Dimension> attached =
        ScaleAttributes.scales(variable.dataset()).stream()
            .filter(scales -> !scales.isEmpty())
            .map(scales -> dimensions.get(scales.get(scales.size() - 1)))
            .filter(Objects::nonNull)
            .toList();
    if (attached.size() == variable.rank()) {
      return attached;
    }
    List<Dimension> numbered =
        NetcdfMarks.numbers(variable.dataset(), NetcdfMarks.COORDINATES).stream()
            .map(byId::get)
            .filter(Objects::nonNull)
            .toList();
    return numbered.size() == variable.rank() ? numbered : List.of();
  }
}
