/**
 * The built-in filters, each a class named after it, and the codecs and shuffles that they are made
 * of.
 */
package io.github.jvol.connectors.filter;
