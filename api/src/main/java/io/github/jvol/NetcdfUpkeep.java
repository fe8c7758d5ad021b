package io.github.jvol;

import io.github.jvol.PathResolver.Place;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Token;
import io.github.jvol.model.Tracking;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction does beyond an ordinary change, so that netCDF can still use its file. The
 * static methods do nothing in other files. All calls hold the transaction's lock.
 */
final class NetcdfUpkeep {
  /** A bare dimension that has been renamed, so that something new can have its place. */
  private record Displaced(Place place, Name aside, Token bare) {}

  private final Scope scope;
  private @Nullable Boolean netcdf;

  private final NetcdfRepair.Ledger ledger = new NetcdfRepair.Ledger();
  private final Set<Token> standIns = ledger.standIns;
  private final List<Displaced> displaced = new ArrayList<>();

  /** The bare dimension whose coordinates are being created. */
  private @Nullable Token yielding;

  NetcdfUpkeep(Scope scope) {
    this.scope = scope;
  }

  /** Returns a transaction's upkeep, if its file is netCDF's. */
  static @Nullable NetcdfUpkeep of(Scope scope) {
    if (!(scope instanceof TransactionScope transaction)) {
      return null;
    }
    NetcdfUpkeep upkeep = transaction.netcdf;
    if (upkeep.netcdf == null) {
      upkeep.netcdf = NetcdfMarks.isNetcdf(scope);
    }
    return upkeep.netcdf ? upkeep : null;
  }

  /** Notes a change that may have made the file netCDF's, if the object is its root. */
  static void reconsider(Handle object) {
    if (object.scope instanceof TransactionScope transaction
        && Boolean.FALSE.equals(transaction.netcdf.netcdf)
        && object.token.equals(object.read(view -> view.root()))) {
      transaction.netcdf.netcdf = null;
    }
  }

  /** Returns what mends the dimensions after a change that is yet to come. */
  NetcdfRepair repair() {
    return new NetcdfRepair(scope, ledger);
  }

  /** Makes a change that adds dimensions, and numbers them. */
  void numbering(Runnable change) {
    NetcdfRepair repair = repair();
    scope.apply(
        "/",
        transaction -> {
          change.run();
          repair.run();
        });
  }

  /** Creates a bare dimension. Only a transaction's first needs a look at the whole file. */
  void addDimension(Handle group, Name name, long length, boolean unlimited) {
    if (ledger.numbered < 0) {
      numbering(() -> NetcdfMarks.createBare(group, name, length, unlimited));
    } else {
      Handle made = NetcdfMarks.createBare(group, name, length, unlimited);
      NetcdfMarks.putNumbers(made, NetcdfMarks.ID, List.of(ledger.numbered));
      ledger.numbered++;
    }
  }

  /** Returns a copy's tracking. netCDF cannot write to a file with a group that has none. */
  Tracking tracking(Node original) {
    Tracking own = original.tracking();
    Tracking root = scope.root().tracking();
    return original instanceof NamedType
        ? own
        : new Tracking(
            own.links() || (root.links() && original instanceof Group),
            own.attributes() || root.attributes());
  }

  /** Lets a new dataset take the name of a bare dimension whose coordinates it can be. */
  static void beforeDataset(Group group, String path, Shape shape) {
    NetcdfUpkeep upkeep = of(group.handle.scope);
    if (upkeep != null
        && shape.rank() == 1
        && !Names.split(Name.of(path)).isEmpty()
        && group.contains(path)) {
      Place place = PathResolver.existing(group.handle, path);
      if (place.link() instanceof Link.Hard hard
          && place.group().scope == upkeep.scope
          && upkeep.takes(hard.target(), shape)
          && group.dataset(path).shape().canGrow() == shape.canGrow()) {
        upkeep.yielding = hard.target();
      }
    }
  }

  private boolean takes(Token bare, Shape coordinates) {
    Handle handle = new Handle(scope, bare, null);
    if (coordinates.rank() != 1
        || !ScaleAttributes.isDataset(scope, bare)
        || !NetcdfMarks.isBare(handle)) {
      return false;
    }
    Dataset dimension = new Dataset(handle);
    boolean unlimited = coordinates.maxDim(0) == Shape.UNLIMITED;
    return dimension.shape().rank() == 1
        && ((unlimited && dimension.shape().maxDim(0) == Shape.UNLIMITED)
            || (!unlimited && coordinates.dim(0) == Netcdf.length(dimension)));
  }

  /** Frees a name that is taken, if a bare dimension has it and must give way. */
  static boolean vacates(Place place) {
    if (!(place.group().scope instanceof TransactionScope transaction)
        || !(place.link() instanceof Link.Hard hard)) {
      return false;
    }
    NetcdfUpkeep upkeep = transaction.netcdf;
    if (!upkeep.standIns.contains(hard.target()) && !hard.target().equals(upkeep.yielding)) {
      return false;
    }
    upkeep.yielding = null;
    Handle group = place.group();
    for (int suffix = 1; ; suffix++) {
      Name aside = Name.of(place.name() + "_" + suffix);
      if (group.read(view -> view.link(group.token, aside)).isEmpty()) {
        group.apply(same -> same.moveLink(group.token, place.name(), group.token, aside));
        upkeep.displaced.add(new Displaced(place, aside, hard.target()));
        return true;
      }
    }
  }

  /** Gives a new object its group's tracking, and returns it. */
  static Handle afterCreating(Place place, Token token) {
    Scope scope = place.group().scope;
    NetcdfUpkeep upkeep = of(scope);
    Handle made = new Handle(scope, token, place.path());
    if (upkeep != null) {
      scope.apply(place.path(), transaction -> upkeep.adopt(made, place.group()));
    }
    return made;
  }

