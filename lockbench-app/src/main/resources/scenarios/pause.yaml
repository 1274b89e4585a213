question: Redisson's watchdog renews the lease of a slow holder. What happens if the holder's whole process is paused?
variants:
  watchdog, slow: {strategy: REDISSON, lock.watchdog: true, faults: [{kind: slow-hold, lasting: 1500ms}]}
  watchdog, paused: {strategy: REDISSON, lock.watchdog: true}
  REDIS_FENCED:
  PESSIMISTIC:
faults: [{kind: pause-instance, at: 150ms, lasting: 1500ms}] # The first order holds the lock on that instance.
instances: 2
lock: {lease: 600ms}
hold: 300ms
storm: {rate: 10, duration: 600ms}
probe: {rate: 0}
repeats: 2
expect:
  - watchdog, slow.audit == pass
  - watchdog, paused.lost_updates > 0
  - REDIS_FENCED.audit == pass
  - PESSIMISTIC.audit == pass
