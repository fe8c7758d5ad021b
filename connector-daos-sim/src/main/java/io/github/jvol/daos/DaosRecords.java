package io.github.jvol.daos;

import io.github.jvol.connectors.chunk.ChunkStore;
import io.github.jvol.connectors.objects.Field;
import io.github.jvol.connectors.objects.Records;
import io.github.jvol.daos.store.Address;
import io.github.jvol.daos.store.Key;
import io.github.jvol.error.CorruptException;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Epoch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The object model's records at one epoch of a container. */
class DaosRecords implements Records {
  private static final int PAGE = 256;

  final EpochIo io;
  private final Epoch epoch;

  DaosRecords(EpochIo io, Epoch epoch) {
    this.io = io;
    this.epoch = epoch;
  }

  @Override
  public final Epoch epoch() {
    return epoch;
  }

  @Override
  public final byte @Nullable [] get(long object, Field field, byte[] name) {
    byte[] value = io.value(Keys.of(object, field, name));
    // A record cannot be empty, so an attribute without elements has none for its value.
    return value == null && field == Field.ATTRIBUTE_VALUE ? new byte[0] : value;
  }

  @Override
  public final void forEach(long object, Field field, BiConsumer<byte[], byte[]> visitor) {
    List<byte[]> names = names(object, field);
    int page = field == Field.ATTRIBUTE_VALUE ? 1 : PAGE; // Only those can be large.
    for (int first = 0; first < names.size(); first += page) {
      List<byte[]> some = names.subList(first, Math.min(names.size(), first + page));
      List<Address> addresses = some.stream().map(name -> Keys.of(object, field, name)).toList();
      Map<Address, byte[]> values = io.values(addresses);
      for (int i = 0; i < some.size(); i++) {
        byte[] value = values.get(addresses.get(i));
        if (value == null) {
          throw new CorruptException("object " + object + " lists a key that has no value");
        }
        visitor.accept(some.get(i), value);
      }
    }
  }

  private List<byte[]> names(long object, Field field) {
    List<byte[]> names = new ArrayList<>();
    if (field == Field.LINK) {
      io.dkeys(object, Keys::isLink, dkey -> names.add(dkey.bytes()));
      return names;
    }
    byte[] prefix = Keys.of(object, field, new byte[0]).akey().bytes();
    for (Key akey : io.akeys(object, Keys.ATTRIBUTES)) {
      byte[] key = akey.bytes();
      int differs = Arrays.mismatch(prefix, key);
      if (differs < 0 || differs == prefix.length) {
        names.add(Arrays.copyOfRange(key, prefix.length, key.length));
      }
    }
    return names;
  }

  @Override
  public final ChunkStore chunks(long dataset, DatasetInfo stored) {
    return new DaosChunks(io, dataset, stored, this::amendingEpoch);
  }

  /** Returns the epoch that may add edits to chunks, or -1. */
  long amendingEpoch() {
    return -1;
  }

  @Override
  public final long storedBytes(long dataset) {
    long[] total = {0};
    io.dkeys(
        dataset,
        Keys::isChunk,
        dkey ->
            Stream.of(Keys.chunk(dataset, dkey), Keys.editsOf(Keys.chunk(dataset, dkey)))
                .flatMap(address -> io.records(address).stream())
                .forEach(run -> total[0] += run.extent().count() * run.recordSize()));
    return total[0];
  }
}
