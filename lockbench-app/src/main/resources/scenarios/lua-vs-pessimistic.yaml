question: With no hold, is a Lua counter about 15% faster than a row lock, and does the difference grow with the load?
strategies: [PESSIMISTIC, REDIS_LUA]
vary: {storm.rate: [100, 500, 1000]}
hold: 0s
storm: {rate: 100, duration: 1500ms, arrivals: poisson}
warmup: 2s
expect:
  - each.audit == pass
  - REDIS_LUA storm.rate=100.write_p50_ms < PESSIMISTIC storm.rate=100.write_p50_ms
  - REDIS_LUA storm.rate=1000.write_mean_ms < 0.5 * PESSIMISTIC storm.rate=1000.write_mean_ms
