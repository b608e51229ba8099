/** What a proof may rest on where berth has read one namespace, and of the others only some pods. */
@NullMarked
package dev.berth.engine.plugins.witnesses;

import org.jspecify.annotations.NullMarked;
