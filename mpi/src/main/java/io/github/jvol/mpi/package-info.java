/**
 * Ranks as MPI processes, on the system's MPICH or Open MPI through JNA. Start at {@link
 * io.github.jvol.mpi.MpiRanks}.
 */
package io.github.jvol.mpi;
