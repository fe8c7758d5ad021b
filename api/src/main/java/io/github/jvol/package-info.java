/**
 * What an application calls: start at {@link io.github.jvol.Jvol}. Paths, links, checks, copying,
 * comparing, the digest and the mapping of Java objects are decided here, once for all connectors.
 */
package io.github.jvol;
