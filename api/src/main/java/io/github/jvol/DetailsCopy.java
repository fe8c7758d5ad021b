package io.github.jvol;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.Detail;
import io.github.jvol.model.Detail.Filling;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Layout;
import io.github.jvol.model.Tracking;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.StoreView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** Takes along what objects have beside their content, or notes that it is lost. */
final class DetailsCopy {
  private final Node source;
  private final Scope target;
  private final CopyOptions options;
  private final CopyLosses losses;

  /** A stack that knows nothing of details passes them on, but may have changed their names. */
  private final boolean keeps;

  DetailsCopy(Node source, Scope target, CopyOptions options, CopyLosses losses) {
    this.source = source;
    this.target = target;
    this.options = options;
    this.losses = losses;
    keeps = target.can(Capability.DETAILS) && Handle.of(source).scope.can(Capability.DETAILS);
  }

  void survey(CopyItem item) {
    Node node = item.node;
    if (!target.can(Capability.CREATION_ORDER) && !item.tracking.equals(Tracking.NONE)) {
      losses.note("creation order", node);
    }
    List<Detail> own = new ArrayList<>(2);
    for (Detail detail : Handle.of(node).read(view -> view.details(node.token()))) {
      if (detail instanceof Filling && becomesOrdinary(node)) {
        continue; // Its times said nothing of storage that it did not have.
      }
      if (keeps && !(detail instanceof Detail.Other)) {
        own.add(detail);
      } else if (!isUsual(detail)) {
        losses.note(noun(detail), node);
      }
    }
    item.details = List.copyOf(own);
  }

  private boolean becomesOrdinary(Node node) {
    return node instanceof Dataset dataset
        && dataset.info().layout() == Layout.VIRTUAL
        && !options.keepsVirtual();
  }

  /** Tells whether a detail only says what the HDF5 library does by default. */
  private static boolean isUsual(Detail detail) {
    return detail instanceof Filling filling
        && filling.allocation() == Filling.Allocation.BY_LAYOUT
        && filling.time() != Filling.Time.NEVER
        && filling.defined();
  }

  private static String noun(Detail detail) {
    if (detail instanceof Detail.Other other) {
      return other.what();
    } else if (detail instanceof Filling filling) {
      return filling.unused() != null
          ? "a fill value that is declared but never written"
          : "when storage is allocated and filled";
    } else if (detail instanceof Detail.Comment) {
      return "a comment";
    }
    return detail instanceof Detail.Times ? "time stamps" : "the declared encoding of a name";
  }

  /** Notes the user block of a whole file, which only the making of the target can give it. */
  void surveyUserBlock() {
    Handle from = Handle.of(source);
    if (source.token().equals(from.read(StoreView::root)) && !hasSameUserBlock(from)) {
      losses.note("the user block", source);
    }
  }

  private boolean hasSameUserBlock(Handle from) {
    try {
      byte[] block = from.read(StoreView::userBlock);
      return block.length == 0 || Arrays.equals(block, target.read("/", StoreView::userBlock));
    } catch (UnsupportedException tooLarge) {
      return false;
    }
  }

  /** Leaves out the source's own details, since its content joins a group that has other. */
  void merge(CopyItem top) {
    for (Detail detail : top.details) {
      if (!(detail instanceof Detail.Times)) {
        losses.note(noun(detail), source);
      }
    }
    top.details = List.of();
  }

  /** Gives a copy, which has its links and attributes, the details of its original. */
  static void put(CopyItem item, Handle copy, UnaryOperator<Elements> translation) {
    for (Detail detail : item.details) {
      Detail translated =
          detail instanceof Filling filling && filling.unused() != null
              ? new Filling(
                  filling.allocation(), filling.time(), true, translation.apply(filling.unused()))
              : detail;
      copy.apply(transaction -> transaction.putDetail(copy.token, translated));
    }
  }
}
