package io.github.jvol.bench;

import io.github.jvol.Location;
import io.github.jvol.spi.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Every workload. To add one, add it to the list; a peer is a {@link ForkedTask} or a new
 * contender.
 */
final class Workloads {
  private static final Libhdf5 LIBHDF5 = new Libhdf5();
  private static final Contender INFLATE = limit(file -> LowerBounds.inflate());

  private static final Workload CONTIGUOUS =
      Workload.writing(
          "contiguous-write",
          "contiguous.h5",
          0.9,
          jvol(file -> JvolTasks.writeField(file, false)),
          LIBHDF5,
          jhdf(file -> JhdfTasks.writeField(file, false)),
          limit(LowerBounds::writeField));
  private static final Workload DEFLATE =
      Workload.writing(
          "deflate-write",
          "deflate.h5",
          3,
          jvol(file -> JvolTasks.writeField(file, true)),
          LIBHDF5,
          jhdf(file -> JhdfTasks.writeField(file, true)),
          limit(file -> LowerBounds.deflate()));
  private static final Workload OBJECTS =
      Workload.writing(
          "objects-create",
          "objects.h5",
          3,
          jvol(JvolTasks::createObjects),
          LIBHDF5,
          jhdf(JhdfTasks::createObjects));

  private static final Workload ZARR =
      Workload.writing(
          "zarr-write",
          "field.zarr",
          0.9,
          jvol(ZarrField::write),
          new ZarrField("tensorstore"),
          new ZarrField("zarr-python"),
          limit(file -> LowerBounds.zstd()));
  private static final List<Workload> LISTED =
      List.of(
          CONTIGUOUS,
          CONTIGUOUS.reading(
              "contiguous-read",
              0.9,
              jvol(file -> JvolTasks.readField(file, 1)),
              LIBHDF5,
              jhdf(JhdfTasks::readField),
              limit(LowerBounds::readField)),
          DEFLATE,
          DEFLATE.reading(
              "deflate-read",
              3,
              jvol(file -> JvolTasks.readField(file, 1)),
              LIBHDF5,
              jhdf(JhdfTasks::readField),
              INFLATE),
          DEFLATE.reading(
              "strided-read", 3, jvol(file -> JvolTasks.readField(file, 2)), LIBHDF5, INFLATE),
          DEFLATE.reading(
              "box-reads",
              10,
              jvol(file -> JvolTasks.readBoxes(Location.of(file))),
              LIBHDF5,
              jhdf(JhdfTasks::readBoxes),
              INFLATE),
          DEFLATE.reading(
              "box-reads-8mib",
              2.5,
              jvol(file -> JvolTasks.readBoxes(Location.of(file).with(Options.CACHE, 8L << 20))),
              LIBHDF5),
          OBJECTS,
          OBJECTS.reading(
              "objects-walk",
              4,
              jvol(JvolTasks::walkObjects),
              LIBHDF5,
              jhdf(JhdfTasks::walkObjects)),
          ZARR,
          ZARR.reading(
              "zarr-read",
              0.9,
              jvol(ZarrField::read),
              new ZarrField("tensorstore"),
              new ZarrField("zarr-python")),
          Workload.writing(
              "subfiling-write",
              "set",
              0.9,
              jvol(folder -> SubfilingTasks.write(folder, true)),
              new ForkedTask("native", folder -> SubfilingTasks.write(folder, false))),
          Workload.writing(
              "subfiling-read",
              "set",
              0.9,
              jvol(folder -> SubfilingTasks.read(folder, true)),
              new ForkedTask("native", folder -> SubfilingTasks.read(folder, false))),
          Workload.writing(
              "daos-write",
              "bulk",
              0.5,
              jvol(DaosTasks::write),
              new ForkedTask("sqlite", DaosTasks::writeBlobs)),
          Workload.writing(
              "daos-read",
              "bulk",
              0.5,
              jvol(DaosTasks::read),
              new ForkedTask("sqlite", DaosTasks::readBlobs)),
          Workload.writing(
              "daos-overwritten",
              "element",
              0.5,
              jvol(file -> DaosTasks.readElement(file, true)),
              new ForkedTask("written-once", file -> DaosTasks.readElement(file, false))),
          Workload.writing(
              "concat",
              "concat.h5",
              4,
              new ConcatRuns.OnEvents("jvol"),
              new ConcatRuns.OnEvents("h5py")),
          Workload.writing(
              "concat-5000-files",
              "concat-small.h5",
              0.091,
              new ConcatRuns.OnSmallFiles("jvol", 5000),
              new ConcatRuns.OnSmallFiles("500-files", 500)),
          Workload.writing(
              "append-commit",
              "append.h5",
              0.5,
              jvol(file -> JvolTasks.append(file, true)),
              LIBHDF5,
              limit(file -> LowerBounds.write(file, FieldData.APPENDS, 4 * FieldData.ROW))),
          Workload.writing(
              "append-commit-shared",
              "append.h5",
              Double.NaN,
              jvol(file -> JvolTasks.append(file, false)),
              LIBHDF5,
              limit(file -> LowerBounds.write(file, FieldData.APPENDS, 4 * FieldData.ROW))),
          Workload.writing(
              "durable-commits",
              "durable",
              0.9,
              jvol(DurableCommits::jvol),
              new ForkedTask("sqlite-wal", file -> DurableCommits.sqlite(file, "WAL")),
              new ForkedTask("sqlite", file -> DurableCommits.sqlite(file, "DELETE"))),
          Workload.writing(
              "slow-keys",
              "unused.h5",
              0.5,
              jvol(file -> SlowKeys.read()),
              new ForkedTask("waits-alone", file -> SlowKeys.waits())),
          Workload.writing(
              "read-threads",
              "unused.h5",
              Double.NaN,
              jvol(file -> ReadThreads.read(file, true)),
              new ForkedTask("one-thread", file -> ReadThreads.read(file, false))),
          Workload.writing(
              "append-10gib",
              "unused.h5",
              0.8,
              jvol(file -> HistoryTasks.appendTo(file, 10 << 10)),
              new ForkedTask("10mib", file -> HistoryTasks.appendTo(file, 10))),
          Workload.writing(
              "open-100000-epochs",
              "unused.h5",
              0.5,
              jvol(file -> HistoryTasks.open(file, 100_000)),
              new ForkedTask("100-epochs", file -> HistoryTasks.open(file, 100))),
          Workload.writing("retain-size", "retained.h5", Double.NaN, jvol(HistoryTasks::overwrite)),
          RemoteReads.workload("remote-box", "box", "field.h5", 1.2),
          RemoteReads.workload("remote-series", "series", "field.h5", 3),
          RemoteReads.workload("remote-whole", "whole", "field.h5", 3),
          RemoteReads.workload("remote-walk", "walk", "spread.h5", 2),
          RemoteReads.workload("remote-walk-sparse", "walk", "sparse.h5", Double.NaN),
          RemoteReads.workload(
              "remote-netcdf", "all", "netcdf-c/nc_test4/ref_hdf5_compat1.nc", Double.NaN),
          RemoteReads.workload("remote-nexus", "all", "nexus/DLS/i16/538039.nxs", Double.NaN),
          Workload.writing(
              "s3-write",
              "unused",
              2,
              new S3Writes("jvol"),
              new S3Writes("h5py"),
              new S3Writes("jvol-kv"),
              new S3Writes("zarr")),
          Workload.writing(
              "shared-chunks", "shared.h5", 1.5, SharedChunks.JVOL, SharedChunks.LIBHDF5),
          Workload.writing(
              "two-phase",
              "pieces.h5",
              10,
              jvol(file -> TwoPhase.write(file, "on")),
              new ForkedTask("independent", file -> TwoPhase.write(file, "off"))));

  static final List<Workload> ALL =
      Stream.of(LISTED, Everyday.workloads(), Commands.workloads(), SparkRuns.workloads())
          .flatMap(List::stream)
          .toList();

  private Workloads() {}

  static Workload named(String name) {
    return ALL.stream()
        .filter(workload -> workload.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no workload '%s'; the known ones are %s"
                        .formatted(
                            name,
                            ALL.stream().map(Workload::name).collect(Collectors.joining(", ")))));
  }

  private static Contender jvol(Function<Path, Task<?>> task) {
    return new ForkedTask("jvol", task);
  }

  private static Contender limit(Function<Path, Task<?>> task) {
    return new ForkedTask(LowerBounds.NAME, task);
  }

  private static Contender jhdf(Function<Path, Task<?>> task) {
    return new ForkedTask("jhdf", task);
  }
}
