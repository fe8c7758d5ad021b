package io.github.jvol.mpi;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Starts a main class of these tests under mpiexec, on this machine's shared memory alone. */
enum Mpiexec {
  MPICH("JVOL_MPIEXEC_MPICH", "mpiexec.mpich", "-launcher fork -hosts 127.0.0.1 -iface lo"),
  OPEN_MPI(
      "JVOL_MPIEXEC_OPENMPI",
      "mpiexec.openmpi",
      "--allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader"
          + " --mca oob_tcp_if_include lo");

  record Result(int status, String output) {}

  private final String variable;
  private final String program;
  private final String options;

  Mpiexec(String variable, String program, String options) {
    this.variable = variable;
    this.program = program;
    this.options = options;
  }

  Result run(Path folder, int ranks, Class<?> main, String... arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(System.getenv().getOrDefault(variable, program));
    command.addAll(List.of(options.split(" ")));
    command.addAll(List.of("-n", Integer.toString(ranks)));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx3g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    Path log = Files.createTempFile(folder, "mpiexec", ".log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("UCX_TLS", "self,sm");
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertTrue(process.waitFor(120, TimeUnit.SECONDS), "it hangs: " + Files.readString(log));
      return new Result(process.exitValue(), Files.readString(log));
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
