question: Is a write-behind correct if its process dies between the database write and the Redis update?
strategies: [SUBTRACTING_FLUSH, REDIS_LUA]
# The fault starts when an order completes. Orders are 500 ms apart and the flush runs every 100 ms, so the next
# commit is the flush's. The latency keeps that flush from committing before the fault has started.
faults: [{kind: kill-after-commit, after: 25%}]
latency: 5ms
hold: 600ms # Makes the orders overlap, as a passed audit requires.
storm: {rate: 2, duration: 6s}
probe: {rate: 0}
repeats: 2
expect:
  - SUBTRACTING_FLUSH.audit == fail
  - REDIS_LUA.audit == pass
