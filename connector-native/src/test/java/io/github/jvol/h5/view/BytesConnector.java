package io.github.jvol.h5.view;

import io.github.jvol.Location;
import io.github.jvol.connectors.chunk.ChunkEngine;
import io.github.jvol.error.DeniedException;
import io.github.jvol.h5.NativeConnector;
import io.github.jvol.h5.format.Image;
import io.github.jvol.h5.storage.FileStorage;
import io.github.jvol.model.Epoch;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Connector;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreView;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.UUID;

/** Shows bytes in memory as a read-only file, so that a test can damage them quickly. */
final class BytesConnector implements Connector {
  private static final Epoch EPOCH = new Epoch(new UUID(0, 0), 0, Instant.EPOCH);

  private final byte[] bytes;

  private BytesConnector(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Returns a location for the bytes, whose neighbours are those of a path. */
  static Location locate(Path path, byte[] bytes) {
    return Location.of(new BytesConnector(bytes), path.toString());
  }

  private static Image image(byte[] bytes) {
    return new Image() {
      @Override
      public long size() {
        return bytes.length;
      }

      @Override
      public void read(long position, ByteBuffer into) {
        into.put(bytes, Math.toIntExact(position), into.remaining());
      }
    };
  }

  @Override
  public Descriptor descriptor() {
    return Descriptor.of(SPI_VERSION, "bytes", "test", "an HDF5 file in an array")
        .withCapabilities(EnumSet.allOf(Capability.class));
  }

  @Override
  public Store open(Request request, boolean writable) {
    ChunkEngine engine = new ChunkEngine(request);
    ReadContext context =
        new ReadContext(
            request,
            engine,
            other -> new NativeConnector().open(other, false),
            path -> FileStorage.open(path, false));
    StoreView view = NativeView.open(image(bytes), EPOCH, context);
    return (Store)
        java.lang.reflect.Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "id" -> request.id();
                  case "latest", "view" -> view;
                  case "epochs" -> List.of(EPOCH);
                  case "retention" -> 0L;
                  case "close" -> {
                    engine.close();
                    yield null;
                  }
                  default -> throw new UnsupportedOperationException(method.getName());
                });
  }

  @Override
  public Store create(Request request, boolean replace) {
    throw new DeniedException("read-only");
  }

  @Override
  public void delete(Request request) {
    throw new DeniedException("read-only");
  }
}
