package io.github.jvol;

import static io.github.jvol.ScaleAttributes.DIMENSION_LIST;
import static io.github.jvol.ScaleAttributes.REFERENCE_LIST;

import io.github.jvol.ScaleAttributes.Use;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.Token;
import io.github.jvol.model.Tracking;
import io.github.jvol.type.Datatype;
import java.util.ArrayList;
import java.util.Collection;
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
 * The dimension scales' side of a copy. An attachment with both ends copied joins the copies.
 * Within a file, a copied dataset is also attached to the scales that were not copied. Any other
 * attachment is left out on both sides. A whole file's copy into an empty root stays exact.
 */
final class ScaleCopy {
  private static final Set<Name> DIMENSIONAL =
      Set.of(ScaleAttributes.CLASS, DIMENSION_LIST, NetcdfMarks.ID, NetcdfMarks.COORDINATES);

  private final Scope source;
  private final Scope target;
  private final Set<Token> copied;
  private final boolean sameFile;
  private final boolean whole;
  private final @Nullable NetcdfUpkeep netcdf;
  private boolean exact;

  /** The scales of each copied dataset that has some which were not copied. */
  private final Map<Token, List<List<Token>>> reachingOut = new LinkedHashMap<>();

  private final Set<Token> lostScales = new HashSet<>();
  private final Set<Datatype> types = new LinkedHashSet<>();
  private boolean counted;
  private @Nullable NetcdfCensus sourceCensus;
  private @Nullable NetcdfRepair repair;

  /** The set of copied objects is complete before any other call. */
  ScaleCopy(Node top, Scope target, Set<Token> copied, boolean sameFile) {
    source = Handle.of(top).scope;
    this.target = target;
    this.copied = copied;
    this.sameFile = sameFile;
    whole = top.token().equals(source.root().token());
    netcdf = NetcdfUpkeep.of(target);
  }

  /** Notes that the top's content goes into a group that is empty. */
  void intoEmpty(Group group) {
    exact = whole && netcdf == null && group.token().equals(target.root().token());
  }

  /** Notes the group of the top's copy. Beside its original, a variable has the same dimensions. */
  void into(Handle group, Node top) {
    counted =
        netcdf != null
            && source == target
            && top instanceof Dataset dataset
            && !ScaleAttributes.isScale(dataset.handle)
            && group
                .read(view -> view.link(group.token, Name.of(dataset.name())))
                .equals(Optional.of(new Link.Hard(dataset.token())));
  }

  boolean isExact() {
    return exact;
  }

  Tracking tracking(CopyItem item) {
    return netcdf == null ? item.tracking : netcdf.tracking(item.node);
  }

  /** Returns what to copy of an attribute, or null to leave it out. */
  @Nullable AttributeData attribute(Node owner, Name name, AttributeData data) {
    if (netcdf != null && !NetcdfMarks.isHidden(name)) {
      types.add(data.values().type());
    }
    if (exact || !(owner instanceof Dataset)) {
      return netcdf != null && name.equals(NetcdfMarks.CLASSIC) ? null : data;
    }
    if (!counted && DIMENSIONAL.contains(name)) {
      count();
    }
    if (name.equals(REFERENCE_LIST)) {
      List<Use> uses = ScaleAttributes.uses(data);
      List<Use> kept = uses.stream().filter(use -> copied.contains(use.dataset())).toList();
      return kept.equals(uses) ? data : ScaleAttributes.ofUses(data.values().type(), kept);
    }
    return name.equals(DIMENSION_LIST) ? scales(owner.token(), data) : data;
  }

  /** Learns both files' netCDF dimensions while no copy has ids that could be mistaken. */
  private void count() {
    counted = true;
    if (netcdf != null || NetcdfMarks.isNetcdf(source)) {
      sourceCensus = NetcdfCensus.of(source);
      repair = netcdf != null ? netcdf.repair() : NetcdfRepair.ofCopies(target);
    }
  }

  private @Nullable AttributeData scales(Token dataset, AttributeData data) {
    List<List<Token>> axes = ScaleAttributes.scales(data);
    if (axes.stream().allMatch(copied::containsAll)) {
      return data;
    }
    List<List<Token>> kept = new ArrayList<>();
    for (List<Token> scales : axes) {
      kept.add(scales.stream().filter(scale -> copied.contains(scale) || stays(scale)).toList());
      scales.stream()
          .filter(scale -> !kept.get(kept.size() - 1).contains(scale))
          .forEach(lostScales::add);
    }
    reachingOut.put(dataset, kept);
    return ScaleAttributes.ofScales(data.values().type(), kept);
  }

  private boolean stays(Token scale) {
    return sameFile
        && ScaleAttributes.isDataset(target, scale)
        && ScaleAttributes.isScale(new Handle(target, scale, null));
  }

  /** Runs once everything has been copied. */
  void finish(Collection<CopyItem> items, Map<Token, Handle> copies) {
    Attachments lists = new Attachments(target);
    reachingOut.forEach(
        (dataset, axes) -> {
          Token copy = Objects.requireNonNull(copies.get(dataset)).token;
          for (int axis = 0; axis < axes.size(); axis++) {
            for (Token scale : axes.get(axis)) {
              if (!copied.contains(scale)) {
                lists.attach(new Use(copy, axis), scale);
              }
            }
          }
        });
    lists.store();
    if (repair != null
        && sourceCensus != null
        && (repair.addCopies(sourceCensus, copies, sameFile) || netcdf != null)) {
      repair.run();
    } else {
      dropLostDimensions(copies);
    }
    if (netcdf == null) {
      NetcdfUpkeep.reconsider(target.root().handle);
      return;
    }
    for (CopyItem item : items) {
      if (item.node instanceof Dataset) {
        netcdf.admit(new Dataset(Objects.requireNonNull(copies.get(item.node.token()))));
      }
    }
    types.forEach(netcdf::admit);
    netcdf.settle();
  }

  /** Keeps netCDF from looking for dimensions by numbers that mean nothing in the target. */
  private void dropLostDimensions(Map<Token, Handle> copies) {
    NetcdfCensus census = sourceCensus;
    copies.forEach(
        (original, copy) -> {
          if ((!sameFile && reachingOut.containsKey(original))
              || (census != null
                  && census.dimensionsOf(original).stream()
                      .anyMatch(each -> !copied.contains(each.scale().token)))) {
            NetcdfMarks.forgetDimensions(copy);
          }
        });
    if (!lostScales.isEmpty()) {
      target.file.log(
          System.Logger.Level.WARNING,
          lostScales.size()
              + " dimension scales were not copied, so the copy is not attached to them",
          null);
    }
  }
}
