package io.github.jvol;

import io.github.jvol.PathResolver.Place;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.model.Link;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Token;
import io.github.jvol.spi.Capability;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The checks behind making, moving and deleting links. */
final class Links {
  private Links() {}

  /** Checks that a scope can take a new link. */
  static Link checked(Scope scope, Link link) {
    scope.limits().checkLink(link);
    if (link instanceof Link.Hard hard) {
      scope.require(Capability.HARD_LINKS);
      scope.read(hard.target().toString(), view -> view.object(hard.target()));
    } else if (link instanceof Link.Soft soft) {
      scope.require(Capability.SOFT_LINKS);
      Names.checked(soft.path(), "a link's target");
    } else if (link instanceof Link.External external) {
      scope.require(Capability.EXTERNAL_LINKS);
      int bytes =
          Names.checked(external.file(), "a file's name").length()
              + Names.checked(external.path(), "a link's target").length();
      if (bytes > Names.MAX_BYTES) {
        throw new InvalidException(
            "an external link holds " + Names.MAX_BYTES + " bytes, not " + bytes);
      }
    }
    return link;
  }

  static void move(Handle group, String from, String to) {
    Scope scope = group.scope;
    Place source = PathResolver.existing(group, from);
    Handle nearest = PathResolver.deepestGroup(group, to);
    if (source.group().scope != scope || nearest.scope != scope) {
      throw new DeniedException("a link cannot be moved into or out of an external file");
    }
    if (source.link() instanceof Link.Hard hard
        && !nearest.equals(source.group())
        && holds(scope, hard.target(), nearest.token)) {
      throw scope.locate(
          new InvalidException("a group cannot be moved into itself"), source.path());
    }
    NetcdfUpkeep.claim(source);
    Place target = PathResolver.vacant(group, to);
    Runnable upkeep = NetcdfUpkeep.beforeMove(source, target);
    scope.apply(
        source.path(),
        transaction -> {
          transaction.moveLink(
              source.group().token, source.name(), target.group().token, target.name());
          upkeep.run();
        });
  }

  static void delete(Handle group, String path) {
    Place place = PathResolver.existing(group, path);
    Scope scope = place.group().scope;
    ScaleRemoval scales = new ScaleRemoval(place);
    scope.apply(
        place.path(),
        transaction -> {
          transaction.removeLink(place.group().token, place.name());
          scope.noteRemoval();
          scales.finish();
        });
  }

  /** Tells whether a group is an object or lies below it, other than by way of the root. */
  private static boolean holds(Scope scope, Token object, Token group) {
    return scope.read(
        "/",
        view -> {
          Set<Token> seen = new HashSet<>(Set.of(view.root()));
          Deque<Token> waiting = new ArrayDeque<>(List.of(object));
          while (!group.equals(view.root()) && !waiting.isEmpty()) {
            Token next = waiting.pop();
            if (next.equals(group)) {
              return true;
            }
            if (seen.add(next) && view.object(next).kind() == ObjectKind.GROUP) {
              for (NamedLink link : view.links(next)) {
                if (link.link() instanceof Link.Hard hard) {
                  waiting.push(hard.target());
                }
              }
            }
          }
          return false;
        });
  }
}
