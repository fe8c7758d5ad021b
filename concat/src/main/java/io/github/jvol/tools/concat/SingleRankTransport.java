package io.github.jvol.tools.concat;

import io.github.jvol.spi.Transport;
import java.nio.ByteBuffer;
import java.util.List;

/** The transport of a rank that has no others, and so is never asked to carry anything. */
final class SingleRankTransport implements Transport {
  @Override
  public int rank() {
    return 0;
  }

  @Override
  public int size() {
    return 1;
  }

  @Override
  public String node() {
    return "";
  }

  @Override
  public void post(int to, List<ByteBuffer> frame) {
    throw new IllegalStateException("there is no rank " + to);
  }

  @Override
  public void postLast(List<ByteBuffer> frame) {}

  @Override
  public List<ByteBuffer> take(int from) {
    throw new IllegalStateException("there is no rank " + from);
  }
}
