package io.github.jvol.hardening;

import io.github.jvol.Digest;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.connectors.kv.KeyValueConnector;
import io.github.jvol.connectors.kv.KeyValueStore;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Request;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Prints the digest of a frozen file, or why it is refused. It uses only the first release's API,
 * so that it runs on that.
 */
final class ReleasedReader extends KeyValueConnector {
  public static void main(String[] args) {
    Location location =
        args[0].equals("folder")
            ? Location.of(new ReleasedReader(), args[1] + "/frozen")
            : Location.of(args[0], "frozen").with("pool", args[1]);
    try (JvolFile file = Jvol.open(location)) {
      System.out.writeBytes(Digest.of(file.root()).toJson().getBytes(StandardCharsets.UTF_8));
    } catch (UnsupportedException e) {
      System.out.print(e.getMessage());
    }
    System.out.flush();
  }

  @Override
  public Descriptor descriptor() {
    return Descriptor.of(SPI_VERSION, "folder", "1", "reads the example connector's folders");
  }

  @Override
  protected KeyValueStore store(Request request) {
    return new KeyValueStore() {
      @Override
      public byte[] get(String key) throws IOException {
        Path file = request.path().resolve(key);
        return Files.exists(file) ? Files.readAllBytes(file) : null;
      }

      @Override
      public void put(String key, byte[] value) {
        throw Capability.WRITE.refusal();
      }

      @Override
      public void delete(String key) {
        throw Capability.WRITE.refusal();
      }

      @Override
      public List<String> list() {
        throw Capability.WRITE.refusal();
      }

      @Override
      public void sync() {
        throw Capability.WRITE.refusal();
      }

      @Override
      public Closeable tryLock(String name) {
        throw Capability.WRITE.refusal();
      }
    };
  }
}
