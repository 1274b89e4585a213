question: When some holds outlast a 100 ms lease, which locks lose updates?
strategies: [REDIS_DISTRIBUTED, REDLOCK, REDIS_FENCED, PESSIMISTIC]
faults: [{kind: slow-hold, share: 10%, lasting: 300ms}]
lock: {lease: 100ms}
hold: 5ms
storm: {orders: 60, writers: 10}
probe: {rate: 0}
expect:
  - REDIS_DISTRIBUTED.lost_updates > 0
  - REDLOCK.lost_updates > 0
  - REDIS_FENCED.audit == pass
  - REDIS_FENCED.overlapping_holders > 0
  - PESSIMISTIC.audit == pass
  - PESSIMISTIC.overlapping_holders == 0
  # A holder that detects the expired lease after its commit still returns "placed".
  - each.placed == each.offered
