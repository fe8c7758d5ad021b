package io.github.jvol.h5.write;

import io.github.jvol.connectors.chunk.ByteRange;
import io.github.jvol.connectors.chunk.FlatArrays;
import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.LayoutMessage;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.ElementSource;
import io.github.jvol.space.Region;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Elements inside the layout message. */
final class CompactData implements RawData, ByteRange {
  private final DraftSpace space;
  private final Datatype type;
  private final byte[] bytes;

  CompactData(DraftSpace space, Datatype type, byte[] bytes) {
    this.space = space;
    this.type = type;
    this.bytes = bytes;
  }

  @Override
  public void read(Region region, ElementSink sink) {
    FlatArrays.read(type, this, region, sink);
  }

  @Override
  public void read(long position, ByteBuffer into) {
    into.put(bytes, (int) position, into.remaining());
  }

  @Override
  public void write(Region region, ElementSource source) {
    FlatArrays.write(type, this, region, source);
  }

  @Override
  public void write(long position, ByteBuffer from) {
    from.get(bytes, (int) position, from.remaining());
  }

  @Override
  public long storedBytes() {
    return bytes.length;
  }

  @Override
  public void forEachStored(Shape shape, Consumer<Region> visitor) {
    if (bytes.length > 0) {
      visitor.accept(Region.all(shape));
    }
  }

  @Override
  public void allocate(Region region, ElementSource fill) {}

  @Override
  public HeaderMessage flush() {
    return LayoutMessage.encodeCompact(space.sizes(), bytes);
  }

  @Override
  public void free() {}
}
