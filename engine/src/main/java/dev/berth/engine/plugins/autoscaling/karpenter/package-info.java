@NullMarked
package dev.berth.engine.plugins.autoscaling.karpenter;

import org.jspecify.annotations.NullMarked;
