package io.github.jvol;

import static io.github.jvol.ScaleAttributes.DIMENSION_LIST;
import static io.github.jvol.ScaleAttributes.REFERENCE_LIST;

import io.github.jvol.ScaleAttributes.Use;
import io.github.jvol.model.Name;
import io.github.jvol.model.Token;
import io.github.jvol.type.Datatype;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Changes to both sides of the attachments of dimension scales, stored together so that each list
 * is written once. A side whose dataset is gone is left alone.
 */
final class Attachments {
  private final Scope scope;
  private final Map<Token, List<List<Token>>> scales = new HashMap<>();
  private final Map<Token, Set<Use>> uses = new HashMap<>();
  private final Set<Token> changedDatasets = new LinkedHashSet<>();
  private final Set<Token> changedScales = new LinkedHashSet<>();

  Attachments(Scope scope) {
    this.scope = scope;
  }

  void attach(Use use, Token scale) {
    List<List<Token>> axes = scalesOf(use.dataset());
    if (use.axis() < axes.size() && !axes.get(use.axis()).contains(scale)) {
      axes.get(use.axis()).add(scale);
      changedDatasets.add(use.dataset());
    }
    if (usesOf(scale).add(use)) {
      changedScales.add(scale);
    }
  }

  /** Tells whether either side knew of the attachment. */
  boolean detach(Use use, Token scale) {
    List<List<Token>> axes = scalesOf(use.dataset());
    boolean listed = use.axis() < axes.size() && axes.get(use.axis()).removeIf(scale::equals);
    boolean used = usesOf(scale).remove(use);
    if (listed) {
      changedDatasets.add(use.dataset());
    }
    if (used) {
      changedScales.add(scale);
    }
    return listed || used;
  }

  private List<List<Token>> scalesOf(Token dataset) {
    return scales.computeIfAbsent(
        dataset,
        token -> {
          List<List<Token>> axes = new ArrayList<>();
          if (ScaleAttributes.isDataset(scope, token)) {
            axes.addAll(ScaleAttributes.scales(handle(token)));
            for (int d = axes.size(); d < new Dataset(handle(token)).shape().rank(); d++) {
              axes.add(new ArrayList<>());
            }
          }
          return axes;
        });
  }

  private Set<Use> usesOf(Token scale) {
    return uses.computeIfAbsent(
        scale,
        token ->
            new LinkedHashSet<>(
                ScaleAttributes.isDataset(scope, token)
                    ? ScaleAttributes.uses(handle(token))
                    : List.of()));
  }

  void store() {
    for (Token token : changedDatasets) {
      Datatype type =
          typeOf(token, DIMENSION_LIST, ScaleAttributes::holdsScales, ScaleAttributes.SCALES);
      ScaleAttributes.store(
          handle(token), DIMENSION_LIST, ScaleAttributes.ofScales(type, scalesOf(token)));
    }
    for (Token token : changedScales) {
      Datatype type =
          typeOf(token, REFERENCE_LIST, ScaleAttributes::holdsUses, ScaleAttributes.USES);
      ScaleAttributes.store(
          handle(token), REFERENCE_LIST, ScaleAttributes.ofUses(type, usesOf(token)));
    }
  }

  /**
   * A list keeps its type, since the library that wrote it may know only that kind of reference.
   */
  private Datatype typeOf(Token object, Name name, Predicate<Datatype> suits, Datatype usual) {
    return ScaleAttributes.read(handle(object), name)
        .map(data -> data.values().type())
        .filter(suits)
        .orElse(usual);
  }

  private Handle handle(Token token) {
    return new Handle(scope, token, null);
  }
}
