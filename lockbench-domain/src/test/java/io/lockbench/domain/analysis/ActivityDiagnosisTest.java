package io.lockbench.domain.analysis;

import static io.lockbench.domain.activity.Sessions.GAP_LOCK;
import static io.lockbench.domain.activity.Sessions.ROW_LOCK;
import static io.lockbench.domain.activity.Sessions.TABLE_LOCK;
import static io.lockbench.domain.activity.Sessions.createFree;
import static io.lockbench.domain.activity.Sessions.createIdleTransaction;
import static io.lockbench.domain.activity.Sessions.createPool;
import static io.lockbench.domain.activity.Sessions.createRunning;
import static io.lockbench.domain.activity.Sessions.createWaiting;
import static io.lockbench.domain.activity.Sessions.summarizeSamples;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.lockbench.domain.activity.DatabaseActivity;
import io.lockbench.domain.activity.DatabaseLock;
import io.lockbench.domain.activity.Deadlock;
import io.lockbench.domain.activity.SessionSample;
import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.experiment.TrialBuilder;
import io.lockbench.domain.metrics.Evidence;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ActivityDiagnosisTest {
    private static final String LOCKING_READ = "SELECT ? FOR UPDATE";

    private static List<Diagnosis> diagnoseEvidence(Evidence evidence, double readMillis) {
        return TrialBuilder.assessRun(new ScenarioBuilder().addService("mine", true), "mine", trials -> {
                    trials.evidence = evidence;
                    trials.readMillis = readMillis;
                    trials.readServerShare = 0;
                })
                .diagnoses();
    }

    private static List<Diagnosis> diagnoseSessions(List<SessionSample> sessions, SessionSample... foreignBlockers) {
        return diagnoseEvidence(Evidence.NONE.withActivity(summarizeSamples(sessions, foreignBlockers)), 1);
    }

    /** Each waiter is behind the previous one, as in PostgreSQL's queue for a row. */
    private static List<SessionSample> createQueue(long idleMillis, int waiterCount, DatabaseLock lock) {
        return createPool(
                createIdleTransaction(0, LOCKING_READ, idleMillis),
                waiterCount,
                id -> createWaiting(id, "UPDATE a", lock, id - 1));
    }

    @Test
    void namesIdleHolderAtHeadOfQueue() {
        assertThat(diagnoseSessions(createQueue(15, 9, ROW_LOCK)))
                .singleElement()
                .satisfies(diagnosis -> {
                    assertThat(diagnosis.advice()).isEqualTo(Advice.END_TRANSACTION_BEFORE_SLOW_WORK);
                    assertThat(diagnosis.symptom())
                            .isEqualTo(new Symptom.IdleTransaction(
                                    LOCKING_READ,
                                    true,
                                    30,
                                    0.1,
                                    new Symptom.LockWaits(
                                            new DatabaseActivity.Wait(
                                                    "UPDATE a",
                                                    ROW_LOCK,
                                                    LOCKING_READ,
                                                    DatabaseActivity.BlockerState.IDLE,
                                                    270),
                                            0.9)));
                });
    }

    @Test
    void doesNotCallRoundTripAnIdleTransaction() {
        assertThat(diagnoseSessions(createQueue(1, 9, ROW_LOCK)))
                .extracting(Diagnosis::cause, Diagnosis::advice)
                .containsExactly(tuple(Cause.LOCK_WAITS, Advice.QUEUE_BEFORE_POOL));
    }

    @Test
    void doesNotCallWaitsForCoresAnIdleTransaction() {
        Evidence evidence = Evidence.NONE.withActivity(summarizeSamples(createPool(
                createIdleTransaction(0, "BEGIN", 20), 9, id -> createIdleTransaction(id, "SELECT " + id % 3, 20))));

        assertThat(TrialBuilder.assessRun(new ScenarioBuilder().addService("mine", true), "mine", trials -> {
                            trials.evidence = evidence;
                            trials.targetCpuSeconds = 1.8;
                        })
                        .diagnoses())
                .extracting(Diagnosis::cause)
                .containsExactly(Cause.SATURATED_MACHINE);
    }

    @Test
    void doesNotBlameFewWaitsForStallOnSaturatedCores() {
        assertThat(TrialBuilder.assessRun(new ScenarioBuilder().addService("mine", true), "mine", trials -> {
                            trials.evidence = Evidence.NONE.withActivity(summarizeSamples(createQueue(1, 2, ROW_LOCK)));
                            trials.readMillis = 2_000;
                            trials.targetCpuSeconds = 1.8;
                        })
                        .diagnoses())
                .extracting(Diagnosis::cause)
                .containsExactly(Cause.SATURATED_MACHINE);
    }

    @Test
    void toleratesWaitsThatLeaveMostConnectionsFree() {
        assertThat(diagnoseSessions(createQueue(1, 3, ROW_LOCK))).isEmpty();
    }

    @Test
    void advisesAgainstGapLockWhateverItsHolderDoes() {
        assertThat(diagnoseSessions(createQueue(15, 9, GAP_LOCK)))
                .extracting(Diagnosis::advice)
                .containsExactly(Advice.AVOID_GAP_LOCKS);
    }

    @Test
    void findsNothingInGatedLockOnTwoInstances() {
        assertThat(diagnoseSessions(createQueue(15, 1, ROW_LOCK))).isEmpty();
    }

    @Test
    void findsIdleTransactionsThatBlockNoOne() {
        assertThat(diagnoseSessions(createPool(createFree(0), 8, id -> createIdleTransaction(id, LOCKING_READ, 15))))
                .extracting(Diagnosis::cause)
                .containsExactly(Cause.IDLE_TRANSACTION);
    }

    @Test
    void namesForeignDdlAndTransactionThatBlocksIt() {
        List<Diagnosis> diagnoses = diagnoseSessions(
                createPool(
                        createIdleTransaction(0, "SELECT report", 900),
                        9,
                        id -> createWaiting(id, "SELECT a", TABLE_LOCK, 99L)),
                createWaiting(99, "ALTER TABLE a", TABLE_LOCK, 0L));

        assertThat(diagnoses)
                .singleElement()
                .extracting(Diagnosis::symptom)
                .isInstanceOfSatisfying(Symptom.MetadataLockQueue.class, queue -> {
                    assertThat(queue.waits().mainWait().blockerStatement()).isEqualTo("ALTER TABLE a");
                    assertThat(queue.ddlWait().blockerStatement()).isEqualTo("SELECT report");
                });
    }

    @Test
    void namesSlowStatementOnlyIfReadsStall() {
        Evidence evidence = Evidence.NONE.withActivity(
                summarizeSamples(createPool(createFree(0), 9, id -> createRunning(id, "SELECT slow"))));

        assertThat(diagnoseEvidence(evidence, 1)).isEmpty();
        assertThat(diagnoseEvidence(evidence, 2_000))
                .extracting(Diagnosis::symptom)
                .containsExactly(new Symptom.SlowStatement("SELECT slow", 0.9));
    }

    @Test
    void saysThatVisibleSessionsDoNotExplainStall() {
        assertThat(diagnoseEvidence(Evidence.NONE.withActivity(summarizeSamples(List.of(createFree(0)))), 2_000))
                .extracting(Diagnosis::symptom)
                .containsExactly(new Symptom.StallWithoutTimings(/* sampled= */ true, /* fullyVisible= */ true));
    }

    @Test
    void givesNoAdviceForDeadlockOfDuplicateKeyChecks() {
        Deadlock.Participant insert = new Deadlock.Participant(
                "INSERT INTO a", new DatabaseLock(DatabaseLock.Kind.GAP, true, "products", null), GAP_LOCK);

        assertThat(diagnoseEvidence(Evidence.NONE.withDeadlock(new Deadlock(List.of(insert, insert), List.of())), 1))
                .extracting(Diagnosis::cause, Diagnosis::advice)
                .containsExactly(tuple(Cause.DEADLOCKS, null));
    }

    @Test
    void selectsAdviceByLocksOfDeadlock() {
        DatabaseLock sharedLock = new DatabaseLock(DatabaseLock.Kind.ROW, true, "products", null);
        Map.of(
                        new Deadlock.Participant("INSERT", GAP_LOCK, GAP_LOCK), Advice.AVOID_GAP_LOCKS,
                        new Deadlock.Participant("UPDATE", sharedLock, ROW_LOCK), Advice.LOCK_EXCLUSIVELY_FIRST,
                        new Deadlock.Participant("UPDATE", ROW_LOCK, ROW_LOCK), Advice.LOCK_IN_ONE_ORDER)
                .forEach((participant, expected) -> assertThat(diagnoseEvidence(
                                Evidence.NONE.withDeadlock(new Deadlock(List.of(participant, participant), List.of())),
                                1))
                        .extracting(Diagnosis::advice)
                        .containsExactly(expected));
    }
}
