package io.github.jvol;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.Name;
import io.github.jvol.model.VirtualMapping;
import io.github.jvol.spi.StoreView;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.stream.Stream;

/** What a copy does about the sources of virtual datasets. */
final class VirtualCopy {
  private static final int MOST_LISTED = 5;

  private final Node top;
  private final boolean sameFile;

  /** Starts for the copy of a tree. */
  VirtualCopy(Node top, boolean sameFile) {
    this.top = top;
    this.sameFile = sameFile;
  }

  /** Fails unless a dataset whose values are copied has all its sources. */
  static void requireSources(Dataset dataset) {
    List<String> missing = dataset.missingSources();
    if (!missing.isEmpty()) {
      String names = String.join(", ", missing.subList(0, Math.min(MOST_LISTED, missing.size())));
      String what =
          missing.size() == 1
              ? "the virtual source " + names + " is missing"
              : missing.size() + " virtual sources are missing, such as " + names;
      throw dataset.handle.scope.locate(
          new NotFoundException(
              what + "; --fill-missing or CopyOptions.fillMissing stores the fill value instead"),
          dataset.path());
    }
  }

  /** Returns a dataset's mappings, with the sources in its own file where the tree's copy is. */
  List<VirtualMapping> moved(Dataset dataset, String topOfCopy) {
    return dataset.mappings().stream().map(mapping -> moved(mapping, topOfCopy)).toList();
  }

  private VirtualMapping moved(VirtualMapping mapping, String topOfCopy) {
    if (!mapping.file().equals(Name.of(VirtualMapping.SAME_FILE))) {
      return mapping;
    }
    boolean whole = top.token().equals(Handle.of(top).read(StoreView::root));
    List<Name> from = whole ? List.of() : pattern(top.path());
    List<Name> to = pattern(topOfCopy);
    List<Name> path = Names.split(mapping.dataset());
    boolean inside = path.size() >= from.size() && path.subList(0, from.size()).equals(from);
    if (!inside && !sameFile) {
      throw new UnsupportedException(
          "the virtual source " + mapping.dataset() + " is not among what is copied");
    } else if (!inside || from.equals(to)) {
      return mapping;
    }
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    for (Name part : Stream.concat(to.stream(), path.stream().skip(from.size())).toList()) {
      joined.write('/');
      joined.writeBytes(part.bytes());
    }
    Name dataset = joined.size() == 0 ? Name.of("/") : Name.of(joined.toByteArray());
    return new VirtualMapping(mapping.file(), dataset, mapping.source(), mapping.target());
  }

  private static List<Name> pattern(String path) {
    return Names.split(Name.of(path.replace("%", "%%")));
  }

  /** Tells whether a copy, whose folder may be another, finds as much as its original. */
  static boolean findsAsMuch(Dataset original, Dataset copy) {
    try {
      return copy.shape().count() >= original.shape().count()
          && (copy.missingSources().isEmpty()
              || copy.missingSources().size() <= original.missingSources().size());
    } catch (DeniedException | CorruptException | UnsupportedException e) {
      return false;
    }
  }
}
