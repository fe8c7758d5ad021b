package io.github.jvol.tck.harness;

import static io.github.jvol.spi.Capability.WRITE;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.jvol.Jvol;
import io.github.jvol.Location;
import io.github.jvol.error.JvolException;
import io.github.jvol.spi.Capability;
import java.io.File;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.Executable;

/** One run of the kit on one location: it names the files, times the rules and cleans up. */
public final class KitSession implements AutoCloseable {
  /** A rule that hangs may hold a lock that its clean-up needs. */
  private static final Duration CLEANUP_AFTER_HANG = Duration.ofSeconds(10);

  final KitSettings plan;

  /** Keeps this run's files apart from the user's, and from those of a run beside it. */
  private final String prefix = "jvol-tck-" + UUID.randomUUID().toString().substring(0, 8) + "-";

  private final AtomicInteger files = new AtomicInteger();
  private final AtomicBoolean prepared = new AtomicBoolean();
  private final List<File> newFolders = new CopyOnWriteArrayList<>();

  /** A JVM takes long to start, so rules that leave theirs alive hand it on. */
  final AtomicReference<@Nullable Peer> idlePeer = new AtomicReference<>();

  /** Starts a run. Nothing touches the connector before the first rule. */
  public KitSession(KitSettings plan) {
    this.plan = plan;
  }

  /** Returns the location under test. */
  public Location location() {
    return plan.location();
  }

  String freshName() {
    return prefix + files.incrementAndGet();
  }

  /** Runs a rule's test on a thread that is left behind if it does not end in time. */
  @SuppressWarnings("try") // The clean-up is only there to be closed.
  public void run(Rule rule, Topic topic, Executable test) {
    Sandbox sandbox = new Sandbox(this, rule.value());
    topic.enter(sandbox);
    Duration limit = plan.timeout().multipliedBy(plan.effort());
    Background<Boolean> trial =
        Background.start(
            "rule " + rule.value(),
            () -> {
              checkApplies(rule);
              test.execute();
              return true;
            });
    // As a resource, so that a clean-up that hangs too does not hide why the rule failed.
    try (CleanUp unused = () -> cleanUp(trial, sandbox, limit)) {
      trial.await(limit);
      sandbox.passed();
    }
  }

  private interface CleanUp extends AutoCloseable {
    @Override
    void close();
  }

  private static void cleanUp(Background<?> trial, Sandbox sandbox, Duration limit) {
    Duration wait = trial.isDone() ? limit : Collections.min(List.of(limit, CLEANUP_AFTER_HANG));
    trial.interrupt();
    sandbox.stopPeers();
    Background.start("clean-up", sandbox::clean).await(wait);
  }

  private void checkApplies(Rule rule) {
    Set<Capability> declared = plan.location().capabilities();
    boolean creates = plan.location().canCreate();
    assumeTrue(!rule.writes() || creates, "the connector is read-only");
    assumeTrue(
        !rule.writes() || !rule.edits() || declared.contains(WRITE),
        "the connector is create-only");
    for (Capability needed : rule.needs()) {
      assumeTrue(declared.contains(needed), "the connector lacks the capability " + needed);
    }
    if (creates && !prepared.getAndSet(true)) {
      prepareFolder();
    }
  }

  /**
   * Makes the location's folder if the connector turns out to need one. To others the name means no
   * path, and a folder of that name would be litter.
   */
  private void prepareFolder() {
    Location probe = plan.under(freshName());
    File folder = new File(probe.resolve().request().name()).getParentFile();
    for (File up = folder; up != null && !up.exists(); up = up.getParentFile()) {
      newFolders.add(up);
    }
    if (!newFolders.isEmpty()) {
      try {
        Jvol.create(probe).close();
        Jvol.delete(probe);
      } catch (JvolException e) {
        if (!newFolders.get(0).mkdirs()) {
          throw e;
        }
      }
    }
  }

  @Override
  public void close() {
    Optional.ofNullable(idlePeer.getAndSet(null)).ifPresent(Peer::close);
    newFolders.forEach(File::delete); // It takes only an empty one.
  }
}
