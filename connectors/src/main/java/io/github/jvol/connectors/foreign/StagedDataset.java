package io.github.jvol.connectors.foreign;

import io.github.jvol.connectors.chunk.ChunkStore;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.Token;
import io.github.jvol.space.Region;
import io.github.jvol.spi.StoreView;

/**
 * A finished dataset, for a {@link ForeignDraft} to write: as elements, or as the chunks that it
 * has been cut into.
 */
public final class StagedDataset {
  private final StoreView view;
  private final Token token;
  private final DatasetInfo stored;
  private final ChunkStore chunks;

  StagedDataset(StoreView view, Token token, DatasetInfo stored, ChunkStore chunks) {
    this.view = view;
    this.token = token;
    this.stored = stored;
    this.chunks = chunks;
  }

  /** Describes the dataset as {@link ForeignFile#dataset} must. */
  public DatasetInfo info() {
    return view.dataset(token);
  }

  /** Pushes the selected elements to a sink. The region is not empty. */
  public void read(Region region, ElementSink sink) {
    view.read(token, region, sink);
  }

  /** Describes the dataset as its {@link #chunks} hold it: always chunked. */
  public DatasetInfo stored() {
    return stored;
  }

  /**
   * Returns the chunks that were written: the store from {@link ForeignDraft#stage}, if that gave
   * one.
   */
  public ChunkStore chunks() {
    return chunks;
  }
}
