question: When the process that holds the lock dies, how long do the others wait?
variants:
  REDIS_DISTRIBUTED:
  REDISSON fair: {strategy: REDISSON, lock.fair: true}
  PESSIMISTIC:
faults: [{kind: kill-instance, at: 200ms}] # On that instance, the first order holds the lock and the third waits.
instances: 2
lock: {lease: 2s}
hold: 300ms
storm: {rate: 20, duration: 500ms, deadline: 6s}
probe: {rate: 0}
repeats: 2
expect:
  - each.audit == pass
  - REDIS_DISTRIBUTED.recovery_s > 1.8
  - REDISSON fair.recovery_s > 1.8
  - PESSIMISTIC.recovery_s < 0.8
