package io.github.jvol;

import io.github.jvol.PathResolver.Place;
import io.github.jvol.ScaleAttributes.Use;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Token;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.StoreView;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The dimension scales' side of deleting a link. It notes the attachments below the link first, and
 * afterwards undoes those that have lost an end; another hard link may have kept it.
 */
final class ScaleRemoval {
  private record Attached(Use use, Token scale) {}

  private final Scope scope;
  private final List<Attached> attached = new ArrayList<>();
  private boolean holdsScale;
  private @Nullable NetcdfUpkeep netcdf;
  private @Nullable NetcdfRepair repair;

  ScaleRemoval(Place place) {
    scope = place.group().scope;
    if (place.link() instanceof Link.Hard hard
        && scope instanceof TransactionScope
        && scope.can(Capability.REFERENCES)) {
      scope.read(place.path(), view -> survey(view, hard.target()));
      netcdf = holdsScale || !attached.isEmpty() ? NetcdfUpkeep.of(scope) : null;
      repair = netcdf != null && holdsScale ? netcdf.repair() : null;
    }
  }

  private boolean survey(StoreView view, Token start) {
    Set<Token> seen = new HashSet<>(Set.of(view.root()));
    Deque<Token> waiting = new ArrayDeque<>(List.of(start));
    while (!waiting.isEmpty()) {
      Token next = waiting.pop();
      if (seen.add(next)) {
        ScaleAttributes.tolerantly(() -> look(view, next, waiting), false);
      }
    }
    return true;
  }

  private boolean look(StoreView view, Token token, Deque<Token> waiting) {
    ObjectKind kind = view.object(token).kind();
    if (kind == ObjectKind.GROUP) {
      for (NamedLink link : view.links(token)) {
        if (link.link() instanceof Link.Hard hard) {
          waiting.push(hard.target());
        }
      }
    } else if (kind == ObjectKind.DATASET) {
      List<Name> names = view.attributeNames(token);
      Handle dataset = new Handle(scope, token, null);
      if (names.contains(ScaleAttributes.CLASS) && ScaleAttributes.isScale(dataset)) {
        holdsScale = true;
        ScaleAttributes.uses(dataset).forEach(use -> attached.add(new Attached(use, token)));
      }
      if (names.contains(ScaleAttributes.DIMENSION_LIST)) {
        List<List<Token>> axes = ScaleAttributes.scales(dataset);
        for (int axis = 0; axis < axes.size(); axis++) {
          for (Token scale : axes.get(axis)) {
            attached.add(new Attached(new Use(token, axis), scale));
          }
        }
      }
    }
    return true;
  }

  /** Runs once the link is gone. */
  void finish() {
    Attachments lists = new Attachments(scope);
    for (Attached each : attached) {
      if (!ScaleAttributes.isDataset(scope, each.scale())
          || !ScaleAttributes.isDataset(scope, each.use().dataset())) {
        ScaleAttributes.tolerantly(() -> lists.detach(each.use(), each.scale()), false);
      }
    }
    lists.store();
    if (repair != null) {
      repair.run();
    } else if (netcdf != null) {
      netcdf.dropUnusedStandIns();
    }
  }
}
