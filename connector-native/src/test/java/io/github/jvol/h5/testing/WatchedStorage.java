package io.github.jvol.h5.testing;

import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.h5.storage.FileStorage;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.spi.Connector;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Storage whose reads and writes a test is told of. */
public final class WatchedStorage {
  /** Hears of each call, after it has returned, from one thread at a time. */
  public interface Watcher {
    void moved(boolean written, long position, ByteBuffer bytes) throws IOException;
  }

  private WatchedStorage() {}

  public static JvolFile edit(Path file, Watcher watcher) {
    Connector connector =
        VariedCommits.connectorOf(() -> of(FileStorage.open(file, true), watcher));
    return Jvol.edit(Location.of(connector, file.toString()).with("sync", "false"));
  }

  public static Storage of(Storage file, Watcher watcher) {
    return (Storage)
        Proxy.newProxyInstance(
            Storage.class.getClassLoader(),
            new Class<?>[] {Storage.class},
            (proxy, method, arguments) -> {
              ByteBuffer bytes =
                  method.getParameterCount() == 2 && arguments[1] instanceof ByteBuffer moved
                      ? moved.slice()
                      : null;
              try {
                Object result = method.invoke(file, arguments);
                if (bytes != null && bytes.hasRemaining()) {
                  synchronized (watcher) {
                    watcher.moved(method.getName().equals("write"), (Long) arguments[0], bytes);
                  }
                }
                return result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
