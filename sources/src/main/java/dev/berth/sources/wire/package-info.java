/** Kubernetes' protobuf encoding, which live clusters answer in and clients of {@code berth serve} send. */
@NullMarked
package dev.berth.sources.wire;

import org.jspecify.annotations.NullMarked;
