package io.github.jvol.h5.write;

import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.ElementSource;
import io.github.jvol.space.Region;
import io.github.jvol.space.Shape;
import java.util.function.Consumer;

/** Where a dataset's elements are kept, as the plain bytes that the file has. */
interface RawData {
  void read(Region region, ElementSink sink);

  void write(Region region, ElementSource source);

  /** Returns how many bytes the elements take. It is 0 only if none was written. */
  long storedBytes();

  /** Visits regions that together hold every stored element of a shape. */
  void forEachStored(Shape shape, Consumer<Region> visitor);

  /**
   * Gives storage to what a write is about to touch, and takes its other elements from a source.
   * Without this call they are copies of the fill value's bytes.
   */
  void allocate(Region region, ElementSource fill);

  /** Writes what is pending, and returns the layout message. */
  HeaderMessage flush();

  /** Frees the elements and their index. */
  void free();
}
