/**
 * Many ranks writing one file in two phases: they ship values to the owner of each part, which
 * stores it. Start at {@link io.github.jvol.collective.SharedFile}.
 */
package io.github.jvol.collective;
