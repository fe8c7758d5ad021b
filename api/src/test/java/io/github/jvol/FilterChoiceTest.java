package io.github.jvol;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.jvol.error.MissingFilterException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.SequenceType;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class FilterChoiceTest extends MemoryFiles {
  private static final FilterSpec ABSENT = new FilterSpec(400, "absent", false, List.of(7, -1));
  private static final EncodedChunk CHUNK = new EncodedChunk(ByteBuffer.wrap(new byte[] {1, 2}), 0);

  @Test
  void aFilterThatWeLackTakesEncodedChunksAndNoValues() {
    DatasetSpec spec =
        DatasetSpec.of(Datatypes.INT32, 0).unlimited(0).chunks(2).shuffle().filter(ABSENT);
    JvolFile file =
        file(
            root -> {
              Dataset data = root.createDataset("d", spec);
              data.resize(4);
              data.writeChunk(new long[] {1}, CHUNK);
              fails(MissingFilterException.class, "400", () -> data.write(new int[4]));
              fails(MissingFilterException.class, "400", () -> data.append(new int[2]));
            });
    Dataset data = file.root().dataset("d");
    assertArrayEquals(new long[] {4}, data.shape().dims());
    assertEquals(List.of(FilterSpec.of(2, "shuffle", 4), ABSENT), data.filters());
    assertEquals(CHUNK, data.readChunk(1).orElseThrow());
    fails(MissingFilterException.class, "400", data::readInts);
  }

  @Test
  void soDoesOneThatWeOnlyRead() {
    FilterSpec nbit = FilterSpec.of(5, "nbit", 8, 0, 2, 1, 4, 0, 8, 0);
    JvolFile file =
        file(
            root -> {
              Dataset data =
                  root.createDataset("d", DatasetSpec.of(Datatypes.INT32, 2).filter(nbit));
              data.writeChunk(new long[] {0}, CHUNK);
              fails(UnsupportedException.class, "only be read", () -> data.write(new int[2]));
            });
    assertArrayEquals(new int[] {1, 2}, file.root().dataset("d").readInts());
  }

  @Test
  void aDatasetThatCouldNeverGetValuesIsRefused() {
    DatasetSpec spec = DatasetSpec.of(Datatypes.STRING, 2).filter(ABSENT);
    file(root -> fails(MissingFilterException.class, "400", () -> root.createDataset("d", spec)));
  }

  @Test
  void noFilterIsMandatoryOnVariableLengthData() {
    for (Datatype type :
        List.of(Datatypes.STRING, new SequenceType(Datatypes.INT8), Datatypes.INT8)) {
      DatasetSpec spec =
          DatasetSpec.of(type, 2).filter(new FilterSpec(1, "", false, List.of(1))).fletcher32();
      String location = location(type.typeClass().name());
      Dataset data =
          closedLater(Jvol.create(location, root -> root.createDataset("d", spec)))
              .root()
              .dataset("d");
      assertEquals(
          List.of(!type.isPlain(), !type.isPlain()),
          data.filters().stream().map(FilterSpec::optional).toList());
    }
  }

  @Test
  void gzipIsDeflate() {
    DatasetSpec spec = DatasetSpec.of(Datatypes.INT8, 2).filter("gzip", 7);
    assertEquals(
        List.of(FilterSpec.of(1, "deflate", 7)),
        file(root -> root.createDataset("d", spec)).root().dataset("d").filters());
  }
}
