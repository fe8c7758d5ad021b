package io.github.jvol.mpi;

import io.github.jvol.error.UnsupportedException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * What a launcher has told a process. A library that cannot talk to that launcher does not fail: it
 * makes each process rank 0 of 1, and all then write the same file.
 */
record Launch(Map<String, String> environment) {
  /** The innermost launcher comes first, since it passes on the variables of one around it. */
  private static final List<String> SIZES =
      List.of("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE");

  /** These may describe a job that only started the launcher, so they count for a lone rank. */
  private static final List<String> JOB_SIZES = List.of("SLURM_STEP_NUM_TASKS", "FLUX_JOB_SIZE");

  private static final List<String> RANKS =
      List.of("PMIX_RANK", "PMI_RANK", "PMI_ID", "PALS_RANKID", "ALPS_APP_PE");

  /**
   * Fails if MPI has not found the ranks that were launched.
   *
   * @param speaksPmix whether the library is a client of PMIx, which does not tell how many there
   *     are in the environment
   */
  void check(int size, BooleanSupplier speaksPmix) {
    Optional<String> told = first(SIZES).or(() -> size == 1 ? first(JOB_SIZES) : Optional.empty());
    Optional<String> rank = first(RANKS);
    if (told.isPresent()) {
      if (!told.get().equals(Integer.toString(size))) {
        throw refusal("started %s ranks, but the MPI library finds %d".formatted(told.get(), size));
      }
    } else if (size == 1 && rank.isPresent()) {
      if (!rank.get().equals("0")) {
        throw refusal("made this rank " + rank.get() + ", but the MPI library finds only one");
      } else if (environment.containsKey("PMIX_RANK") && !speaksPmix.getAsBoolean()) {
        throw refusal("speaks PMIx, but the MPI library does not, and finds only one rank");
      }
    }
  }

  private Optional<String> first(List<String> variables) {
    return variables.stream().filter(environment::containsKey).findFirst().map(environment::get);
  }

  private static UnsupportedException refusal(String what) {
    return new UnsupportedException(
        "the launcher " + what + "; set JVOL_MPI_LIBRARY to the launcher's own");
  }
}
