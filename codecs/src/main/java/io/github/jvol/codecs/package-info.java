/** The filters that few files need: ZFP, LZO and VBZ. They are read, not written. */
package io.github.jvol.codecs;
