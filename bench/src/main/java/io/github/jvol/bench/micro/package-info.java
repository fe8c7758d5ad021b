/**
 * JMH benchmarks of the hot loops, and of what the API adds to a call. {@code bench/jmh} runs them.
 */
package io.github.jvol.bench.micro;
