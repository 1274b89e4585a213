package io.lockbench.adapters.jdbc;

import io.lockbench.domain.workload.order.ShopId;

/** Identifies the sessions of a trial's target on a server. */
public sealed interface SessionScope {
    /** The orders and the probe of trial {@code id}, whose URL has passed through {@link ServerMonitor#tagSessions}. */
    record Trial(ShopId id) implements SessionScope {
        /** Returns the tag of the sessions, which is also the prefix of the trial's schemas and its temporary account. */
        public String getName() {
            return ShopTables.PREFIX + id;
        }
    }

    /** The sessions of the target URL's account, which LockBench has created for one service. */
    record Account() implements SessionScope {}

    /** The sessions on the target URL's database, of any account. */
    record Database() implements SessionScope {}
}
