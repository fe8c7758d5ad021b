/** The shared message table (specification III.I), with its lists, B-trees and heaps. */
package io.github.jvol.h5.sharedmessage;
