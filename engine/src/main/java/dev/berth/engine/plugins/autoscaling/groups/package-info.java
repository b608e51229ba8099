/** The Cluster Autoscaler's node groups, and the compute classes by which GKE steers it. */
@NullMarked
package dev.berth.engine.plugins.autoscaling.groups;

import org.jspecify.annotations.NullMarked;
