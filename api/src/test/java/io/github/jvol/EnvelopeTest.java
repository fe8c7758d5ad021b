package io.github.jvol;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.ByteWriter;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class EnvelopeTest {
  private static String refusal(String kind, Consumer<byte[]> reader) {
    byte[] newer = Envelope.seal(new ByteWriter().text(kind).number(2));
    return assertThrows(UnsupportedException.class, () -> reader.accept(newer)).getMessage();
  }

  @Test
  void aNewerTicketOrReceiptIsRefusedByName() {
    assertEquals(
        "the ticket has version 2, and this jvol knows 1", refusal("ticket", Ticket::fromBytes));
    assertEquals(
        "the receipt has version 2, and this jvol knows 1", refusal("receipt", Receipt::fromBytes));
  }
}
