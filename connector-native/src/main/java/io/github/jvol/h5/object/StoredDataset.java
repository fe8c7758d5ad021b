package io.github.jvol.h5.object;

import io.github.jvol.h5.chunkindex.ChunkIndex;
import io.github.jvol.h5.element.ElementDecoder;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.LongMath;
import io.github.jvol.h5.message.DataspaceMessage;
import io.github.jvol.h5.message.ExternalFilesMessage;
import io.github.jvol.h5.message.FillValueMessage;
import io.github.jvol.h5.message.FilterPipelineMessage;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.LayoutMessage;
import io.github.jvol.h5.message.MessageType;
import io.github.jvol.h5.message.SharedMessage;
import io.github.jvol.h5.message.StoredType;
import io.github.jvol.h5.objectheader.ObjectHeader;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.model.Layout;
import io.github.jvol.model.Token;
import io.github.jvol.space.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The messages of a dataset's header, read and checked against one another.
 *
 * @param namedType the named type that the type is, if any
 * @param shape as stored; a virtual dataset's real extent may depend on its sources
 * @param filters empty unless the layout is chunked
 */
public record StoredDataset(
    StoredType type,
    @Nullable Token namedType,
    Shape shape,
    LayoutMessage layout,
    List<FilterSpec> filters,
    FillValueMessage fill,
    @Nullable ExternalFilesMessage external) {

  /** Reads the dataset with this header. */
  public static StoredDataset read(Hdf5File file, ObjectHeader header) {
    HeaderMessage typeMessage = header.require(MessageType.DATATYPE);
    StoredType type = file.type(typeMessage);
    Shape shape = DataspaceMessage.read(file.body(header.require(MessageType.DATASPACE)));
    LayoutMessage layout = LayoutMessage.read(header.require(MessageType.LAYOUT).body());
    List<FilterSpec> filters = List.of();
    if (layout instanceof LayoutMessage.Chunked chunked) {
      if (chunked.chunk().rank() != shape.rank()) {
        throw header.corrupt("has chunks that do not suit its shape");
      }
      // Some programs record another size, and libhdf5 before 2.0 goes by the type alone.
      layout = chunked.withElementSize(type.size());
      HeaderMessage pipeline = header.find(MessageType.FILTER_PIPELINE);
      filters = pipeline == null ? filters : FilterPipelineMessage.read(file.body(pipeline));
    }
    HeaderMessage external =
        layout instanceof LayoutMessage.Contiguous ? header.find(MessageType.EXTERNAL_FILES) : null;
    return new StoredDataset(
        type,
        SharedMessage.namedType(typeMessage),
        shape,
        layout,
        filters,
        fill(file, header),
        external == null ? null : ExternalFilesMessage.read(external.body()));
  }

  private static FillValueMessage fill(Hdf5File file, ObjectHeader header) {
    HeaderMessage message = header.find(MessageType.FILL_VALUE);
    if (message != null) {
      return FillValueMessage.read(file.body(message));
    }
    HeaderMessage old = header.find(MessageType.OLD_FILL_VALUE);
    return old == null ? FillValueMessage.ABSENT : FillValueMessage.readOld(file.body(old));
  }

  /** Returns the stored element that unwritten ones read as, or null for zero bytes. */
  public @Nullable Cursor fillBytes() {
    Cursor value = fill.value();
    // libhdf5 fills the gaps of a virtual dataset whatever the fill time.
    boolean never =
        fill.fillTime() == FillValueMessage.NEVER && !(layout instanceof LayoutMessage.Virtual);
    if (value == null || never) {
      return null;
    }
    if (value.size() != type.size()) {
      throw value.corrupt("has " + value.size() + " bytes for a type of " + type.size());
    }
    return value.at(0);
  }

  /** Returns the size of all elements as stored without filters, or the largest long. */
  public long bytes() {
    return shape.isCountable()
        ? LongMath.saturatedMultiply(shape.count(), type.size())
        : Long.MAX_VALUE;
  }

  /** Describes the dataset for the SPI. */
  public DatasetInfo info(Hdf5File file) {
    Cursor value = fillBytes();
    return new DatasetInfo(
        type.type(),
        shape,
        kind(),
        layout instanceof LayoutMessage.Chunked chunked ? chunked.chunk() : null,
        filters,
        value == null ? null : new ElementDecoder(file.space()).decode(type, value, 1),
        namedType);
  }

  /** Returns the layout as the SPI names it. */
  public Layout kind() {
    if (layout instanceof LayoutMessage.Contiguous) {
      return external == null ? Layout.CONTIGUOUS : Layout.EXTERNAL;
    }
    if (layout instanceof LayoutMessage.Compact) {
      return Layout.COMPACT;
    }
    return layout instanceof LayoutMessage.Chunked ? Layout.CHUNKED : Layout.VIRTUAL;
  }

  /** Opens the index of a chunked dataset. */
  public ChunkIndex index(Hdf5File file) {
    return ChunkIndex.open(
        file.space(),
        (LayoutMessage.Chunked) layout,
        shape,
        filters.size(),
        file.extension().btreeK().chunks());
  }
}
