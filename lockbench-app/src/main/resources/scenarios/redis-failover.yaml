question: What is lost when Redis fails over to a lagging replica?
variants:
  REDIS_DISTRIBUTED:
  REDLOCK:
  REDIS_FENCED:
  REDIS_LUA: {hold: 0s, stock.initial: 15, storm: {rate: 50, duration: 800ms}}
faults: [{kind: redis-failover, at: 200ms}] # The first order holds the lock.
hold: 400ms
storm: {rate: 10, duration: 400ms}
probe: {rate: 0}
expect:
  - REDIS_DISTRIBUTED.lost_updates > 0
  - REDIS_LUA.oversold > 0
  - REDLOCK.audit == pass
  - REDIS_FENCED.audit == pass
