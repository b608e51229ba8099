package dev.berth.guard;

import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Words;
import dev.berth.sources.live.Mirror;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.*;

/** Answers every review within the time budget, and allows whatever it could not judge. */
final class Reviewer implements AutoCloseable {
    private static final int MOST_AT_ONCE = 32;

    private final ExecutorService workers = new ThreadPoolExecutor(
            1, MOST_AT_ONCE, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), Threads.daemons("berth-review"));
    private final Tallies tallies;
    private final Judge judge;
    private final Duration budget;
    private final Metrics metrics;
    private final Log log;

    Reviewer(Tallies tallies, Judge judge, Duration budget, Metrics metrics, Log log) {
        this.tallies = tallies;
        this.judge = judge;
        this.budget = budget;
        this.metrics = metrics;
        this.log = log;
    }

    Answer review(WriteRequest request) {
        long start = System.nanoTime();
        try {
            if (judge.skips(request)) {
                metrics.verdicts.labelValues("skipped").inc();
                return Answer.ALLOWED;
            }
            Mirror.State state = tallies.mirror().state();
            return state == Mirror.State.FRESH ? judged(request) : failOpen(Words.id(state), request);
        } catch (TimeoutException e) {
            return failOpen("budget", request);
        } catch (RejectedExecutionException e) {
            return failOpen("busy", request);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return failOpen("error", request);
        } catch (ExecutionException | RuntimeException e) {
            log.failure(
                    "a review failed",
                    e instanceof ExecutionException ? Objects.requireNonNullElse(e.getCause(), e) : e);
            return failOpen("error", request);
        } finally {
            metrics.latency.observe((System.nanoTime() - start) / 1e9);
        }
    }

    private Answer judged(WriteRequest request) throws InterruptedException, ExecutionException, TimeoutException {
        Future<Answer> pending = workers.submit(() -> judge.answer(tallies.now(), request));
        Answer answer;
        try {
            answer = pending.get(budget.toNanos(), TimeUnit.NANOSECONDS);
        } finally {
            pending.cancel(true);
        }
        metrics.verdicts.labelValues(answer.verdict()).inc();
        if (!answer.codes().isEmpty()) {
            log.info(
                    answer.verdict(),
                    "object",
                    String.valueOf(request.target()),
                    "user",
                    request.user(),
                    "codes",
                    answer.codes().stream().map(Code::id).toList());
        }
        return answer;
    }

    private Answer failOpen(String reason, WriteRequest request) {
        metrics.failOpens.labelValues(reason).inc();
        log.warn("allowed without a verdict", "reason", reason, "request", Words.shortened(request.uid(), 64));
        return Answer.ALLOWED;
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }
}
