package io.github.jvol.model;

/**
 * What a file's storage holds, in bytes. What is neither history nor free, the newest epoch needs.
 *
 * @param total all that the file takes
 * @param history what only older epochs need, and pruning them would free
 * @param free what nothing needs, and later commits can use
 */
public record SpaceUse(long total, long history, long free) {}
