question: When 200 orders contend for one row, which lock keeps it correct without stalling other reads?
strategies: [NO_LOCK, OPTIMISTIC, PESSIMISTIC, REDIS_DISTRIBUTED, GATED_PESSIMISTIC]
via: http
hold: 10ms
storm: {orders: 200, writers: 200}
probe: {rate: 200}
pool: {size: 10}
warmup: 700ms
repeats: 3
expect:
  - NO_LOCK.audit == fail
  - OPTIMISTIC.audit == pass
  - PESSIMISTIC.audit == pass
  - REDIS_DISTRIBUTED.audit == pass
  - GATED_PESSIMISTIC.audit == pass
  - each.placed == each.offered
  - PESSIMISTIC.read_p95_ms >= 100 * REDIS_DISTRIBUTED.read_p95_ms
