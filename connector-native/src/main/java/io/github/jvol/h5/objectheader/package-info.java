/** Object headers (specification IV.A.1): their chunks, continuations and reference count. */
package io.github.jvol.h5.objectheader;
