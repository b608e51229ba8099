/** The machine types in what each cloud's command line prints. */
@NullMarked
package dev.berth.sources.machines;

import org.jspecify.annotations.NullMarked;
