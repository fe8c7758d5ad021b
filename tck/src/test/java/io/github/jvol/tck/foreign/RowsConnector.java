package io.github.jvol.tck.foreign;

import static io.github.jvol.type.Datatypes.FLOAT64;

import io.github.jvol.connectors.foreign.ForeignConnector;
import io.github.jvol.connectors.foreign.ForeignFile;
import io.github.jvol.connectors.foreign.ObjectPath;
import io.github.jvol.error.CorruptException;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.ElementSink;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Name;
import io.github.jvol.space.Region;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads text in which each line is a name and its numbers, such as {@code volts 1.5 2.5}. */
public class RowsConnector extends ForeignConnector {
  @Override
  public Descriptor descriptor() {
    return Descriptor.of(SPI_VERSION, "rows", "1.0", "a dataset for each line of a text")
        .withCapabilities(Set.of(Capability.PERSISTENCE));
  }

  @Override
  protected ForeignFile read(Request request) throws IOException {
    Map<Name, Elements> rows = new HashMap<>();
    for (String line : Files.readAllLines(request.path())) {
      String[] words = line.split(" ", -1);
      Elements row = Elements.allocate(FLOAT64, words.length - 1);
      try {
        row.bytes()
            .asDoubleBuffer()
            .put(Stream.of(words).skip(1).mapToDouble(Double::parseDouble).toArray());
      } catch (NumberFormatException e) {
        throw new CorruptException("the row " + words[0] + " is not all numbers", e);
      }
      rows.put(Name.of(words[0]), row);
    }
    return new Rows(ForeignFile.epochOf(request.path()), rows);
  }

  private record Rows(Epoch epoch, Map<Name, Elements> rows) implements ForeignFile {
    @Override
    public Set<Name> members(ObjectPath group) {
      return rows.keySet();
    }

    @Override
    public boolean isGroup(ObjectPath object) {
      return false;
    }

    @Override
    public DatasetInfo dataset(ObjectPath path) {
      return DatasetInfo.contiguous(FLOAT64, Shape.of(rows.get(path.name()).count()));
    }

    @Override
    public void read(ObjectPath path, Region region, ElementSink sink) {
      Elements row = rows.get(path.name());
      region.forEachRun(
          (index, offset, step, count) ->
              sink.put(index, row, (int) offset, (int) step, (int) count));
    }
  }
}
