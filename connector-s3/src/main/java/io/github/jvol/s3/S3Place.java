package io.github.jvol.s3;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.spi.Content;
import io.github.jvol.spi.Option;
import io.github.jvol.spi.Place;
import io.github.jvol.spi.Request;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Objects in S3, or on a server that speaks its protocol: {@code s3://bucket/key}. */
public final class S3Place implements Place, Place.Listing, Place.Writing, Place.Changing {
  /** Creates the place, as {@link java.util.ServiceLoader} does. */
  public S3Place() {}

  @Override
  public Set<String> schemes() {
    return Set.of("s3");
  }

  @Override
  public List<Option<?>> options() {
    return S3Options.ALL;
  }

  @Override
  public String spelling(Request file) {
    return S3Name.spelling(file);
  }

  @Override
  public Content open(Request file, long position, int length) throws IOException {
    return S3Content.open(file, position, length);
  }

  @Override
  public Optional<Listing> listing() {
    return Optional.of(this);
  }

  @Override
  public Optional<Writing> writing() {
    return Optional.of(this);
  }

  @Override
  public Optional<Changing> changing() {
    return Optional.of(this);
  }

  @Override
  public List<String> list(Request folder) throws IOException {
    Bucket bucket = new Bucket(folder);
    String prefix = S3Name.of(folder).prefix();
    List<String> keys = new ArrayList<>();
    String next = null;
    do {
      Bucket.Page page = bucket.list(prefix, false, next);
      page.objects().forEach(object -> keys.add(object.key()));
      keys.addAll(page.folders());
      next = page.next();
    } while (next != null);
    // Consoles mark a folder with an object of its name.
    return keys.stream()
        .filter(key -> key.startsWith(prefix) && !key.equals(prefix))
        .map(key -> key.substring(prefix.length()))
        .toList();
  }

  @Override
  public void put(Request file, Content content, boolean replace) throws IOException {
    if (!new Upload(file, content, replace ? Condition.NONE : Condition.ABSENT).run(List.of())) {
      throw new FileAlreadyExistsException(file.displayName());
    }
  }

  @Override
  public void delete(Request file) throws IOException {
    new Bucket(file).delete(S3Name.of(file).file());
  }

  @Override
  public boolean delete(Request file, String version) throws IOException {
    try {
      new Bucket(file).delete(S3Name.of(file).file(), version);
    } catch (Failures.Refused e) {
      return false;
    } catch (UnsupportedException e) {
      delete(file); // The server has no conditional delete, and says so.
    }
    return true;
  }

  @Override
  public void prepare(Request file) {
    Upload.check(file);
  }

  @Override
  public boolean change(Request file, @Nullable String base, Content next, List<Range> kept) {
    Condition condition = base == null ? Condition.ABSENT : Condition.matching(base);
    return new Upload(file, next, condition).run(kept);
  }
}
