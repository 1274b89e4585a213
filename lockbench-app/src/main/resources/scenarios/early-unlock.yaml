question: Does it matter whether the lock is released just before the commit, or just after?
strategies: [EARLY_UNLOCK, REDIS_DISTRIBUTED]
hold: 1ms
retry: {base: 1ms, cap: 5ms}
storm: {orders: 300, writers: 10}
probe: {rate: 0}
expect:
  - EARLY_UNLOCK.lost_updates > 0
  - REDIS_DISTRIBUTED.audit == pass
