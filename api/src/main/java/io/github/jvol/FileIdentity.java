package io.github.jvol;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Says when two names are one file. It holds within this process, and only between files of one
 * history, which tells apart whatever the file system knows nothing of.
 *
 * @param aliases two names of one file have at least one of them in common
 * @param key what the file system calls the file, if it has such keys
 */
record FileIdentity(List<String> aliases, @Nullable Object key) {
  /** Looks at what a name leads to now. It need not exist, nor be a path. */
  static FileIdentity of(ResolvedLocation target) {
    String name = target.innermost().request().name();
    String connector = target.innermost().connector().descriptor().name();
    try {
      Path real = Path.of(name).toRealPath();
      BasicFileAttributes file = Files.readAttributes(real, BasicFileAttributes.class);
      Object key = file.fileKey();
      // Windows has no keys. There hard links share their time of creation, and copies do not.
      Object shared = key != null ? key : file.creationTime().toInstant();
      return new FileIdentity(List.of(connector + ":" + real, connector + "#" + shared), key);
    } catch (IOException | InvalidPathException e) {
      return new FileIdentity(List.of(connector + ":" + new File(name).getAbsolutePath()), null);
    }
  }

  /** Returns a text that is the same for the usual ways to spell one name. */
  static String spelling(ResolvedLocation target) {
    Path name = target.innermost().request().path();
    try {
      Path folder = name.toAbsolutePath().resolveSibling(".").toRealPath();
      return folder + File.separator + name.getFileName();
    } catch (IOException e) {
      return name.normalize().toString();
    }
  }

  boolean isSameFile(FileIdentity other) {
    return !Collections.disjoint(aliases, other.aliases);
  }

  /** Tells whether a later look at the name shows that it has left this file. */
  boolean isDisplacedBy(FileIdentity now) {
    return !Objects.equals(key, now.key);
  }
}
