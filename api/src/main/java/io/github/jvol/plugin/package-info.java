/** Finds connectors and filters, and gives each plugin a class loader of its own. */
package io.github.jvol.plugin;
