package io.github.jvol.h5.write;

import io.github.jvol.h5.element.ElementEncoder;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.message.AttributeMessage;
import io.github.jvol.h5.message.DataspaceMessage;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.MessageType;
import io.github.jvol.h5.message.SharedMessage;
import io.github.jvol.h5.message.StoredType;
import io.github.jvol.h5.sharedmessage.SharedMessageTableEditor;
import io.github.jvol.model.Link;
import io.github.jvol.model.ObjectKind;
import io.github.jvol.model.Token;
import io.github.jvol.space.Shape;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts who holds each object and each shared message, and ends those that nobody holds. */
final class ReferenceCounts {
  private final Workspace work;
  private final SharedMessageTableEditor shared;

  /** Objects that are about to lose a holder. A list, since groups can be nested very deeply. */
  private final Deque<Long> losing = new ArrayDeque<>();

  private boolean working;

  ReferenceCounts(Workspace work) {
    this.work = work;
    shared = new SharedMessageTableEditor(work.space(), work.file().sharedMessages());
  }

  void hold(long address) {
    work.change(new Token(address)).gains++;
  }

  void letGo(long address) {
    losing.push(address);
    if (!working) {
      working = true;
      while (!losing.isEmpty()) {
        lose(losing.pop());
        work.trim();
      }
      working = false;
    }
  }

  void letGo(Link link) {
    if (link instanceof Link.Hard hard) {
      letGo(hard.target().value());
    }
  }

  private void lose(long address) {
    ObjectEdit node = work.find(address);
    if (node == null) {
      return;
    }
    if (node.holders() > 1) {
      work.change(new Token(address)).losses++;
    } else if (address != work.root() && !isUsedUncounted(node)) {
      end(node);
    }
  }

  /**
   * Some writers do not count the users of a named type, which would then lose their type. So one
   * from an earlier epoch ends only after a walk through the file has found none.
   */
  private boolean isUsedUncounted(ObjectEdit type) {
    if (type.fresh || type.kind() != ObjectKind.NAMED_TYPE) {
      return false;
    }
    Token token = new Token(type.address());
    Set<Long> seen = new HashSet<>(Set.of(work.root()));
    Deque<Long> next = new ArrayDeque<>(seen);
    while (!next.isEmpty() && !seen.contains(token.value())) {
      ObjectEdit node = work.find(next.pop());
      if (node != null && uses(node, token)) {
        return true;
      }
      if (node != null && node.kind() == ObjectKind.GROUP) {
        node.group()
            .forEach(
                link -> {
                  if (link instanceof Link.Hard hard && seen.add(hard.target().value())) {
                    next.push(hard.target().value());
                  }
                });
      }
      work.trim();
    }
    return seen.contains(token.value());
  }

  private boolean uses(ObjectEdit node, Token type) {
    HeaderMessage own = node.header().find(MessageType.DATATYPE);
    Set<@Nullable Token> types = new HashSet<>();
    if (own != null) {
      types.add(SharedMessage.namedType(own));
    }
    node.attributes()
        .forEach(
            item -> {
              AttributeMessage attribute = AttributeMessage.read(work.file().body(item));
              types.add(SharedMessage.namedType(attribute.datatype()));
            });
    return types.contains(type);
  }

  private void end(ObjectEdit node) {
    node.header().checkWritable();
    if (node.kind() == ObjectKind.GROUP) {
      node.group().forEach(this::letGo);
      node.group().free();
    } else if (node.kind() == ObjectKind.DATASET) {
      node.dataset().free();
    }
    node.attributes().forEach(item -> release(item, node.address()));
    node.attributes().free();
    for (HeaderMessage item : node.header().messages()) {
      if (item.type() != MessageType.ATTRIBUTE) {
        release(item, node.address());
      }
    }
    work.bury(node);
  }

  /** Gives up what a message of an object holds, after it has been removed. */
  void release(HeaderMessage item, long object) {
    if (!MessageType.isKnown(item.type())) {
      return;
    }
    if (item.isShared()) {
      releaseShared(item);
    } else if ((item.flags() & HeaderMessage.SHAREABLE) != 0) {
      shared.letGo(item, object);
    } else if (item.type() == MessageType.ATTRIBUTE) {
      AttributeMessage attribute = AttributeMessage.read(work.file().body(item));
      removeValues(attribute);
      releaseParts(attribute);
    }
  }

  private void releaseShared(HeaderMessage pointer) {
    SharedMessage place = SharedMessage.read(pointer.body());
    if (place instanceof SharedMessage.InHeader named) {
      letGo(named.address());
    } else {
      Cursor id = ((SharedMessage.InHeap) place).id();
      if (shared.letGo(pointer.type(), id) && pointer.type() == MessageType.ATTRIBUTE) {
        releaseParts(AttributeMessage.read(shared.message(pointer.type(), id)));
      }
    }
  }

  private void releaseParts(AttributeMessage attribute) {
    for (HeaderMessage part : List.of(attribute.datatype(), attribute.dataspace())) {
      if (part.isShared()) {
        releaseShared(part);
      }
    }
  }

  private void removeValues(AttributeMessage attribute) {
    StoredType type = work.file().type(attribute.datatype());
    if (ElementEncoder.ownsValues(type)) {
      Shape shape = DataspaceMessage.read(work.file().body(attribute.dataspace()));
      ElementEncoder values = work.values;
      values.forEachOwned(type, attribute.data().at(0), shape.count(), values::remove);
    }
  }

  /** Writes the counts of shared messages, once no header uses those that ended. */
  void flush() {
    shared.release();
  }
}
