package io.github.jvol;

import io.github.jvol.NetcdfCensus.Dimension;
import io.github.jvol.NetcdfCensus.Home;
import io.github.jvol.NetcdfCensus.Variable;
import io.github.jvol.ScaleAttributes.Use;
import io.github.jvol.model.Name;
import io.github.jvol.model.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Remembers each variable's dimensions across a change, and then restores what netCDF relies on:
 *
 * <ul>
 *   <li>A variable's dimensions are in its own group or above it. Where one is gone or out of
 *       sight, a bare dimension of the same name and length stands in.
 *   <li>The dimensions are numbered from 0 without gaps, and the variables know those numbers.
 * </ul>
 */
final class NetcdfRepair {
  /**
   * A dimension that a variable had.
   *
   * @param scale its scale in the changed file, if it ever had one there
   * @param local whether it was a dimension of the changed file itself
   */
  private record Need(Dimension was, @Nullable Token scale, boolean local) {}

  private final Scope scope;
  private final Set<Token> standIns;
  private final Map<Token, List<Need>> needs = new HashMap<>();
  private final Map<Token, Token> successors = new HashMap<>();

  /** The dimensions' numbers before the change, whose order is kept. */
  private final Map<Token, Integer> oldIds = new HashMap<>();

  /** Stand-ins that are made here are added to the set, and removed once nothing uses them. */
  NetcdfRepair(Scope scope, Set<Token> standIns) {
    this.scope = scope;
    this.standIns = standIns;
    NetcdfCensus before = new NetcdfCensus(scope);
    before.dimensions.forEach((token, dimension) -> oldIds.put(token, dimension.id()));
    for (Variable variable : before.variables) {
      Token token = variable.dataset().token;
      needs.put(
          token,
          before.dimensionsOf(token).stream()
              .map(dimension -> new Need(dimension, dimension.scale().token, true))
              .toList());
    }
  }

  /**
   * Adds the copies of a file's variables, and tells whether they would mislead netCDF as they are:
   * a number is taken, or a variable has lost only some of its dimensions.
   */
  boolean addCopies(NetcdfCensus source, Map<Token, Handle> copies, boolean sameFile) {
    Set<Integer> taken = new HashSet<>(oldIds.values());
    boolean misleading =
        source.dimensions.values().stream()
            .anyMatch(each -> copies.containsKey(each.scale().token) && taken.contains(each.id()));
    for (Map.Entry<Token, Handle> copy : copies.entrySet()) {
      List<Need> own = new ArrayList<>();
      for (Dimension dimension : source.dimensionsOf(copy.getKey())) {
        Handle scale = copies.get(dimension.scale().token);
        own.add(
            scale != null
                ? new Need(dimension, scale.token, false)
                : new Need(dimension, sameFile ? dimension.scale().token : null, sameFile));
      }
      needs.put(copy.getValue().token, own);
      long lost = own.stream().filter(need -> need.scale() == null).count();
      misleading |= lost > 0 && lost < own.size();
    }
    return misleading;
  }

  /** Notes that a dataset becomes the scale of a dimension that was bare. */
  void succeed(Token bare, Token coordinates) {
    successors.put(bare, coordinates);
    oldIds.put(coordinates, oldIds.getOrDefault(bare, Integer.MAX_VALUE));
  }

  void run() {
    NetcdfCensus now = new NetcdfCensus(scope);
    Attachments lists = new Attachments(scope);
    Map<Handle, List<Token>> chosen = new LinkedHashMap<>();
    for (Variable variable : now.variables) {
      Token token = variable.dataset().token;
      List<Need> own = needs.getOrDefault(token, List.of());
      Dimension itself = now.dimensions.get(token);
      List<Token> scales = new ArrayList<>();
      for (Need need : own) {
        Token scale = choose(now, variable.home(), need).scale().token;
        Use use = new Use(token, scales.size());
        if (itself == null) {
          if (need.scale() != null && !scale.equals(need.scale())) {
            lists.detach(use, need.scale());
          }
          lists.attach(use, scale);
        }
        scales.add(scale);
      }
      if (itself != null && !own.isEmpty()) {
        followName(itself, own.get(0).was().name());
      }
      chosen.put(variable.dataset(), scales);
    }
    lists.store();
    Set<Token> used = new HashSet<>();
    chosen.values().forEach(used::addAll);
    dropUnused(now, used);
    number(now, chosen);
  }

