package io.github.jvol.h5.format;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Turns the many small reads of metadata into few large ones. Each page has one place in the table,
 * so that a look-up needs no lock; two threads may now and then load the same page.
 */
final class PageCache implements Image {
  private static final int PAGE_BYTES = 16 << 10;
  private static final int PAGES = 256;

  @SuppressWarnings("ArrayRecordComponent") // Private, and never compared.
  private record Page(long number, byte[] bytes) {}

  private final Image image;
  private final long size;
  private final AtomicReferenceArray<@Nullable Page> pages;

  PageCache(Image image) {
    this.image = image;
    size = image.size();
    pages = new AtomicReferenceArray<>((int) Math.min(PAGES, size / PAGE_BYTES + 1));
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void read(long position, ByteBuffer into) {
    if (into.remaining() > PAGE_BYTES || into.remaining() > size - position) {
      image.read(position, into);
      return;
    }
    for (long at = position; into.hasRemaining(); ) {
      byte[] page = page(at / PAGE_BYTES);
      int offset = (int) (at % PAGE_BYTES);
      int count = Math.min(into.remaining(), page.length - offset);
      into.put(page, offset, count);
      at += count;
    }
  }

  private byte[] page(long number) {
    int place = (int) (number % pages.length());
    Page page = pages.getAcquire(place);
    if (page == null || page.number() != number) {
      long position = number * PAGE_BYTES;
      page = new Page(number, new byte[(int) Math.min(PAGE_BYTES, size - position)]);
      image.read(position, ByteBuffer.wrap(page.bytes()));
      pages.setRelease(place, page);
    }
    return page.bytes();
  }
}
