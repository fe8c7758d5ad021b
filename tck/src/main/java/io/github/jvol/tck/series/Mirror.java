package io.github.jvol.tck.series;

import io.github.jvol.model.AttributeData;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Token;
import io.github.jvol.model.Tracking;
import io.github.jvol.type.Datatype;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a view must show, by the connector's own tokens. */
final class Mirror {
  /** One object. Its lists are in creation order. */
  static final class Reflection {
    final ObjectKind kind;
    final Map<Name, Link> links = new LinkedHashMap<>();
    final Map<Name, AttributeData> attributes = new LinkedHashMap<>();
    Tracking tracking = Tracking.NONE;
    @Nullable Datatype type;
    @Nullable MirroredData data;

    Reflection(ObjectKind kind) {
      this.kind = kind;
    }

    private Reflection copy() {
      Reflection copy = new Reflection(kind);
      copy.links.putAll(links);
      copy.attributes.putAll(attributes);
      copy.tracking = tracking;
      copy.type = type;
      copy.data = data;
      return copy;
    }

    /** Returns the objects that this one keeps alive. */
    private List<Token> held() {
      List<Token> held = new ArrayList<>();
      for (Link link : links.values()) {
        if (link instanceof Link.Hard hard) {
          held.add(hard.target());
        }
      }
      attributes.values().stream()
          .flatMap(one -> Stream.ofNullable(one.namedType()))
          .forEach(held::add);
      if (data != null && data.info().namedType() != null) {
        held.add(data.info().namedType());
      }
      return held;
    }
  }

  final Token root;
  private final Map<Token, Reflection> objects = new LinkedHashMap<>();

  /** Starts with an empty root group. */
  Mirror(Token root) {
    this.root = root;
    objects.put(root, new Reflection(ObjectKind.GROUP));
  }

  Mirror copy() {
    Mirror copy = new Mirror(root);
    objects.forEach((token, object) -> copy.objects.put(token, object.copy()));
    return copy;
  }

  Reflection get(Token token) {
    return Objects.requireNonNull(objects.get(token));
  }

  Reflection add(Token parent, Name name, Token token, ObjectKind kind) {
    Reflection object = new Reflection(kind);
    objects.put(token, object);
    get(parent).links.put(name, new Link.Hard(token));
    return object;
  }

  /** Returns an object and all that it leads to, in an order that does not depend on the tokens. */
  List<Token> reach(Token start) {
    List<Token> found = new ArrayList<>(List.of(start));
    Set<Token> seen = new HashSet<>(found);
    for (int i = 0; i < found.size(); i++) {
      for (Token next : get(found.get(i)).held()) {
        if (seen.add(next)) {
          found.add(next);
        }
      }
    }
    return found;
  }

  /** Removes the objects that nothing holds any more, and returns them. A cycle holds itself. */
  List<Token> sweep() {
    List<Token> ended = new ArrayList<>();
    Set<Token> held = new HashSet<>();
    do {
      held.clear();
      held.add(root);
      objects.values().forEach(object -> held.addAll(object.held()));
      objects.keySet().stream().filter(token -> !held.contains(token)).forEach(ended::add);
    } while (objects.keySet().retainAll(held));
    return ended;
  }
}
