package io.github.jvol;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/** The files that a handle's external links and references have led to, also by way of others. */
final class LinkedFiles {
  private final JvolFile owner;
  private final ConcurrentMap<String, Slot> byName = new ConcurrentHashMap<>();

  LinkedFiles(JvolFile owner) {
    this.owner = owner;
  }

  /** One name. Threads that follow it take turns, so that they get one scope. */
  private final class Slot {
    private @Nullable LinkedScope scope;

    synchronized LinkedScope follow(ResolvedLocation target) {
      LinkedScope known = scope;
      if (known != null) {
        if (known.isCurrent()) {
          return known;
        }
        scope = null;
        known.unpin();
      }
      LinkedScope opened = LinkedScope.open(owner, target);
      scope = opened;
      return opened;
    }

    synchronized void outdate() {
      if (scope != null) {
        scope.outdate();
      }
    }
  }

  /** Returns the file that has a name now, at the epoch first seen since the last refresh. */
  Scope follow(ResolvedLocation target) {
    owner.checkOpen();
    // Not the file's identity, since two of its names may have different neighbours.
    String name = FileIdentity.spelling(target);
    try {
      return byName.computeIfAbsent(name, unused -> new Slot()).follow(target);
    } finally {
      if (owner.isClosed()) {
        close();
      }
    }
  }

  /** Makes each link look for its file's newest epoch when it is next followed. */
  void refresh() {
    byName.values().forEach(Slot::outdate);
  }

  void close() {
    refresh();
    LinkedScope.closeIdle(scope -> scope.file == owner, 0);
  }
}
