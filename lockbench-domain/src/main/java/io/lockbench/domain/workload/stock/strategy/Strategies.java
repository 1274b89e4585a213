package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.Names;
import java.util.List;
import java.util.stream.Stream;

/** The strategy registry. The CLI, the reports and the contract test use every strategy that is listed here. */
public final class Strategies {
    public static final List<StrategyType> ALL = List.of(
            NoLock.TYPE,
            Optimistic.TYPE,
            Pessimistic.TYPE,
            RedisDistributed.TYPE,
            Synchronized.TYPE,
            AtomicUpdate.TYPE,
            GatedPessimistic.TYPE,
            NamedLock.TYPE,
            Redisson.TYPE,
            RedisCheckThenAct.TYPE,
            RedisLua.TYPE,
            Slotted.TYPE,
            Combining.TYPE,
            Redlock.TYPE,
            RedisFenced.TYPE,
            ReserveThenConfirm.TYPE,
            SerializableRetry.TYPE);

    /** Example strategies that exist only to compare a defect with its fix. */
    public static final List<StrategyType> EXAMPLES =
            List.of(EarlyUnlock.TYPE, RetryLostCommit.NEW_ID, RetryLostCommit.SAME_ID, SubtractingFlush.TYPE);

    private static final List<StrategyType> REGISTERED_TYPES =
            Stream.concat(ALL.stream(), EXAMPLES.stream()).toList();

    private Strategies() {}

    public static List<String> listNames() {
        return REGISTERED_TYPES.stream().map(StrategyType::name).toList();
    }

    public static StrategyType findByName(String name) {
        return REGISTERED_TYPES.get(listNames().indexOf(Names.resolveName("strategy", name, listNames())));
    }
}
