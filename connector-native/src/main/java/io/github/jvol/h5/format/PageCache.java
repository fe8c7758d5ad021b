package io.github.jvol.h5.format;

import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Turns the many small reads of metadata into few large ones. Each page has one place in the table,
 * so that a look-up needs no lock; two threads may now and then load the same page. The table is
 * softly held, because a program may keep any number of views open.
 */
final class PageCache implements Image {
  private static final int PAGE_BYTES = 16 << 10;
  private static final int PAGES = 256;

  @SuppressWarnings("ArrayRecordComponent") // Private, and never compared.
  private record Page(long number, byte[] bytes) {}

  private final Image image;
  private final long size;
  private volatile SoftReference<@Nullable AtomicReferenceArray<@Nullable Page>> held =
      new SoftReference<>(null);

  PageCache(Image image) {
    this.image = image;
    size = image.size();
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
    AtomicReferenceArray<@Nullable Page> pages = held.get();
    if (pages == null) {
      pages = new AtomicReferenceArray<>((int) Math.min(PAGES, size / PAGE_BYTES + 1));
      held = new SoftReference<>(pages);
    }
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
