question: >-
  Which strategies keep the data correct under which faults, and how soon do they recover?
  The fault named mysql kills the variant's database, whether it is MySQL or PostgreSQL.
strategies: [PESSIMISTIC, OPTIMISTIC, ATOMIC_UPDATE, GATED_PESSIMISTIC, NAMED_LOCK, SLOTTED, COMBINING,
  RESERVE_THEN_CONFIRM, SERIALIZABLE, REDIS_FENCED, REDIS_DISTRIBUTED, REDISSON, REDLOCK, REDIS_LUA]
vary:
  faults:
    # At 80 ms the first order, on the first instance, is in its hold.
    slow: [{kind: slow-hold, share: 10%, lasting: 1s}]
    pause: [{kind: pause-instance, at: 80ms, lasting: 1s}]
    crash: [{kind: kill-instance, at: 80ms}]
    mysql: [{kind: kill-database, at: 300ms}]
    split: [{kind: partition, at: 80ms, lasting: 1s, server: database}]
    commit: [{kind: cut-after-commit, share: 20%}]
    restart: [{kind: restart-redis, at: 260ms}]
    failover: [{kind: redis-failover, at: 260ms}]
instances: 2
pool: {size: 4}
lock: {lease: 600ms}
retry: {cap: 50ms}
hold: 200ms
storm: {stages: [{duration: 400ms, rate: 15}, {duration: 1s, rate: 3}]}
probe: {rate: 0}
warmup: 300ms
repeats: 1
expect:
  - REDIS_DISTRIBUTED faults=pause.lost_updates > 0
  - REDIS_LUA faults=failover.audit == fail
  - REDIS_FENCED faults=pause.audit == pass
