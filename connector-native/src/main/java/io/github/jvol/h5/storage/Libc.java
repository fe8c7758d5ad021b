package io.github.jvol.h5.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.io.File;
import java.net.URLDecoder;
import java.nio.file.Path;

/**
 * The calls of Linux for the locks, attributes and allocation that Java lacks, with the numbers of
 * x86-64 and AArch64. Its first use loads JNA. Each call for locks returns its result, or the
 * negated error number.
 */
final class Libc {
  static final int EACCES = 13;
  static final int EAGAIN = 11;
  static final int EINVAL = 22;

  static final int READ_LOCK = 0;
  static final int WRITE_LOCK = 1;
  static final int NO_LOCK = 2;

  private static final int EINTR = 4;
  private static final int O_RDWR = 2;
  private static final int O_CLOEXEC = 0x80000;
  private static final int LOCK_SH_NB = 1 | 4;
  private static final int LOCK_UN = 8;
  private static final int F_OFD_GETLK = 36;
  private static final int F_OFD_SETLK = 37;

  static {
    // A user without an account, as in a container, has the home "?", which JNA would create here.
    if (!new File(System.getProperty("user.home", "")).isAbsolute()) {
      System.getProperties().putIfAbsent("jna.tmpdir", System.getProperty("java.io.tmpdir"));
    }
    Native.register(Libc.class, NativeLibrary.getProcess());
  }

  private Libc() {}

  private static native int open(byte[] path, int flags);

  private static native int flock(int descriptor, int operation);

  /** Takes a {@code struct flock} as four words: the type, the start, the length and a process. */
  private static native int fcntl(int descriptor, int command, long[] lock);

  static native int close(int descriptor);

  static native int fallocate(int descriptor, int mode, long position, long bytes);

  static native long listxattr(byte[] path, byte[] names, long size);

  static native long getxattr(byte[] path, byte[] name, byte[] value, long size);

  static native int setxattr(byte[] path, byte[] name, byte[] value, long size, int flags);

  static native int removexattr(byte[] path, byte[] name);

  static native String strerror(int number);

  /** Loads the class, or fails with a {@link LinkageError}. */
  static void load() {}

  /** Returns a path as the system takes it. */
  static byte[] nameOf(Path path) {
    // Only the URI has the name's own bytes; its text loses those that the locale cannot decode.
    String escaped = path.toUri().getRawPath().replace("+", "%2B");
    return (URLDecoder.decode(escaped, ISO_8859_1) + "\0").getBytes(ISO_8859_1);
  }

  static int open(Path path, boolean writable) {
    byte[] name = nameOf(path);
    int result;
    do {
      result = checked(open(name, O_CLOEXEC | (writable ? O_RDWR : 0)));
    } while (result == -EINTR);
    return result;
  }

  /** Takes or drops a shared {@code flock}, without waiting. */
  static int shareFile(int descriptor, boolean held) {
    return checked(flock(descriptor, held ? LOCK_SH_NB : LOCK_UN));
  }

  /** Sets an open file description's lock on a byte, without waiting. */
  static int lockByte(int descriptor, long position, int type) {
    return checked(fcntl(descriptor, F_OFD_SETLK, new long[] {type, position, 1, 0}));
  }

  /** Tells whether another open file description has an {@code fcntl} lock on a byte. */
  static boolean isLocked(int descriptor, long position) {
    long[] lock = {WRITE_LOCK, position, 1, 0};
    return fcntl(descriptor, F_OFD_GETLK, lock) == 0 && (short) lock[0] != NO_LOCK;
  }

  private static int checked(int result) {
    return result < 0 ? -Native.getLastError() : result;
  }
}
