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
import java.util.LinkedHashSet;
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
 *
 * In a file that is not netCDF's, it mends copies alone.
 */
final class NetcdfRepair {
  /**
   * A dimension that a variable had.
   *
   * @param scale its scale in the changed file, if it ever had one there
   * @param local whether it was a dimension of the changed file itself
   * @param apart whether it was out of sight already, so that somebody meant it to be
   */
  private record Need(Dimension was, @Nullable Token scale, boolean local, boolean apart) {}

  /** What a transaction keeps from one repair to the next. */
  static final class Ledger {
    /**
     * The bare dimensions that the caller did not ask for. They give way to whatever wants their
     * names, and go with their last variable, as if they had never been.
     */
    final Set<Token> standIns = new LinkedHashSet<>();

    /** How many dimensions there are, if all are known to have their numbers; otherwise -1. */
    int numbered = -1;
  }

  private final Scope scope;
  private final Ledger ledger;
  private final Set<Token> standIns;
  private final boolean copiesOnly;
  private final Map<Token, List<Need>> needs = new HashMap<>();
  private final Map<Token, Token> successors = new HashMap<>();

  /** The dimensions' numbers before the change, whose order is kept. */
  private final Map<Token, Integer> oldIds = new HashMap<>();

  /** Starts before a change to a netCDF file. */
  NetcdfRepair(Scope scope, Ledger ledger) {
    this(scope, ledger, false);
    NetcdfCensus before = new NetcdfCensus(scope);
    before.dimensions.forEach((token, dimension) -> oldIds.put(token, dimension.id()));
    for (Variable variable : before.variables) {
      Token token = variable.dataset().token;
      needs.put(
          token,
          before.dimensionsOf(token).stream()
              .map(each -> new Need(each, each.scale().token, true, !variable.sees(each)))
              .toList());
    }
  }

  private NetcdfRepair(Scope scope, Ledger ledger, boolean copiesOnly) {
    this.scope = scope;
    this.ledger = ledger;
    this.copiesOnly = copiesOnly;
    standIns = ledger.standIns;
  }

  /** Returns a repair for another kind of file, which leaves all but the copies as they are. */
  static NetcdfRepair ofCopies(Scope scope) {
    return new NetcdfRepair(scope, new Ledger(), true);
  }

  /**
   * Adds the copies of a file's variables, and tells whether one has lost only some of its
   * dimensions, which netCDF cannot read.
   */
  boolean addCopies(NetcdfCensus source, Map<Token, Handle> copies, boolean sameFile) {
    boolean mixed = false;
    for (Map.Entry<Token, Handle> copy : copies.entrySet()) {
      List<Need> own = new ArrayList<>();
      for (Dimension dimension : source.dimensionsOf(copy.getKey())) {
        Handle scale = copies.get(dimension.scale().token);
        own.add(
            scale != null
                ? new Need(dimension, scale.token, false, false)
                : new Need(dimension, sameFile ? dimension.scale().token : null, sameFile, false));
      }
      needs.put(copy.getValue().token, own);
      long lost = own.stream().filter(need -> need.scale() == null).count();
      mixed |= lost > 0 && lost < own.size();
    }
    return mixed;
  }

  private boolean mayChange(Token dataset) {
    return !copiesOnly || needs.containsKey(dataset) || standIns.contains(dataset);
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
      if (!mayChange(token)) {
        continue;
      }
      List<Need> own = needs.getOrDefault(token, List.of());
      Dimension itself = now.dimensions.get(token);
      List<Token> scales = new ArrayList<>();
      for (Need need : own) {
        Token scale = choose(now, variable, need).scale().token;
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

  private Dimension choose(NetcdfCensus now, Variable variable, Need need) {
    Dimension same = now.dimensions.get(successors.getOrDefault(need.scale(), need.scale()));
    if (same != null && (need.apart() || variable.sees(same))) {
      return same;
    }
    Home user = variable.home();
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
    List<Dimension> ordered = new ArrayList<>();
    int next = 0;
    for (Dimension dimension : now.dimensions.values()) {
      if (mayChange(dimension.scale().token)) {
        ordered.add(dimension);
      } else {
        ids.put(dimension.scale().token, dimension.id());
        next = Math.max(next, dimension.id() + 1);
      }
    }
    ordered.sort(
        Comparator.comparing(each -> oldIds.getOrDefault(each.scale().token, Integer.MAX_VALUE)));
    for (Dimension dimension : ordered) {
      NetcdfMarks.putNumbers(dimension.scale(), NetcdfMarks.ID, List.of(next));
      ids.put(dimension.scale().token, next++);
    }
    ledger.numbered = next;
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
