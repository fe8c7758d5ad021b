/**
 * What a rule runs in: its settings, time-out, files, threads and second processes. It knows the
 * specification's text, and none of the rules' tests.
 */
package io.github.jvol.tck.harness;
