package io.github.jvol.h5.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.jvol.error.UnsupportedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclFileAttributeView;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Passes on who may do what with a file. It opens neither file, since closing one would drop the
 * process's locks on it.
 */
final class FileAccess {
  /** Linux's limit for a list of names, and for a value. */
  private static final int MAX_BYTES = 1 << 16;

  private FileAccess() {}

  /**
   * Gives one file the owner, group, mode, access control list and extended attributes of another.
   */
  static void copy(Path from, Path to) throws IOException {
    if (OpenFile.WINDOWS) {
      AclFileAttributeView old = Files.getFileAttributeView(from, AclFileAttributeView.class);
      Files.getFileAttributeView(to, AclFileAttributeView.class).setAcl(old.getAcl());
      return;
    }
    Map<String, Object> old = Files.readAttributes(from, "unix:nlink,uid,gid,mode");
    if (!Integer.valueOf(1).equals(old.get("nlink"))) {
      throw new UnsupportedException(
          "the file has %s hard links, and the others would keep the old file"
              .formatted(old.get("nlink")));
    }
    // The mode is last, since a change of owner clears some of its bits.
    for (String key : List.of("uid", "gid", "mode")) {
      if (!Files.getAttribute(to, "unix:" + key).equals(old.get(key))) {
        Files.setAttribute(to, "unix:" + key, old.get(key));
      }
    }
    if (WriterLock.hasLibc()) {
      copyExtended(Libc.nameOf(from), Libc.nameOf(to));
    }
  }

  /** These include the access control list, also one that the new file has from its folder. */
  private static void copyExtended(byte[] from, byte[] to) {
    Map<String, byte[]> wanted = extended(from);
    Map<String, byte[]> present = extended(to);
    for (String name : present.keySet()) {
      if (!wanted.containsKey(name)) {
        check(Libc.removexattr(to, terminated(name)), name);
      }
    }
    wanted.forEach(
        (name, value) -> {
          if (!Arrays.equals(value, present.get(name))) {
            check(Libc.setxattr(to, terminated(name), value, value.length, 0), name);
          }
        });
  }

  private static Map<String, byte[]> extended(byte[] path) {
    byte[] buffer = new byte[MAX_BYTES];
    // A file system without them fails.
    int length = (int) Math.max(0, Libc.listxattr(path, buffer, buffer.length));
    Map<String, byte[]> attributes = new HashMap<>();
    for (String name : new String(buffer, 0, length, ISO_8859_1).split("\0", -1)) {
      // The kernel's own hashes and signatures belong to the content.
      if (!name.isEmpty() && !name.equals("security.ima") && !name.equals("security.evm")) {
        long size = check(Libc.getxattr(path, terminated(name), buffer, buffer.length), name);
        attributes.put(name, Arrays.copyOf(buffer, (int) size));
      }
    }
    return attributes;
  }

  private static byte[] terminated(String name) {
    return (name + "\0").getBytes(ISO_8859_1);
  }

  private static long check(long result, String name) {
    if (result < 0) {
      throw new UnsupportedException("the file's extended attribute " + name + " cannot be kept");
    }
    return result;
  }
}
