package io.github.jvol.model;

import io.github.jvol.error.InvalidException;
import io.github.jvol.type.StringType;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a file says of an object beside its content. No detail changes what jvol reads, but other
 * programs see them, so a copy keeps each or warns. Later releases may add kinds.
 */
public sealed interface Detail {
  /** An object's comment, of 1 to 65,000 bytes in a new one. */
  record Comment(Name text) implements Detail {}

  /** An object's time stamps, in whole seconds from 1970 to 2106. One that is not known is 1970. */
  record Times(Instant accessed, Instant modified, Instant changed, Instant born)
      implements Detail {
    /** Checks the range. */
    public Times {
      if (Stream.of(accessed, modified, changed, born)
          .anyMatch(time -> time.getNano() != 0 || time.getEpochSecond() >>> 32 != 0)) {
        throw new InvalidException("a time stamp is a whole second from 1970 to 2106");
      }
    }
  }

  /**
   * When the HDF5 library is to allocate and fill a dataset's storage. A dataset without this
   * detail has its layout's allocation, is filled then, and has a defined fill value.
   *
   * @param time {@code NEVER} only for a dataset that is virtual or has no fill value
   * @param defined false if the dataset has no fill value, and zero is not to stand for one
   * @param unused the element that is declared as the fill value, and never written
   */
  record Filling(Allocation allocation, Time time, boolean defined, @Nullable Elements unused)
      implements Detail {
    /** When storage is allocated. */
    public enum Allocation {
      /** Early if compact, late if contiguous, and otherwise incrementally. */
      BY_LAYOUT,
      EARLY,
      LATE,
      INCREMENTAL
    }

    /** When it is filled. */
    public enum Time {
      ON_ALLOCATION,
      NEVER,
      IF_SET
    }

    /** Checks that the parts fit together. */
    public Filling {
      if (unused != null && (time != Time.NEVER || !defined || unused.count() != 1)) {
        throw new InvalidException("an unused fill value is one element that is never written");
      }
    }
  }

  /**
   * The declared encoding of a link's name in a group. A name without this detail is declared as
   * UTF-8 if it has a byte above 127, and else as ASCII.
   */
  record LinkEncoding(Name name, StringType.Encoding encoding) implements Detail {}

  /** The same for an attribute's name. */
  record AttributeEncoding(Name name, StringType.Encoding encoding) implements Detail {}

  /**
   * Something that the SPI cannot carry, and that a copy therefore loses. What belongs to the whole
   * file is the root's.
   *
   * @param what a noun, such as "paged aggregation"
   */
  record Other(String what) implements Detail {}
}
