question: Does full jitter, in place of sleeps in [d, 2d], cut the Redis lock's p95 by 60% and double its goodput?
strategy: REDIS_DISTRIBUTED
variants:
  additive virtual: {retry.backoff: additive-jitter}
  full virtual: {retry.backoff: full-jitter}
  additive platform: {retry.backoff: additive-jitter, threads: platform}
  full platform: {retry.backoff: full-jitter, threads: platform}
vary: {hold: [0s, 10ms]}
storm: {orders: 100, writers: 100}
probe: {rate: 0}
expect:
  - each.completed_share == 1
  - full virtual hold=10ms.goodput_per_s > 1.15 * additive virtual hold=10ms.goodput_per_s
  - full platform hold=10ms.goodput_per_s > 1.15 * additive platform hold=10ms.goodput_per_s
  - full virtual hold=10ms.write_p95_ms < additive virtual hold=10ms.write_p95_ms
  - full virtual hold=10ms.attempts > additive virtual hold=10ms.attempts
