package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Move;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Something that can add nodes, as one cluster value shows it: a NodePool of Karpenter's, or a node group. It says
 * which nodes it could start. The scheduler says which of them take a pod.
 */
public interface Pool {
    /** The resource under which a limit counts whole nodes. */
    String NODES = "nodes";

    /**
     * Why it adds no node now, for any pod.
     *
     * @param clause follows the pool's title, such as {@code is not ready}
     * @param isCertain false if it may add one after all, or berth cannot tell what it would add
     */
    record Halt(String clause, Cause cause, String advice, boolean isCertain) {}

    /**
     * A node that was asked for, and takes no pods yet.
     *
     * @param node as it will be once it is ready
     * @param state what it waits for, to follow the name of {@code source}
     */
    record Coming(Key source, Node node, Instant since, String state) {}

    /** The object that declares it. Several pools may share one. */
    Key key();

    /** Such as {@code NodePool general}. No two pools have the same. */
    String title();

    /** For a cause on {@link #key}. Where several pools share that object, it must say which is meant. */
    default String named(String clause) {
        return title().equals(Words.named(key())) ? clause : title() + " " + clause;
    }

    /** Its autoscaler's name in {@code ecosystem/autoscalers.json}. */
    String autoscaler();

    /** The heaviest pool that takes a pod gets it. */
    default int weight() {
        return 0;
    }

    /** False if berth cannot tell what its nodes would be like. It is then named after the pools that berth can judge. */
    default boolean isKnown() {
        return true;
    }

    List<Halt> halts();

    /** Why it adds no node for this pod, although the scheduler might take one of its offers. */
    default List<Halt> haltsFor(Pod pod) {
        return List.of();
    }

    /** The nodes that it could start, limits and halts aside. Where it has a choice of labels, the wishes say which matter. */
    List<Offer> offers(Wishes wishes);

    /** The most capacity that its nodes may have together, and the most {@link #NODES}. */
    default Resources limits() {
        return Resources.NONE;
    }

    /** What counts against the limits, with the nodes that are coming and those that berth has added. */
    default Resources used() {
        return Resources.NONE;
    }

    /** Where a limit is set, as a field of {@link #key}. */
    default String limitField(String resource) {
        return "";
    }

    default String taintsField() {
        return "";
    }

    /** Whether the node is one of its own. A node that berth adds is, if {@link AddedNode#poolOf} gives the title. */
    boolean owns(Node node);

    default List<Coming> coming() {
        return List.of();
    }

    /** What narrows the values of a label, where its offers may show only some of them. */
    default List<Restriction> restrictions(String label) {
        return List.of();
    }

    /** The {@code clause} follows the pool's title, such as {@code has subnets only in east-1a}. */
    record Restriction(ValueSet values, String clause, Cause cause) {}

    /** By label, among how many values a new node must leave the cloud a choice. */
    default Map<String, Integer> minValues() {
        return Map.of();
    }

    /** Whether it treats a pod's preferences as requirements for as long as they can be met. */
    default boolean honoursPreferences() {
        return false;
    }

    /** What the cluster reports of its recent launches that failed, the latest first. */
    default List<Cause> launchErrors() {
        return List.of();
    }

    /** What is taken to be true of it when it adds a node, each to follow the name of {@link #key}. */
    default List<String> unevaluated() {
        return List.of();
    }

    /** How its limit is raised, where that is not in the cluster; else empty. */
    default String limitCommand() {
        return "";
    }

    /** Ways to lift a limit to this amount. */
    default List<Move> raising(String resource, Quantity amount) {
        return List.of();
    }

    /** Ways to let its nodes have this label. */
    default List<Move> allowing(String label, String value) {
        return List.of();
    }

    /** Writes what its autoscaler would about the nodes that berth has just added. */
    default void launched(List<Node> nodes, Api api) {}
}
