/** What the collective module needs beyond the public API. It is exported to that module alone. */
package io.github.jvol.internal;
