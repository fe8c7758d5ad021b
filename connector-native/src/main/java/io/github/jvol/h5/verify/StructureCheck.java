package io.github.jvol.h5.verify;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.btree1.BTree1;
import io.github.jvol.h5.chunkindex.ChunkIndex;
import io.github.jvol.h5.dense.CatalogKind;
import io.github.jvol.h5.dense.DenseStorage;
import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.BlockVisitor;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.message.DenseInfo;
import io.github.jvol.h5.message.LayoutMessage;
import io.github.jvol.h5.object.Hdf5File;
import io.github.jvol.h5.object.StoredDataset;
import io.github.jvol.h5.object.StoredLinks;
import io.github.jvol.h5.objectheader.ObjectHeader;
import io.github.jvol.h5.symboltable.SymbolTable;
import io.github.jvol.model.Link;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Token;
import io.github.jvol.space.Shape;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Walks every structure of some objects, and of the file itself, and notes who claims which bytes.
 */
public final class StructureCheck {
  private final Hdf5File file;
  private final AddressSpace space;
  private final Map<Token, String> faults = new LinkedHashMap<>();
  private final Map<Token, Long> links = new HashMap<>();
  private final Map<Token, Long> holders = new HashMap<>();
  private final Claims claims = new Claims();

  private StructureCheck(Hdf5File file) {
    this.file = file;
    space = file.space();
  }

  /** Returns the first fault of each object that has one. The file's own are the root's. */
  public static Map<Token, String> run(Hdf5File file, List<Token> objects) {
    // A writer in SWMR mode changes these structures as they are read.
    return file.space().isLive() ? Map.of() : new StructureCheck(file).check(objects);
  }

  private Map<Token, String> check(List<Token> objects) {
    Token root = new Token(file.superblock().root());
    attempt(root, blocks -> file.extension().verify(blocks));
    attempt(root, blocks -> file.sharedMessages().verify(blocks));
    objects.forEach(object -> attempt(object, blocks -> object(object, blocks)));
    // A count may be higher: types are held by datasets too, and programs can add to it.
    holders.forEach(
        (object, count) -> {
          long found = links.getOrDefault(object, 0L);
          if (found > count) {
            faults.putIfAbsent(
                object, "its header counts " + count + " links to it, and there are " + found);
          }
        });
    claims.forEachOverlap(faults::putIfAbsent);
    return faults;
  }

  private void attempt(Token object, Consumer<BlockVisitor> check) {
    try {
      check.accept(
          (address, size) -> {
            if (size > 0) {
              space.checkValues("storage", address, size);
              claims.add(object, address, size);
            }
          });
    } catch (CorruptException e) {
      faults.putIfAbsent(object, e.reason());
    } catch (UnsupportedException e) {
      // Reading the object has told of that.
    }
  }

  private void object(Token object, BlockVisitor blocks) {
    ObjectHeader header = file.header(object.value());
    header.verify(blocks);
    holders.put(object, header.holders());
    for (CatalogKind kind : CatalogKind.values()) {
      DenseInfo info = kind.info(header);
      if (info != null && info.isDense()) {
        new DenseStorage(space, kind, info).verify(info, blocks);
      }
    }
    if (header.kind() == ObjectKind.GROUP) {
      StoredLinks group = new StoredLinks(file, header);
      group.forEach(
          message -> {
            if (message.link() instanceof Link.Hard hard) {
              links.merge(hard.target(), 1L, Long::sum);
            }
          });
      SymbolTable table = group.table();
      if (table != null) {
        table.verify(blocks);
      }
    } else if (header.kind() == ObjectKind.DATASET) {
      dataset(header, StoredDataset.read(file, header), blocks);
    }
  }

  private void dataset(ObjectHeader header, StoredDataset dataset, BlockVisitor blocks) {
    if (dataset.layout() instanceof LayoutMessage.Contiguous flat
        && dataset.external() == null
        && flat.address() != Sizes.UNDEFINED) {
      blocks.block(flat.address(), dataset.bytes());
    } else if (dataset.layout() instanceof LayoutMessage.Chunked layout
        && layout.address() != Sizes.UNDEFINED) {
      ChunkIndex index = dataset.index(file);
      if (layout.index() == LayoutMessage.IndexType.BTREE_1) {
        BTree1.ofChunks(space, layout.address(), layout.chunk().rank()).verify(blocks);
      } else {
        index.forEachBlock(blocks);
      }
      index.forEach(
          (position, chunk) -> {
            boolean outside =
                IntStream.range(0, position.length)
                    .anyMatch(
                        d ->
                            dataset.shape().maxDim(d) != Shape.UNLIMITED
                                && (position[d] < 0
                                    || position[d]
                                        > dataset.shape().maxDim(d) / layout.chunk().dim(d)));
            if (outside || !chunk.equals(index.find(position))) {
              throw header.corrupt(
                  "lists the chunk "
                      + Arrays.toString(position)
                      + (outside
                          ? " beyond its shape"
                          : ", but a search of its index does not lead there"));
            }
            blocks.block(chunk.address(), chunk.size());
          });
    }
  }
}
