package io.github.jvol.mpi;

import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.IntByReference;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnsupportedException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The few MPI functions that we call. A handle is an int in MPICH and a pointer in Open MPI. */
final class Library {
  private static final String OVERRIDE = "JVOL_MPI_LIBRARY";
  private static final int THREAD_SERIALIZED = 2;
  private static final int MAX_TEXT = 1024;

  /** RTLD_LAZY and RTLD_GLOBAL: Open MPI's plugins look for its symbols in the global scope. */
  private static final int OPEN_FLAGS = Platform.isMac() ? 0x9 : 0x101;

  /** The JVM lives on its SIGSEGV handler. These keep MPI's transports from replacing it. */
  private static final Map<String, String> LEAVE_SIGNALS =
      Map.of(
          "UCX_ERROR_SIGNALS", "",
          "UCX_DEBUG_SIGNO", "0",
          "OMPI_MCA_opal_signal", "",
          "IPATH_NO_BACKTRACE", "1",
          "HFI_NO_BACKTRACE", "1");

  /** JNA unloads a library that is no longer referenced, and MPI's threads would crash. */
  private static final Set<NativeLibrary> LOADED = ConcurrentHashMap.newKeySet();

  private final NativeLibrary library;
  private final Object world;
  private final Object bytes;
  private final Object errorsReturn;
  private final Memory status = new Memory(64);
  private final IntByReference number = new IntByReference();

  private Library(NativeLibrary library) {
    this.library = library;
    LOADED.add(library);
    boolean open = isOpenMpi(library);
    world = open ? library.getGlobalVariableAddress("ompi_mpi_comm_world") : 0x44000000;
    bytes = open ? library.getGlobalVariableAddress("ompi_mpi_byte") : 0x4c00010d;
    errorsReturn = open ? library.getGlobalVariableAddress("ompi_mpi_errors_return") : 0x54000001;
  }

  private static boolean isOpenMpi(NativeLibrary library) {
    try {
      library.getGlobalVariableAddress("ompi_mpi_comm_world");
      return true;
    } catch (UnsatisfiedLinkError e) {
      return false;
    }
  }

  /** Loads the library that suits a process's environment. */
  static Library load(Map<String, String> environment) {
    List<Flavour> flavours =
        Flavour.launching(environment)
            .map(List::of)
            .orElse(List.of(Flavour.MPICH, Flavour.OPEN_MPI));
    String named = environment.getOrDefault(OVERRIDE, "");
    List<String> files =
        named.isEmpty()
            ? flavours.stream().flatMap(flavour -> flavour.files().stream()).toList()
            : List.of(named);
    UnsupportedException missing =
        new UnsupportedException(
            "cannot load an MPI library (tried %s); install %s, or set %s to the library's file"
                .formatted(
                    String.join(", ", files),
                    flavours.stream().map(Flavour::advice).collect(Collectors.joining(" or ")),
                    OVERRIDE));
    for (String file : files) {
      try {
        var setenv = NativeLibrary.getInstance(Platform.C_LIBRARY_NAME).getFunction("setenv");
        LEAVE_SIGNALS.forEach((name, value) -> setenv.invokeInt(new Object[] {name, value, 1}));
        NativeLibrary library =
            NativeLibrary.getInstance(
                file, Map.of(com.sun.jna.Library.OPTION_OPEN_FLAGS, OPEN_FLAGS));
        library.getFunction("MPI_Init_thread");
        return new Library(library);
      } catch (UnsatisfiedLinkError e) {
        missing.addSuppressed(e);
      }
    }
    throw missing;
  }

  void start() {
    call("MPI_Init_thread", null, null, THREAD_SERIALIZED, number);
    int provided = number.getValue();
    if (provided < THREAD_SERIALIZED) {
      end();
      throw new UnsupportedException(
          "the MPI library provides only %s, and jvol needs MPI_THREAD_SERIALIZED; set %s to a build with thread support"
              .formatted(provided == 1 ? "MPI_THREAD_FUNNELED" : "MPI_THREAD_SINGLE", OVERRIDE));
    }
    call("MPI_Comm_set_errhandler", world, errorsReturn);
  }

  /** Tells whether the started library uses PMIx. Open MPI always does, under names of its own. */
  boolean speaksPmix() {
    try {
      return isOpenMpi(library)
          || library.getFunction("PMIx_Initialized").invokeInt(new Object[0]) != 0;
    } catch (UnsatisfiedLinkError e) {
      return false;
    }
  }

  void end() {
    call("MPI_Finalize");
  }

  int rank() {
    call("MPI_Comm_rank", world, number);
    return number.getValue();
  }

  int size() {
    call("MPI_Comm_size", world, number);
    return number.getValue();
  }

  String node() {
    try (Memory text = new Memory(MAX_TEXT)) {
      call("MPI_Get_processor_name", text, number);
      return text.getString(0);
    }
  }

  /** Starts a send, and stores its request in 8 bytes. */
  void startSend(Pointer data, int length, int to, int tag, Pointer request) {
    call("MPI_Isend", data, length, bytes, to, tag, world, request);
  }

  /** Starts a receive of at most so many bytes, and stores its request in 8 bytes. */
  void startReceive(Pointer data, int length, int from, int tag, Pointer request) {
    call("MPI_Irecv", data, length, bytes, from, tag, world, request);
  }

  /** Tells whether a request is complete. It also lets all others make progress. */
  boolean test(Pointer request) {
    call("MPI_Test", request, number, status);
    return number.getValue() != 0;
  }

  private void call(String function, @Nullable Object... arguments) {
    int code = library.getFunction(function).invokeInt(arguments);
    if (code != 0) {
      try (Memory text = new Memory(MAX_TEXT)) {
        text.clear();
        library.getFunction("MPI_Error_string").invokeInt(new Object[] {code, text, number});
        throw new StorageException(function + " failed: " + text.getString(0));
      }
    }
  }
}
