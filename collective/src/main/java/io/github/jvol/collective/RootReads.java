package io.github.jvol.collective;

import io.github.jvol.Dataset;
import io.github.jvol.JvolFile;
import io.github.jvol.Memory;
import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.Elements;
import io.github.jvol.space.Region;
import io.github.jvol.space.RunList;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Communicator;
import java.nio.ByteBuffer;
import java.util.List;

/** Reads through rank 0, from a file that other processes cannot open. */
final class RootReads {
  private static final int BATCH_BYTES = 4 << 20;

  private RootReads() {}

  /** Describes a dataset for {@link #fetch}, or returns nothing if every rank can open the file. */
  static byte[] describe(JvolFile file, String path) {
    Dataset dataset = file.root().dataset(path);
    return file.capabilities().contains(Capability.PERSISTENCE)
        ? new byte[0]
        : DatasetInfo.contiguous(dataset.type(), dataset.shape()).toBytes();
  }

  /** Asks for the selection's runs, a batch at a time. */
  static void fetch(Communicator ranks, DatasetInfo info, Selection selection, Memory into) {
    Region region = selection.within(info.shape());
    ElementSink sink = RankSession.API.sink(into, info.type(), region.count());
    int batch = Math.max(1, BATCH_BYTES / Math.max(8, info.type().size()));
    for (long done = 0; done < region.count(); done += batch) {
      int count = (int) Math.min(batch, region.count() - done);
      ByteWriter runs = new ByteWriter();
      region.forEachRun(
          done, count, (index, offset, step, n) -> runs.number(offset).number(step).number(n));
      ranks.send(0, Exchange.READ, runs.toBuffer());
      ByteBuffer values = ranks.receive(0, Exchange.READ).get(0);
      sink.put(done, Elements.fromBytes(info.type(), count, values), 0, 1, count);
    }
    ranks.send(0, Exchange.READ);
  }

  static void serve(Communicator ranks, Dataset dataset) {
    for (int rank = 1; rank < ranks.size(); ) {
      List<ByteBuffer> request = ranks.receive(rank, Exchange.READ);
      if (request.isEmpty()) {
        rank++;
      } else {
        Region region = regionOf(new ByteReader(request.get(0)), dataset.shape());
        Elements values = Elements.allocate(dataset.type(), region.count());
        RankSession.API.read(dataset, region, values);
        ranks.send(rank, Exchange.READ, ByteBuffer.wrap(values.toBytes()));
      }
    }
  }

  private static Region regionOf(ByteReader in, Shape shape) {
    RunList runs = new RunList(shape);
    while (in.hasMore()) {
      long offset = in.number();
      long step = in.number();
      long count = in.number();
      long length = step == 1 ? count : 1;
      for (long done = 0; done < count; done += length) {
        runs.add(offset + done * step, length);
      }
    }
    return runs.toRegion();
  }
}
