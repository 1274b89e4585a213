package io.lockbench.domain.activity;

import static io.lockbench.domain.activity.Sessions.NAMED_LOCK;
import static io.lockbench.domain.activity.Sessions.createFree;
import static io.lockbench.domain.activity.Sessions.createIdleTransaction;
import static io.lockbench.domain.activity.Sessions.createRunning;
import static io.lockbench.domain.activity.Sessions.createWaiting;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LeakDetectorTest {
    private static final SessionSample HOLDER = createHolder("COMMIT");
    private static final OrderCounts UNANSWERED = new OrderCounts(0, 1, 1);

    private final LeakDetector detector = new LeakDetector();

    private static SessionSample createHolder(String statement) {
        return new SessionSample(1, SessionSample.State.IDLE, statement, 7, Duration.ofSeconds(1), true, true, null);
    }

    @Test
    void suspectsPoolConnectionWithNamedLock() {
        assertThat(detector.findSuspects(List.of(HOLDER, createFree(2)), OrderCounts.NONE))
                .containsExactly(HOLDER);
    }

    @Test
    void ignoresLockOnConnectionOfBackgroundJob() {
        assertThat(detector.findSuspects(List.of(createHolder("DELETE FROM jobs"), createFree(2)), OrderCounts.NONE))
                .isEmpty();
    }

    @Test
    void ignoresLockFromBeforeTheStormUntilItBlocksAnOrder() {
        detector.recordInitialSample(List.of(HOLDER));
        assertThat(detector.findSuspects(List.of(HOLDER), OrderCounts.NONE)).isEmpty();

        detector.recordSample(List.of(HOLDER, createWaiting(2, "SELECT GET_LOCK(?, ?)", NAMED_LOCK, 1L)));
        assertThat(detector.findSuspects(List.of(HOLDER), OrderCounts.NONE)).containsExactly(HOLDER);
    }

    @Test
    void suspectsOpenTransactionsOnlyIfNoRequestCanBeUsingThem() {
        List<SessionSample> sessions =
                List.of(createIdleTransaction(1, "SELECT a", 5_000), createIdleTransaction(2, "SELECT a", 5_000));
        detector.recordSample(sessions);

        assertThat(detector.findSuspects(sessions, OrderCounts.NONE)).isEqualTo(sessions);
        assertThat(detector.findSuspects(sessions, UNANSWERED)).isEmpty();
    }

    @Test
    void suspectsTransactionThatStayedIdleWhileConnectionWasFree() {
        SessionSample transaction = createIdleTransaction(1, "SELECT a", 5_000);
        detector.recordSample(List.of(createRunning(2, "SELECT a")));
        detector.recordSample(List.of(transaction, createFree(2)));

        assertThat(detector.findSuspects(List.of(transaction), UNANSWERED)).containsExactly(transaction);
    }
}
