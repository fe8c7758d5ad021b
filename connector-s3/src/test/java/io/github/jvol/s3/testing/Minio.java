package io.github.jvol.s3.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A MinIO server on loopback, for tests with the tag "interop". JVOL_MINIO names the program. */
public final class Minio implements AutoCloseable {
  /** What every client needs, so that none looks for a real host or a metadata address. */
  public static final Map<String, String> CLIENT_ENVIRONMENT =
      Map.of(
          "AWS_ACCESS_KEY_ID", "testkey",
          "AWS_SECRET_ACCESS_KEY", "testsecret123",
          "AWS_REGION", "us-east-1",
          "AWS_EC2_METADATA_DISABLED", "true");

  private static final String OPEN_TO_ALL =
      """
      {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": "*",
        "Action": "s3:*", "Resource": ["arn:aws:s3:::BUCKET", "arn:aws:s3:::BUCKET/*"]}]}""";

  private static Minio shared;

  private final Path folder;
  private final Process server;
  private final int port;
  private final S3Client client;
  private final AtomicInteger buckets = new AtomicInteger();

  /** Returns the one server of this JVM, which ends with it. */
  public static synchronized Minio shared() {
    if (shared == null) {
      try {
        shared = new Minio();
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException("cannot start MinIO", e);
      }
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  private Minio() throws IOException, InterruptedException {
    String program = System.getenv("JVOL_MINIO");
    if (program == null) {
      throw new IllegalStateException("JVOL_MINIO must name the minio program");
    }
    CLIENT_ENVIRONMENT.forEach(
        (name, value) -> {
          if (!value.equals(System.getenv(name))) {
            throw new IllegalStateException("tests of S3 need " + name + "=" + value);
          }
        });
    folder = Files.createTempDirectory(quickFolder(), "jvol-minio");
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    ProcessBuilder start =
        new ProcessBuilder(
                program,
                "server",
                "--quiet",
                "--address",
                "127.0.0.1:" + port,
                "--certs-dir",
                folder.resolve("certs").toString(),
                folder.resolve("data").toString())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile());
    start
        .environment()
        .putAll(
            Map.of(
                "MINIO_ROOT_USER", "testkey",
                "MINIO_ROOT_PASSWORD", "testsecret123",
                "MINIO_UPDATE", "off",
                "MINIO_BROWSER", "off",
                "MINIO_CALLHOME_ENABLE", "off"));
    server = start.start();
    client =
        S3Client.builder()
            .endpointOverride(URI.create(endpoint()))
            .forcePathStyle(true)
            .region(Region.US_EAST_1)
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .build();
    for (int tries = 0; ; tries++) {
      try {
        client.listBuckets();
        return;
      } catch (SdkException e) {
        if (tries == 100 || !server.isAlive()) {
          String log = Files.readString(folder.resolve("log"));
          close();
          throw new IOException(log, e);
        }
        Thread.sleep(100);
      }
    }
  }

  /** MinIO syncs every object, which takes most of its time unless its folder is in memory. */
  private static Path quickFolder() {
    File memory = new File("/dev/shm");
    return memory.canWrite() && memory.getUsableSpace() > 4L << 30
        ? memory.toPath()
        : Path.of(System.getProperty("java.io.tmpdir"));
  }

  public int port() {
    return port;
  }

  public String endpoint() {
    return "http://127.0.0.1:" + port;
  }

  /** Returns the SDK's own client, to look behind jvol's back. */
  public S3Client client() {
    return client;
  }

  /** Makes a bucket that needs credentials. */
  public String newPrivateBucket() {
    String name = "bucket-" + buckets.incrementAndGet();
    client.createBucket(create -> create.bucket(name));
    return name;
  }

  /** Makes a bucket that also takes unsigned requests, which a proxy may change. */
  public String newBucket() {
    String name = newPrivateBucket();
    client.putBucketPolicy(put -> put.bucket(name).policy(OPEN_TO_ALL.replace("BUCKET", name)));
    return name;
  }

  public void put(String bucket, String key, byte[] bytes) {
    client.putObject(put -> put.bucket(bucket).key(key), RequestBody.fromBytes(bytes));
  }

  public byte[] get(String bucket, String key) {
    return client.getObjectAsBytes(get -> get.bucket(bucket).key(key)).asByteArray();
  }

  /** Returns all of a bucket's keys, in order. */
  public List<String> keys(String bucket) {
    return client.listObjectsV2Paginator(list -> list.bucket(bucket)).contents().stream()
        .map(S3Object::key)
        .toList();
  }

  /** Counts a key's multipart uploads that have been neither completed nor aborted. */
  public int uploads(String bucket, String key) {
    return client.listMultipartUploads(list -> list.bucket(bucket).prefix(key)).uploads().size();
  }

  @Override
  public void close() {
    server.destroyForcibly().onExit().join();
    try (Stream<Path> all = Files.walk(folder)) {
      all.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
