question: How does every strategy perform under the load of 'bleed'?
strategies: [NO_LOCK, OPTIMISTIC, PESSIMISTIC, REDIS_DISTRIBUTED, SYNCHRONIZED, ATOMIC_UPDATE, GATED_PESSIMISTIC,
  NAMED_LOCK, REDISSON, REDIS_CHECK_THEN_ACT, REDIS_LUA, SLOTTED, COMBINING, REDLOCK, REDIS_FENCED, RESERVE_THEN_CONFIRM,
  SERIALIZABLE]
hold: 10ms
storm: {orders: 200, writers: 200}
warmup: 300ms
repeats: 2
expect:
  - each.placed == each.offered
  - NO_LOCK.audit == fail
  - GATED_PESSIMISTIC.goodput_per_s >= 0.9 * PESSIMISTIC.goodput_per_s
  - GATED_PESSIMISTIC.read_p95_ms < 0.01 * PESSIMISTIC.read_p95_ms
  - NAMED_LOCK.read_p95_ms > 100 * REDISSON.read_p95_ms
