question: How does the ranking change when the servers are 1 or 5 ms away?
strategies: [PESSIMISTIC, ATOMIC_UPDATE, REDIS_DISTRIBUTED, SLOTTED, REDIS_LUA, COMBINING]
vary: {latency: [0s, 1ms, 5ms]}
via: direct
hold: 0s
storm: {duration: 400ms, writers: 20}
probe: {rate: 0}
repeats: 3
expect:
  - each.audit == pass
  - PESSIMISTIC latency=0s.goodput_per_s > 2 * PESSIMISTIC latency=1ms.goodput_per_s
  - REDIS_LUA latency=5ms.goodput_per_s > COMBINING latency=5ms.goodput_per_s
