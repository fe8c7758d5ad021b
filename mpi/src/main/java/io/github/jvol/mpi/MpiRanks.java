package io.github.jvol.mpi;

import io.github.jvol.error.InvalidException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.spi.Communicator;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Ranks as the processes that {@code mpiexec} started, on the system's MPICH or Open MPI. The
 * library is the one that belongs to the launcher, unless {@code JVOL_MPI_LIBRARY} names a file.
 *
 * <pre>{@code
 * MpiRanks.run(ranks -> System.out.println(ranks.rank() + " of " + ranks.size()));
 * }</pre>
 */
public final class MpiRanks {
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private MpiRanks() {}

  /** Tells whether an MPI launcher started this process. It loads no library. */
  public static boolean isLaunched() {
    return Flavour.launching(System.getenv()).isPresent();
  }

  /** Runs this process's rank; see {@link #call}. */
  public static void run(Consumer<Communicator> work) {
    call(
        ranks -> {
          work.accept(ranks);
          return true;
        });
  }

  /**
   * Starts MPI, runs this process's rank, and ends MPI once all ranks have ended. MPI can be
   * started only once in a process. Without a launcher there is one rank.
   *
   * @throws UnsupportedException with what to install, if there is no MPI library; or if the
   *     library does not find the launcher's ranks, or cannot be called from several threads in
   *     turn
   */
  public static <T> T call(Function<Communicator, T> work) {
    Library library = Library.load(System.getenv());
    if (STARTED.getAndSet(true)) {
      throw new InvalidException("MPI can be started only once in a process");
    }
    try (MpiTransport transport = new MpiTransport(library)) {
      new Launch(System.getenv()).check(transport.size(), library::speaksPmix);
      return Communicator.run(transport, work);
    }
  }
}
