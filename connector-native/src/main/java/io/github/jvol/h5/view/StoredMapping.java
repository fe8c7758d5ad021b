package io.github.jvol.h5.view;

import io.github.jvol.h5.element.StoredSelection;
import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Output;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.globalheap.GlobalHeap;
import io.github.jvol.h5.message.LayoutMessage;
import io.github.jvol.model.Name;
import io.github.jvol.model.VirtualMapping;
import io.github.jvol.space.Points;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One mapping of a virtual dataset, as its global heap block holds it (specification III.F).
 *
 * @param file the source's file, or "." for the dataset's own. In both names {@code %b} stands for
 *     the number of a block of the virtual selection, and {@code %%} for a percent sign
 */
public record StoredMapping(
    Name file, Name dataset, StoredSelection source, StoredSelection target) {
  private static final Pattern PLACEHOLDER = Pattern.compile("%[%b]");
  private static final int SHARES_FILE = 1;
  private static final int SHARES_DATASET = 2;
  private static final int IN_SAME_FILE = 4;

  /** Reads the block. Its version 1 lets a mapping borrow the names of an earlier one. */
  static List<StoredMapping> readAll(AddressSpace space, LayoutMessage.Virtual layout) {
    List<StoredMapping> mappings = new ArrayList<>();
    if (layout.collection() == Sizes.UNDEFINED) {
      return mappings;
    }
    Cursor block = GlobalHeap.read(space, layout.collection()).object(layout.index());
    Cursor in = block.slice(block.size(), "list of virtual mappings").verified();
    int version = in.version(0, 1);
    for (long left = in.length(); left > 0; left--) {
      int flags = version == 0 ? 0 : in.u8();
      Name file =
          (flags & IN_SAME_FILE) != 0
              ? Name.of(VirtualMapping.SAME_FILE)
              : (flags & SHARES_FILE) != 0 ? earlier(in, mappings).file() : text(in);
      Name dataset = (flags & SHARES_DATASET) != 0 ? earlier(in, mappings).dataset() : text(in);
      StoredMapping mapping =
          new StoredMapping(file, dataset, StoredSelection.read(in), StoredSelection.read(in));
      if (mapping.target.selection() instanceof Points) {
        throw in.unsupported("maps single points, which libhdf5 refuses too");
      }
      if (mapping.isUnlimited() != (mapping.source.unlimitedAxis() >= 0 ^ mapping.isNumbered())) {
        throw in.corrupt("pairs a limited selection with an unlimited one");
      }
      mappings.add(mapping);
    }
    return mappings;
  }

  /** Returns the block in version 0, which HDF5 1.10 reads. */
  public static byte[] encodeAll(Sizes sizes, List<VirtualMapping> mappings) {
    Output out = new Output(sizes).u8(0).length(mappings.size());
    for (VirtualMapping mapping : mappings) {
      out.bytes(mapping.file().bytes()).u8(0).bytes(mapping.dataset().bytes()).u8(0);
      StoredSelection.encode(mapping.source(), out);
      StoredSelection.encode(mapping.target(), out);
    }
    return out.checksum().toArray();
  }

  VirtualMapping describe() {
    return new VirtualMapping(file, dataset, source.side(), target.side());
  }

  private static Name text(Cursor in) {
    return Name.of(in.terminated());
  }

  private static StoredMapping earlier(Cursor in, List<StoredMapping> mappings) {
    long index = in.length();
    if (index >= mappings.size()) {
      throw in.corrupt("borrows a name from a later mapping");
    }
    return mappings.get((int) index);
  }

  boolean isUnlimited() {
    return target.unlimitedAxis() >= 0;
  }

  /** Tells whether each block of the virtual selection has a source of its own. */
  boolean isNumbered() {
    return !sourceName(0).equals(sourceName(1));
  }

  /** Returns the source of a block; all have the same one unless the mapping is numbered. */
  VirtualSources.SourceName sourceName(long block) {
    return new VirtualSources.SourceName(expand(file, block), expand(dataset, block));
  }

  private static String expand(Name name, long block) {
    return PLACEHOLDER
        .matcher(name.toString())
        .replaceAll(found -> found.group().equals("%%") ? "%" : Long.toString(block));
  }
}
