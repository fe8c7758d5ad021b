package io.github.jvol.tck.harness;

import io.github.jvol.Jvol;
import io.github.jvol.Location;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedDeque;

/** The files, handles and processes of one rule's test. */
final class Sandbox {
  final KitSession session;
  final Random random;
  private final Deque<AutoCloseable> handles = new ConcurrentLinkedDeque<>();
  private final Queue<Location> files = new ConcurrentLinkedDeque<>();
  private final Queue<Peer> peers = new ConcurrentLinkedDeque<>();

  Sandbox(KitSession session, String rule) {
    this.session = session;
    // A rule draws the same numbers whether it runs alone or with the others.
    random = new Random(new SplittableRandom(session.plan.seed()).nextLong() ^ rule.hashCode());
  }

  Location own(Location file) {
    files.add(file);
    return file;
  }

  void closeLater(AutoCloseable handle) {
    handles.push(handle);
  }

  Peer peer() {
    Peer idle = session.idlePeer.getAndSet(null);
    return own(idle != null ? idle : new Peer(List.of()));
  }

  Peer own(Peer peer) {
    peers.add(peer);
    return peer;
  }

  /** Hands on a process that is known to be sound and idle. */
  void passed() {
    peers.removeIf(peer -> peer.isReusable() && session.idlePeer.compareAndSet(null, peer));
  }

  void stopPeers() {
    peers.forEach(Peer::close);
  }

  /**
   * Closes and deletes what it can. Faults in closing and deleting have rules of their own, and are
   * not to fail all the others.
   *
   * @return the failures that were passed over
   */
  List<Throwable> clean() {
    List<AutoCloseable> steps = new ArrayList<>(handles);
    files.forEach(file -> steps.add(() -> Jvol.delete(file)));
    List<Throwable> failures = new ArrayList<>();
    for (AutoCloseable step : steps) {
      try {
        step.close();
      } catch (Throwable e) {
        failures.add(e);
      }
    }
    return failures;
  }
}
