package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.framework.cel.Result;
import dev.berth.engine.framework.cel.Unknown;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks for devices on one node that meet all of a pod's requests, and takes the first set that does. */
final class Search {
    /** How often it may look at a device. Requests and constraints can make the number of sets astronomical. */
    static final int MOST_STEPS = 100_000;

    private final Stock stock;
    private final List<List<Ask>> requests;
    private final Node node;
    private final List<Device> devices;
    private final List<Outcome.Pick> picks = new ArrayList<>();

    /** Ends the search, once it is set. */
    private @Nullable Outcome end;

    private Outcome.@Nullable Undecided doubt;
    private boolean hasMetDeadEnd;
    private int steps;

    private Search(Stock stock, List<List<Ask>> requests, Node node, List<Device> devices) {
        this.stock = stock;
        this.requests = requests;
        this.node = node;
        this.devices = devices;
    }

    static Outcome run(Stock stock, List<List<Ask>> requests, Node node) {
        return run(new Search(stock, requests, node, stock.inventory().on(node)));
    }

    /** Devices are given out from the front, so a search from the back finds free ones soonest. */
    static Outcome runBackwards(Stock stock, List<List<Ask>> requests, Node node) {
        return run(new Search(
                stock, requests, node, Lists.reversed(stock.inventory().on(node))));
    }

    private static Outcome run(Search search) {
        search.checkSizes();
        if (search.end == null && search.meet(0)) {
            return new Outcome.Found(search.picks);
        }
        Outcome failure = search.end == null ? Outcome.NONE : search.end;
        return failure instanceof Outcome.None && search.doubt != null ? search.doubt : failure;
    }

    /** False only if no node makes the search fail. */
    static boolean mayFail(Inventory inventory, List<List<Ask>> requests) {
        long most = 0;
        for (List<Ask> request : requests) {
            for (Ask ask : request) {
                most += ask.need().count();
                if (ask.need().wantsAll() || inventory.failsOnAny(ask.selectors())) {
                    return true;
                }
            }
        }
        return most > Need.MOST_DEVICES;
    }

    /** The scheduler counts what each claim needs at least before it picks anything. */
    private void checkSizes() {
        long total = 0;
        for (int i = 0; i < requests.size() && end == null; i++) {
            long least = Long.MAX_VALUE;
            for (Ask ask : requests.get(i)) {
                least = Math.min(
                        least,
                        ask.need().wantsAll() ? allFor(ask).size() : ask.need().count());
            }
            total += least;
            Ask ask = requests.get(i).get(0);
            if (i + 1 == requests.size()
                    || !ask.sharesClaimWith(requests.get(i + 1).get(0))) {
                if (total > Need.MOST_DEVICES) {
                    stop(DeviceReason.Broken.tooMany(ask, total));
                }
                total = 0;
            }
        }
    }

    private List<Device> allFor(Ask ask) {
        Inventory.Pool incomplete = stock.inventory().incompleteOn(node);
        if (incomplete != null) {
            stop(DeviceReason.Broken.incomplete(ask, incomplete));
        }
        return devices.stream()
                .filter(device ->
                        selects(ask, device) && device.share(ask.need().capacity()) != null)
                .toList();
    }

    private void stop(DeviceReason.Broken reason) {
        end = end == null ? new Outcome.Failed(reason) : end;
    }

    /** Meets the requests from this one on, or leaves the picks as they were. */
    private boolean meet(int request) {
        if (request == requests.size()) {
            return true;
        }
        for (Ask ask : requests.get(request)) {
            if (end == null
                    && (ask.need().wantsAll()
                            ? takeAll(request, ask)
                            : hasRoom(ask, ask.need().count())
                                    && take(request, ask, ask.need().count(), 0))) {
                return true;
            }
        }
        return false;
    }

    private boolean hasRoom(Ask ask, int more) {
        long total = more;
        for (Outcome.Pick pick : picks) {
            total += pick.ask().sharesClaimWith(ask) ? 1 : 0;
        }
        return total <= Need.MOST_DEVICES;
    }

    private boolean takeAll(int request, Ask ask) {
        List<Device> all = allFor(ask);
        int before = picks.size();
        boolean isPossible = !all.isEmpty() && hasRoom(ask, all.size());
        for (int i = 0; isPossible && i < all.size(); i++) {
            Device device = all.get(i);
            isPossible = step(ask) && !isTaken(ask, device) && isUsable(ask, device);
            if (isPossible && !keepsConstraints(ask, device)) {
                stop(DeviceReason.Broken.constrained(ask, device));
                isPossible = false;
            }
            pick(ask, device);
        }
        if (isPossible && meet(request + 1)) {
            return true;
        }
        picks.subList(before, picks.size()).clear();
        return false;
    }

