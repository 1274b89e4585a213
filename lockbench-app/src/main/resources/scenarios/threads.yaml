question: A Redis lock's waiters hold no connection. Do reads stall anyway when they hold the server's threads?
strategy: REDIS_DISTRIBUTED
variants:
  platform: {threads: platform} # Tomcat has 200 worker threads.
  virtual: {threads: virtual}
hold: 5ms
storm: {orders: 400, writers: 400}
warmup: 2s
expect:
  - platform.read_p95_ms > 50 * virtual.read_p95_ms
  - platform.stalled_s > 0.5
  - each.placed == each.offered
