package io.github.jvol.h5.write;

import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.h5.storage.FileStorage;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.testing.VariedCommits;
import io.github.jvol.spi.Connector;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** The native connector over a file whose reads and writes a test is told of. */
final class WatchedStorage {
  /** Hears of each call, after it has returned, from one thread at a time. */
  interface Watcher {
    void moved(boolean written, long position, int bytes) throws IOException;
  }

  private WatchedStorage() {}

  static JvolFile edit(Path file, Watcher watcher) {
    Connector connector =
        VariedCommits.connectorOf(() -> watched(FileStorage.open(file, true), watcher));
    return Jvol.edit(Location.of(connector, file.toString()).with("sync", "false"));
  }

  private static Storage watched(Storage file, Watcher watcher) {
    return (Storage)
        Proxy.newProxyInstance(
            Storage.class.getClassLoader(),
            new Class<?>[] {Storage.class},
            (proxy, method, arguments) -> {
              int bytes =
                  method.getParameterCount() == 2 ? ((ByteBuffer) arguments[1]).remaining() : 0;
              try {
                Object result = method.invoke(file, arguments);
                if (bytes > 0) {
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
