package io.github.jvol.connectors.objects;

import io.github.jvol.connectors.chunk.ChunkReader;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.ByteReader;
import io.github.jvol.model.Elements;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Link;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.ObjectInfo;
import io.github.jvol.model.Token;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.StoreView;
import io.github.jvol.type.Datatype;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a view and a transaction read alike: everything but a dataset's description and data. */
abstract class ObjectReader implements StoreView {
  static final byte[] UNNAMED = {};
  private static final Token ROOT = new Token(Records.ROOT);

  final Records records;

  ObjectReader(Records records) {
    this.records = records;
  }

  /** Returns a dataset's chunks as they are stored now. */
  abstract ChunkReader storedChunks(Token dataset);

  @Override
  public final Epoch epoch() {
    return records.epoch();
  }

  @Override
  public final Token root() {
    return ROOT;
  }

  @Override
  public final ObjectInfo object(Token object) {
    Header header = header(object);
    return new ObjectInfo(header.kind(), header.tracking());
  }

  final Header header(Token object) {
    byte[] record = records.get(object.value(), Field.HEADER, UNNAMED);
    if (record == null) {
      throw new NotFoundException("there is no object " + object);
    }
    return RecordBytes.decode(record, Field.HEADER, Header::read);
  }

  @Override
  public final List<NamedLink> links(Token group) {
    List<Map.Entry<Long, NamedLink>> links = new ArrayList<>();
    records.forEach(
        group.value(),
        Field.LINK,
        (name, value) -> {
          LinkRecord record = LinkRecord.decode(value);
          links.add(Map.entry(record.order(), new NamedLink(Name.of(name), record.link())));
        });
    return inOrder(links);
  }

  @Override
  public final Optional<Link> link(Token group, Name name) {
    return Optional.ofNullable(records.get(group.value(), Field.LINK, name.bytes()))
        .map(record -> LinkRecord.decode(record).link());
  }

  @Override
  public final List<Name> attributeNames(Token object) {
    List<Map.Entry<Long, Name>> names = new ArrayList<>();
    records.forEach(
        object.value(),
        Field.ATTRIBUTE_PROPERTIES,
        (name, value) ->
            names.add(Map.entry(AttributeRecord.decode(value).order(), Name.of(name))));
    return inOrder(names);
  }

  private static <T> List<T> inOrder(List<Map.Entry<Long, T>> entries) {
    return entries.stream().sorted(Map.Entry.comparingByKey()).map(Map.Entry::getValue).toList();
  }

  @Override
  public final Optional<AttributeData> attribute(Token object, Name name) {
    byte[] key = name.bytes();
    AttributeRecord record = attributeRecord(object, key);
    if (record == null) {
      return Optional.empty();
    }
    Datatype type = decode(object, Field.ATTRIBUTE_TYPE, key, ByteReader::type);
    Shape shape = decode(object, Field.ATTRIBUTE_SPACE, key, ByteReader::shape);
    ByteBuffer bytes = ByteBuffer.wrap(required(object, Field.ATTRIBUTE_VALUE, key));
    Elements values = Elements.fromBytes(type, Math.toIntExact(shape.count()), bytes);
    return Optional.of(new AttributeData(shape, values, record.namedType()));
  }

  final @Nullable AttributeRecord attributeRecord(Token object, byte[] name) {
    byte[] record = records.get(object.value(), Field.ATTRIBUTE_PROPERTIES, name);
    return record == null ? null : AttributeRecord.decode(record);
  }

  @Override
  public final Datatype namedType(Token namedType) {
    return decode(namedType, Field.DATATYPE, UNNAMED, ByteReader::type);
  }

  final DatasetRecord datasetRecord(Token dataset) {
    Datatype type = decode(dataset, Field.DATATYPE, UNNAMED, ByteReader::type);
    Shape shape = decode(dataset, Field.DATASPACE, UNNAMED, ByteReader::shape);
    return decode(dataset, Field.PROPERTIES, UNNAMED, in -> DatasetRecord.read(type, shape, in));
  }

  @Override
  public OptionalLong storedBytes(Token dataset) {
    return OptionalLong.of(records.storedBytes(dataset.value()));
  }

  @Override
  public final void forEachChunk(Token dataset, Consumer<long[]> visitor) {
    storedChunks(dataset).forEachChunk(dataset(dataset).shape(), visitor);
  }

  @Override
  public final Optional<EncodedChunk> readChunk(Token dataset, long[] chunk) {
    return storedChunks(dataset).readChunk(chunk);
  }

  final byte[] required(Token object, Field field, byte[] name) {
    byte[] record = records.get(object.value(), field, name);
    if (record == null) {
      throw new CorruptException("object " + object + " lacks its record " + field);
    }
    return record;
  }

  private <T> T decode(Token object, Field field, byte[] name, Function<ByteReader, T> reader) {
    return RecordBytes.decode(required(object, field, name), field, reader);
  }
}
