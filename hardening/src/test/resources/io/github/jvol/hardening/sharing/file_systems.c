/* Preloaded, this makes the local disk answer like the file system that $IMITATE names.
 *
 *   no-locks        every lock gives ENOSYS, as on Lustre without the option flock
 *   nfs-locks       flock is an fcntl lock on the whole file, as on NFS and SMB
 *   old-kernel      there are no locks of open file descriptions
 *   no-privileges   permissions hold for root too, as on an NFS mount that squashes root
 *   no-folder-sync  syncing a folder gives EINVAL, as on some SMB mounts
 *   failing-sync    syncing a folder gives EIO
 *   other-device    files named *.h5 are on a device with another number, as on another client
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static int imitates(const char *kind) {
  const char *wanted = getenv("IMITATE");
  return wanted != NULL && strcmp(wanted, kind) == 0;
}

__attribute__((constructor)) static void drop_privileges(void) {
  struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
  struct __user_cap_data_struct none[2] = {0};
  if (imitates("no-privileges") && syscall(SYS_capset, &header, none) != 0) abort();
}

static int fail(int number) {
  errno = number;
  return -1;
}

int fcntl64(int descriptor, int command, ...) {
  va_list rest;
  va_start(rest, command);
  void *argument = va_arg(rest, void *);
  va_end(rest);
  int of_description = command == F_OFD_GETLK || command == F_OFD_SETLK;
  if (imitates("no-locks") && (of_description || command == F_SETLK || command == F_SETLKW)) {
    return fail(ENOSYS);
  }
  if (imitates("old-kernel") && of_description) {
    return fail(EINVAL);
  }
  return REAL(fcntl64)(descriptor, command, argument);
}

int fcntl(int descriptor, int command, ...) __attribute__((alias("fcntl64")));

int flock(int descriptor, int operation) {
  if (imitates("nfs-locks")) {
    struct flock whole = {.l_type = F_RDLCK};
    if (operation & LOCK_EX) whole.l_type = F_WRLCK;
    if (operation & LOCK_UN) whole.l_type = F_UNLCK;
    return fcntl64(descriptor, F_OFD_SETLK, &whole);
  }
  return imitates("no-locks") ? fail(ENOSYS) : REAL(flock)(descriptor, operation);
}

int fsync(int descriptor) {
  struct stat status;
  if (fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode)) {
    if (imitates("no-folder-sync")) return fail(EINVAL);
    if (imitates("failing-sync")) return fail(EIO);
  }
  return REAL(fsync)(descriptor);
}

static int device_shift(const char *path) {
  return imitates("other-device") && strstr(path, ".h5") != NULL;
}

int stat64(const char *path, struct stat64 *status) {
  int result = REAL(stat64)(path, status);
  if (result == 0) status->st_dev += device_shift(path);
  return result;
}

int statx(int folder, const char *path, int flags, unsigned mask, struct statx *status) {
  int result = REAL(statx)(folder, path, flags, mask, status);
  if (result == 0) status->stx_dev_minor += device_shift(path);
  return result;
}
