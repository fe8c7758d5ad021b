package io.github.jvol.s3;

import io.github.jvol.connectors.place.Requests;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.StorageException;
import io.github.jvol.spi.Content;
import io.github.jvol.spi.Request;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Error;

/**
 * The requests to one bucket. It is cheap, thread-safe and holds nothing to close. Each call makes
 * one attempt and fails as {@link io.github.jvol.spi.Place} says, so it belongs inside {@link
 * Requests#call}. A missing bucket is a {@link io.github.jvol.error.NotFoundException}.
 */
public final class Bucket {
  /** How many keys one {@link #delete(Collection)} takes. */
  public static final int MOST_DELETES = 1000;

  /** Some bytes of an object, from a position on, and what the whole is like. */
  public record Slice(ByteBuffer bytes, long position, long size, String etag, Instant modified) {}

  /** An object in a listing. Its key is whole, and its time is the server's. */
  public record Entry(String key, long size, Instant modified) {}

  /**
   * Up to 1,000 of the objects and folders under a prefix.
   *
   * @param next continues the listing, or is null at its end
   */
  public record Page(List<Entry> objects, List<String> folders, @Nullable String next) {}

  interface Exchange<T extends @Nullable Object> {
    T with(S3Client s3) throws IOException;
  }

  final String name;
  final Clients.Settings settings;
  private final Duration timeout;

  /** Takes the bucket from a file's {@link S3Name}, and the rest from its options. */
  public Bucket(Request file) {
    name = S3Name.of(file).bucket();
    settings = Clients.Settings.of(file);
    timeout = file.timeout();
  }

  <T extends @Nullable Object> T call(Exchange<T> exchange) throws IOException {
    Watch watch = new Watch(timeout);
    try (watch) {
      return exchange.with(Clients.get(settings));
    } catch (AwsServiceException e) {
      if (Failures.isOfCredentials(e)) {
        Clients.forget(settings);
      }
      throw Failures.answered(e, name, watch);
    } catch (JvolException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      if (!watch.hasSent()) {
        Clients.forget(settings);
      }
      throw Failures.unanswered(e, watch, timeout);
    }
  }

  /** Returns a whole object in a buffer that has just its bytes as an array, or null if none. */
  public @Nullable Slice get(String key) throws IOException {
    return get(key, 0, Integer.MAX_VALUE);
  }

  /**
   * Returns a range of an object, less what lies past its end, or null if there is no object. A
   * server that ignores ranges may send the whole instead, as the slice's position and size show.
   *
   * @param position if negative, asks for so many bytes at the end, whatever the length
   * @param length at least 1
   */
  public @Nullable Slice get(String key, long position, int length) throws IOException {
    try {
      return call(s3 -> Downloads.slice(s3, name, key, position, length));
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  /**
   * Fills a buffer from one version of an object.
   *
   * @throws io.github.jvol.error.StaleException if the object has another ETag by now
   * @throws NoSuchFileException if there is none
   */
  public void read(String key, String etag, long position, ByteBuffer into) throws IOException {
    try {
      call(s3 -> Downloads.fill(s3, name, key, etag, position, into));
    } catch (Failures.Refused e) {
      throw Downloads.replaced(name, key);
    }
  }

  @Nullable HeadObjectResponse head(String key) throws IOException {
    try {
      return call(s3 -> s3.headObject(head -> head.bucket(name).key(key)));
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  /**
   * Stores an object in one request.
   *
   * @return its ETag, or null if the condition does not hold. After a failed attempt that may be
   *     because that one took effect
   */
  public @Nullable String put(String key, byte[] bytes, Condition condition) throws IOException {
    return put(
        PutObjectRequest.builder().key(key),
        ContentStream.body(Content.of(ByteBuffer.wrap(bytes)), 0, bytes.length),
        condition);
  }

  @Nullable String put(PutObjectRequest.Builder put, RequestBody body, Condition condition)
      throws IOException {
    put.bucket(name).ifMatch(condition.ifMatch()).ifNoneMatch(condition.ifNoneMatch());
    return conditionally(s3 -> s3.putObject(put.build(), body).eTag());
  }

  /** Returns the ETag that a write yields, or null if it was refused. */
  @Nullable String conditionally(Exchange<@Nullable String> write) throws IOException {
    try {
      String etag = call(write);
      if (etag == null) {
        throw new IOException("the server's reply to a write has no ETag");
      }
      return etag;
    } catch (Failures.Refused | NoSuchFileException e) {
      return null;
    }
  }

  /** Removes an object, if there is one. */
  public void delete(String key) throws IOException {
    delete(key, null);
  }

  /** Does the same, on condition of an ETag if one is given. Many servers ignore that. */
  void delete(String key, @Nullable String etag) throws IOException {
    try {
      call(s3 -> s3.deleteObject(delete -> delete.bucket(name).key(key).ifMatch(etag)));
    } catch (NoSuchFileException e) {
      // Some servers say so.
    }
  }

  /** Removes up to {@link #MOST_DELETES} objects in one request. They need not exist. */
  public void delete(Collection<String> keys) throws IOException {
    if (keys.isEmpty()) {
      return;
    }
    List<ObjectIdentifier> objects =
        keys.stream().map(key -> ObjectIdentifier.builder().key(key).build()).toList();
    DeleteObjectsResponse reply =
        call(
            s3 ->
                s3.deleteObjects(
                    all -> all.bucket(name).delete(which -> which.objects(objects).quiet(true))));
    for (S3Error error : reply.errors()) {
      String said = "S3 answered " + error.code() + " for " + error.key();
      if ("AccessDenied".equals(error.code())) {
        throw new AccessDeniedException(null, null, said);
      } else if (!"NoSuchKey".equals(error.code())) {
        throw new IOException(said);
      }
    }
  }

  /**
   * Lists the keys that start with a prefix.
   *
   * @param deep whether to list all, or to stop at the next slash and report folders
   * @param after the last page's {@link Page#next}, or null to begin
   */
  public Page list(String prefix, boolean deep, @Nullable String after) throws IOException {
    ListObjectsV2Request list =
        ListObjectsV2Request.builder()
            .bucket(name)
            .prefix(prefix)
            .delimiter(deep ? null : "/")
            // XML cannot hold every character of a key.
            .encodingType(EncodingType.URL)
            .continuationToken(after)
            .build();
    ListObjectsV2Response page = call(s3 -> s3.listObjectsV2(list));
    String next = page.nextContinuationToken();
    if (page.isTruncated() == null
        || (page.isTruncated() && (next == null || next.equals(after)))) {
      throw new StorageException("the server's reply is no listing of bucket '" + name + "'");
    }
    return new Page(
        page.contents().stream()
            .map(object -> new Entry(object.key(), object.size(), object.lastModified()))
            .toList(),
        page.commonPrefixes().stream().map(CommonPrefix::prefix).toList(),
        page.isTruncated() ? next : null);
  }

  /**
   * Makes sure that the server honours the conditions of a put. The first time for a bucket in a
   * process, that takes three round trips, on an empty object of its own under the prefix. Unlike
   * the other calls, this one repeats its requests itself.
   *
   * @throws io.github.jvol.error.UnsupportedException if it does not
   */
  public void checkConditions(Requests requests, Request file, String prefix) {
    ConditionCheck.ofPuts(this, requests, file, prefix);
  }
}
