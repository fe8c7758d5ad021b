/**
 * For connectors that keep their data in files: the steps that Linux, Windows and network file
 * systems each take differently.
 */
package io.github.jvol.connectors.disk;
