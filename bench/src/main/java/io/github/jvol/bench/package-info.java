/**
 * Times jvol beside its peers. {@code Workloads} lists what {@code bench/run} can time; the other
 * programs are behind the scripts next to it.
 */
package io.github.jvol.bench;