  private void adopt(Handle made, Handle parent) {
    ObjectKind kind = made.read(view -> view.object(made.token)).kind();
    if (kind != ObjectKind.NAMED_TYPE) {
      made.track(parent.tracking());
    }
    if (kind == ObjectKind.DATASET) {
      admit(new Dataset(made));
    }
    settle();
  }

  /** Runs after a link has been created. */
  static void afterLink(Scope scope) {
    if (scope instanceof TransactionScope transaction) {
      transaction.netcdf.settle();
    }
  }

  /** Makes a dataset that has displaced a bare dimension its coordinates, where it can be. */
  void settle() {
    List<Displaced> pending = List.copyOf(displaced);
    displaced.clear();
    for (Displaced each : pending) {
      Handle group = each.place().group();
      Link link = group.read(view -> view.link(group.token, each.place().name())).orElse(null);
      if (link instanceof Link.Hard hard && canSucceed(each.bare(), hard.target())) {
        succeed(each, new Handle(scope, hard.target(), null));
      } else if (ScaleAttributes.isDataset(scope, each.bare())) {
        warn(
            "variables still use the old dimension "
                + each.place().name()
                + ", which is now "
                + each.aside());
      }
    }
  }

  private void succeed(Displaced displacement, Handle coordinates) {
    Handle bare = new Handle(scope, displacement.bare(), null);
    Handle group = displacement.place().group();
    List<Integer> id = NetcdfMarks.numbers(bare, NetcdfMarks.ID);
    // Where no list names the dimension and the dataset is new to netCDF, the number is all.
    boolean numberIsAll =
        ledger.numbered >= 0
            && id.size() == 1
            && ScaleAttributes.uses(bare).isEmpty()
            && !ScaleAttributes.isScale(coordinates)
            && NetcdfMarks.numbers(coordinates, NetcdfMarks.COORDINATES).isEmpty();
    NetcdfRepair repair = numberIsAll ? null : repair();
    ScaleAttributes.makeScale(coordinates, displacement.place().name().toString());
    group.apply(transaction -> transaction.removeLink(group.token, displacement.aside()));
    scope.noteRemoval();
    if (repair == null) {
      standIns.remove(bare.token);
      NetcdfMarks.putNumbers(coordinates, NetcdfMarks.ID, id);
    } else {
      repair.succeed(bare.token, coordinates.token);
      repair.run();
    }
  }

  private boolean canSucceed(Token bare, Token successor) {
    Handle handle = new Handle(scope, successor, null);
    return ScaleAttributes.isDataset(scope, successor)
        && takes(bare, new Dataset(handle).shape())
        && ScaleAttributes.scales(handle).isEmpty();
  }

  /** Notes that the caller uses a link, which so no longer gives way. */
  static void claim(Place place) {
    if (place.group().scope instanceof TransactionScope transaction
        && place.link() instanceof Link.Hard hard) {
      transaction.netcdf.standIns.remove(hard.target());
    }
  }

  /** Returns what must follow the move of a link. */
  static Runnable beforeMove(Place from, Place to) {
    NetcdfUpkeep upkeep = of(from.group().scope);
    if (upkeep == null || !(from.link() instanceof Link.Hard hard)) {
      return () -> {};
    }
    Handle moved = new Handle(upkeep.scope, hard.target(), null);
    // Dimensions without stored numbers get theirs from the order of the groups.
    boolean harmless =
        from.group().equals(to.group())
            && (ScaleAttributes.isDataset(upkeep.scope, moved.token)
                ? !ScaleAttributes.isScale(moved)
                : upkeep.ledger.numbered >= 0);
    NetcdfRepair repair = harmless ? null : upkeep.repair();
    return () -> {
      if (repair != null) {
        repair.run();
      }
      upkeep.admit(to.path());
      upkeep.settle();
    };
  }

  /** Runs after variables have been deleted. */
  void dropUnusedStandIns() {
    if (standIns.stream()
        .anyMatch(token -> ScaleAttributes.uses(new Handle(scope, token, null)).isEmpty())) {
      repair().run();
    }
  }

  static void afterAttribute(Handle owner, Name name, Datatype type) {
    if (NetcdfMarks.isHidden(name)) {
      reconsider(owner);
      if (owner.scope instanceof TransactionScope transaction) {
        transaction.netcdf.ledger.numbered = -1;
      }
    } else if (!NetcdfTypes.isClassic(type)) {
      NetcdfUpkeep upkeep = of(owner.scope);
      if (upkeep != null) {
        upkeep.admit(type);
      }
    }
  }

  boolean isClassic() {
    return ScaleAttributes.read(scope.root().handle, NetcdfMarks.CLASSIC).isPresent();
  }

  /** Ends a file's claim to the classic model once a type makes it untrue, as ncdump would fail. */
  void admit(Datatype type) {
    if (!NetcdfTypes.isClassic(type)) {
      leaveClassic(type.toString());
    }
  }

  void admit(Dataset variable) {
    admit(variable.type());
    admit(variable.handle.label());
  }

  /** netCDF4 skips the groups of a classic file, and their dimensions confuse it. */
  private void admit(String path) {
    if (path.lastIndexOf('/') > 0) {
      leaveClassic("groups");
    }
  }

  private void leaveClassic(String lacking) {
    if (isClassic()) {
      ScaleAttributes.store(scope.root().handle, NetcdfMarks.CLASSIC, null);
      warn("netCDF's classic model has no " + lacking + ", so the file now has the enhanced model");
    }
  }

  private void warn(String message) {
    scope.file.log(System.Logger.Level.WARNING, message, null);
  }
}
