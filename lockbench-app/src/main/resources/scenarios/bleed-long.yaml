question: With 100 ms of work under the lock, how long do other reads stall, and when do they fail?
variants:
  NO_LOCK:
  OPTIMISTIC:
  PESSIMISTIC:
  REDIS_DISTRIBUTED:
  PESSIMISTIC-10s: {strategy: PESSIMISTIC, pool: {timeout: 10s}}
  # A burst's waiters time out together, which frees the pool. Under steady overload, reads keep failing.
  PESSIMISTIC-10s-steady: {strategy: PESSIMISTIC, pool: {timeout: 10s}, storm: {rate: 25, duration: 12s}}
hold: 100ms
storm: {orders: 200, writers: 200}
probe: {rate: 10}
pool: {size: 10, timeout: 30s}
repeats: 2
expect:
  - NO_LOCK.audit == fail
  - PESSIMISTIC.read_p95_ms > 10_000
  - REDIS_DISTRIBUTED.read_p95_ms <= 15
  - PESSIMISTIC-10s.failed > 0
  - PESSIMISTIC-10s-steady.read_p95_ms == failed