    /** Takes devices in their order, since another order of the same ones changes nothing. */
    private boolean take(int request, Ask ask, int count, int from) {
        if (count == 0) {
            return meet(request + 1);
        }
        if (hasMetDeadEnd
                && devices.subList(from, devices.size()).stream()
                                .filter(device -> mayTake(ask, device))
                                .limit(count)
                                .count()
                        < count) {
            return false;
        }
        for (int i = from; i < devices.size() && step(ask); i++) {
            Device device = devices.get(i);
            if (!isTaken(ask, device)
                    && selects(ask, device)
                    && isUsable(ask, device)
                    && keepsConstraints(ask, device)) {
                pick(ask, device);
                if (take(request, ask, count - 1, i + 1)) {
                    return true;
                }
                picks.remove(picks.size() - 1);
                if (!hasMetDeadEnd && end == null && !picks.isEmpty() && areTooFew()) {
                    end = Outcome.NONE;
                }
                hasMetDeadEnd |= !picks.isEmpty();
            }
        }
        return false;
    }

    /** Whether the requests want more devices together than could suit any of them. */
    private boolean areTooFew() {
        long wanted = requests.stream()
                .mapToLong(ways -> ways.stream()
                        .mapToLong(ask -> ask.need().isAdmin() ? 0 : ask.need().count())
                        .min()
                        .orElseThrow())
                .sum();
        return devices.stream().noneMatch(Device::isShareable)
                && wanted
                        > devices.stream()
                                .filter(device -> !stock.isHeld(device)
                                        && requests.stream()
                                                .flatMap(List::stream)
                                                .anyMatch(ask -> maySelect(ask, device)))
                                .count();
    }

    private boolean mayTake(Ask ask, Device device) {
        return step(ask)
                && !isTaken(ask, device)
                && maySelect(ask, device)
                && isUsable(ask, device)
                && keepsConstraints(ask, device);
    }

    private static boolean maySelect(Ask ask, Device device) {
        int unmet = device.firstUnmet(ask.selectors());
        return unmet < 0 || !device.result(ask.selectors().get(unmet)).isFalse();
    }

    private boolean step(Ask ask) {
        if (++steps > MOST_STEPS && end == null) {
            end = new Outcome.Undecided(
                    ask, "the search for its devices passed berth's bound of " + MOST_STEPS + " steps on one node");
        }
        return end == null;
    }

    private void pick(Ask ask, Device device) {
        picks.add(new Outcome.Pick(
                ask, device, Objects.requireNonNull(device.share(ask.need().capacity()))));
    }

    private boolean selects(Ask ask, Device device) {
        int unmet = device.firstUnmet(ask.selectors());
        if (unmet >= 0) {
            Result result = device.result(ask.selectors().get(unmet));
            Unknown unknown = result.unknown();
            if (result.isError()) {
                stop(DeviceReason.Broken.selector(ask, unmet, device, result.error()));
            } else if (unknown != null) {
                doubt = new Outcome.Undecided(ask, "a selector reads " + unknown.what());
            }
        }
        return unmet < 0;
    }

    private boolean isTaken(Ask ask, Device device) {
        if (device.isShareable()) {
            return false;
        }
        boolean isAdmin = ask.need().isAdmin();
        for (Outcome.Pick pick : picks) {
            if (pick.device().id().equals(device.id())
                    && (!isAdmin || pick.ask().sharesClaimWith(ask))) {
                return true;
            }
        }
        return !isAdmin && stock.isHeld(device);
    }

    private boolean isUsable(Ask ask, Device device) {
        Resources share = device.share(ask.need().capacity());
        return share != null
                && stock.barring(ask.need(), device) == null
                && (ask.need().isAdmin() || (hasCapacity(device, share) && hasCounters(device)));
    }

    private boolean hasCapacity(Device device, Resources share) {
        if (!device.isShareable()) {
            return true;
        }
        Resources taken = stock.taken(device);
        if (taken == null) {
            return false;
        }
        Resources total = picks.stream()
                .filter(pick -> pick.device().equals(device))
                .map(Outcome.Pick::share)
                .reduce(taken.plus(share), Resources::plus);
        return total.names().stream().noneMatch(name -> total.get(name).exceeds(device.capacity(name)));
    }

    private boolean hasCounters(Device device) {
        if (device.counters().isEmpty() || stock.isHeld(device)) {
            return true;
        }
        Resources left = Stream.concat(picks.stream().map(Outcome.Pick::device), Stream.of(device))
                .distinct()
                .filter(other -> other.id().pool().equals(device.id().pool())
                        && other.id().driver().equals(device.id().driver())
                        && !stock.isHeld(other))
                .map(Device::counters)
                .reduce(stock.countersLeft(device), Resources::minus);
        return device.counters().names().stream()
                .allMatch(name -> left.get(name).signum() >= 0);
    }

    private boolean keepsConstraints(Ask ask, Device device) {
        for (ClaimSpec.Rule rule : ask.claim().get().spec().constraints()) {
            if (!ask.need().isAmong(rule.requests())) {
                continue;
            }
            Json value = device.attribute(rule.attribute());
            if (value == null) {
                return false;
            }
            for (Outcome.Pick pick : picks) {
                if (pick.ask().sharesClaimWith(ask)
                        && pick.ask().need().isAmong(rule.requests())
                        && value.equals(pick.device().attribute(rule.attribute())) == rule.isDistinct()) {
                    return false;
                }
            }
        }
        return true;
    }
}
