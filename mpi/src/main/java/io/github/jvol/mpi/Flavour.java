package io.github.jvol.mpi;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The two families of MPI, whose binary interfaces differ. */
@SuppressWarnings("ImmutableEnumChecker") // The lists are from List.of.
enum Flavour {
  OPEN_MPI(
      "Open MPI",
      "openmpi-bin",
      List.of("libmpi.so.40", "libmpi.40.dylib"),
      List.of("OMPI_COMM_WORLD_SIZE", "PMIX_RANK")),
  MPICH(
      "MPICH",
      "mpich",
      List.of("libmpich.so.12", "libmpi.so.12", "libmpi.12.dylib"),
      List.of("PMI_SIZE", "PMI_RANK"));

  private final String title;
  private final String debianPackage;
  private final List<String> files;

  /** What its launcher sets. */
  private final List<String> variables;

  Flavour(String title, String debianPackage, List<String> files, List<String> variables) {
    this.title = title;
    this.debianPackage = debianPackage;
    this.files = files;
    this.variables = variables;
  }

  /** Tells from a process's environment whose launcher started it. */
  static Optional<Flavour> launching(Map<String, String> environment) {
    return Stream.of(values())
        .filter(flavour -> flavour.variables.stream().anyMatch(environment::containsKey))
        .findFirst();
  }

  List<String> files() {
    return files;
  }

  String advice() {
    return title + " (on Debian: apt-get install " + debianPackage + ")";
  }
}
