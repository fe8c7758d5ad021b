/** The tests of the specification's rules: a class for each section, and a method for each rule. */
package io.github.jvol.tck.rules;
