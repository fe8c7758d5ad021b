import org.jspecify.annotations.NullMarked;

/** The filters that few files need: ZFP, LZO and VBZ. */
@NullMarked
module io.github.jvol.codecs {
  requires aircompressor;
  requires com.github.luben.zstd_jni;
  requires io.github.jvol.spi;
  // For aircompressor, which as an automatic module cannot ask for it.
  requires jdk.unsupported;

  provides io.github.jvol.spi.Filter with
      io.github.jvol.codecs.LzoFilter,
      io.github.jvol.codecs.ZfpFilter,
      io.github.jvol.codecs.VbzFilter;
}
