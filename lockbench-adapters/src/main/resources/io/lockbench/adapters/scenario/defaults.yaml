strategies: [NO_LOCK, OPTIMISTIC, PESSIMISTIC, REDIS_DISTRIBUTED]
via: http
threads: virtual
instances: 1
stock: {products: 1, initial: 1_000_000_000, quantity: 1, keys: uniform, skew: 1}
hold: 10ms
storm: {deadline: 30s}
probe: {rate: 200, delay: 0s, timeout: 60s}
pool: {size: 10, timeout: 30s, reads: 0}
retry: {backoff: full-jitter, base: 10ms, cap: 200ms}
lock: {lease: 8s, timeout: 50s, nowait: false, fair: false, watchdog: false}
database: {engine: mysql, isolation: repeatable-read, foreign-key: false, insert-first: false, slots: 16}
admission: {queue: 0}
latency: 0s
warmup: 1s
repeats: 3
seed: 1
