/** A step of the command's build that does once what the JVM would otherwise do at the start of every run. */
@NullMarked
package dev.berth.prelink;

import org.jspecify.annotations.NullMarked;
