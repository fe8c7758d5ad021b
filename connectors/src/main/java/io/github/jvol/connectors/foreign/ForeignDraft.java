package io.github.jvol.connectors.foreign;

import io.github.jvol.connectors.chunk.ChunkStore;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Name;
import io.github.jvol.spi.Request;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.Map;
import java.util.Optional;

/**
 * A file that a {@link ForeignConnector} is making. The base carries out the transaction, with its
 * metadata in the heap. At the commit it hands over each object that is left, a group before its
 * members.
 */
public interface ForeignDraft extends Closeable {
  /**
   * Offers a place for a new dataset's encoded chunks, so that they are written only once. The
   * dataset may yet be moved, resized or deleted. By default they wait in a temporary file.
   *
   * @param stored the dataset as it is stored: always chunked, whatever layout it reports
   */
  default Optional<ChunkStore> stage(DatasetInfo stored) throws IOException {
    return Optional.empty();
  }

  /** Writes a group. The first is the root. */
  void putGroup(ObjectPath path, Map<Name, AttributeData> attributes) throws IOException;

  /** Writes a dataset. */
  void putDataset(ObjectPath path, Map<Name, AttributeData> attributes, StagedDataset dataset)
      throws IOException;

  /**
   * Gives the finished file its name, atomically, and durably if {@link Request#sync}. Unless
   * replacing, it fails with a {@link FileAlreadyExistsException} if the name was taken meanwhile.
   */
  void publish() throws IOException;

  /** Removes what was written, unless it has been published. It is called once. */
  @Override
  void close() throws IOException;
}
