package io.github.jvol.h5.view;

import io.github.jvol.connectors.chunk.ByteRange;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.LongMath;
import io.github.jvol.h5.localheap.LocalHeap;
import io.github.jvol.h5.message.ExternalFilesMessage;
import io.github.jvol.h5.message.ExternalFilesMessage.Segment;
import io.github.jvol.h5.storage.Storage;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A dataset's bytes in raw files beside its own. As in libhdf5, a short file ends in zeros. */
final class ExternalStorage implements ByteRange {
  private final LocalHeap names;
  private final List<Segment> segments;
  private final ReadContext context;

  ExternalStorage(
      AddressSpace space, ExternalFilesMessage message, long bytes, ReadContext context) {
    this.context = context;
    names = new LocalHeap(space, message.heap());
    segments = message.segments();
    long room =
        segments.stream().mapToLong(ExternalStorage::size).reduce(0, LongMath::saturatedAdd);
    if (room < bytes) {
      throw new CorruptException(
          "the external data files hold " + room + " bytes, and the dataset needs " + bytes);
    }
  }

  private static long size(Segment segment) {
    return segment.size() < 0 ? Long.MAX_VALUE : segment.size();
  }

  @Override
  public void read(long position, ByteBuffer into) {
    long skip = position;
    for (Segment segment : segments) {
      int count = (int) Math.max(0, Math.min(into.remaining(), size(segment) - skip));
      if (count > 0) {
        read(segment, skip, into.slice(into.position(), count));
        into.position(into.position() + count);
      }
      skip = Math.max(0, skip - size(segment));
    }
  }

  private void read(Segment segment, long skip, ByteBuffer into) {
    Path path = context.request().neighbour(names.name(segment.name()).toString());
    if (!Files.isRegularFile(path)) {
      throw new NotFoundException("there is no external data file " + path);
    }
    try (Storage file = context.rawFiles().apply(path)) {
      if (skip < file.stamp().size() - segment.offset()) {
        file.read(segment.offset() + skip, into);
      }
    }
    into.put(new byte[into.remaining()]);
  }
}