  private Dimension choose(NetcdfCensus now, Home user, Need need) {
    Dimension same = now.dimensions.get(successors.getOrDefault(need.scale(), need.scale()));
    if (same != null && user.upward().anyMatch(same.home()::equals)) {
      return same;
    }
    Dimension was = need.was();
    Optional<Home> old =
        user.upward()
            .filter(home -> need.local() && home.group.token.equals(was.home().group.token))
            .findFirst();
    Home home = old.orElse(user);
    for (int suffix = 0; ; suffix++) {
      Name name = suffix == 0 ? was.name() : Name.of(was.name() + "_" + suffix);
      // In its own old place a dimension hides those above, as it did before.
      Dimension present =
          old.isPresent() && suffix == 0
              ? home.dimensions.get(name)
              : user.upward()
                  .map(above -> above.dimensions.get(name))
                  .filter(Objects::nonNull)
                  .findFirst()
                  .orElse(null);
      if (present != null && serves(present, was)) {
        return present;
      }
      if (present == null && home.group.read(view -> view.link(home.group.token, name)).isEmpty()) {
        return standIn(now, home, name, need);
      }
    }
  }

  /** Tells whether a dimension of the same name is the same one, as far as the files tell. */
  private static boolean serves(Dimension present, Dimension was) {
    if (present.unlimited() != was.unlimited()
        || (!was.unlimited() && present.length() != was.length())) {
      return false;
    }
    return present.bare()
        || was.bare()
        || ScaleAttributes.tolerantly(
            () ->
                new Dataset(present.scale())
                    .readElements()
                    .equals(new Dataset(was.scale()).readElements()),
            false);
  }

  private Dimension standIn(NetcdfCensus now, Home home, Name name, Need need) {
    Dimension was = need.was();
    Handle scale = NetcdfMarks.createBare(home.group, name, was.length(), was.unlimited());
    Dimension made =
        new Dimension(scale, name, home, was.id(), was.length(), was.unlimited(), true);
    now.add(made);
    standIns.add(scale.token);
    if (need.local()) {
      oldIds.put(scale.token, was.id());
    }
    if (need.local() && was.bare() && !now.dimensions.containsKey(need.scale())) {
      scope.file.log(
          System.Logger.Level.WARNING,
          "the dimension " + name + " stays for as long as variables use it",
          null);
    }
    return made;
  }

  /** A coordinate variable's scale is named after it. */
  private static void followName(Dimension scale, Name old) {
    if (!old.equals(scale.name())
        && ScaleAttributes.text(scale.scale(), ScaleAttributes.NAME)
            .orElse("")
            .equals(old.toString())) {
      ScaleAttributes.makeScale(scale.scale(), scale.name().toString());
    }
  }

  private void dropUnused(NetcdfCensus now, Set<Token> used) {
    for (Token token : List.copyOf(standIns)) {
      Dimension dimension = now.dimensions.get(token);
      if (dimension == null) {
        standIns.remove(token);
      } else if (!used.contains(token) && ScaleAttributes.uses(dimension.scale()).isEmpty()) {
        Handle group = dimension.home().group;
        group.apply(transaction -> transaction.removeLink(group.token, dimension.name()));
        scope.noteRemoval();
        now.dimensions.remove(token);
        standIns.remove(token);
      }
    }
  }

  private void number(NetcdfCensus now, Map<Handle, List<Token>> variables) {
    Map<Token, Integer> ids = new HashMap<>();
    List<Dimension> ordered = new ArrayList<>(now.dimensions.values());
    ordered.sort(
        Comparator.comparing(each -> oldIds.getOrDefault(each.scale().token, Integer.MAX_VALUE)));
    for (Dimension dimension : ordered) {
      NetcdfMarks.putNumbers(dimension.scale(), NetcdfMarks.ID, List.of(ids.size()));
      ids.put(dimension.scale().token, ids.size());
    }
    variables.forEach(
        (dataset, scales) -> {
          List<Token> own =
              scales.isEmpty() && ids.containsKey(dataset.token) ? List.of(dataset.token) : scales;
          List<Integer> numbers = own.stream().map(ids::get).toList();
          int stored = NetcdfMarks.numbers(dataset, NetcdfMarks.COORDINATES).size();
          if (stored > 0 && stored == numbers.size()) {
            NetcdfMarks.putNumbers(dataset, NetcdfMarks.COORDINATES, numbers);
          }
          // netCDF also gives some variables their first dimension's number.
          if (!numbers.isEmpty() && !NetcdfMarks.numbers(dataset, NetcdfMarks.ID).isEmpty()) {
            NetcdfMarks.putNumbers(dataset, NetcdfMarks.ID, numbers.subList(0, 1));
          }
        });
  }
}
