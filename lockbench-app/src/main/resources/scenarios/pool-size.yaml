question: Which pool size is best, and does a larger pool, or a second one for reads, prevent bleed?
strategy: PESSIMISTIC
variants:
  # Orders spread over many rows, where the pool limits throughput.
  spread 2: {pool.size: 2}
  spread 5: {pool.size: 5}
  spread 10: {pool.size: 10}
  spread 20: {pool.size: 20}
  spread 50: {pool.size: 50}
  # A burst on one row, where the lock limits throughput.
  hot 10: {pool.size: 10, stock.products: 1, hold: 5ms, storm: &burst {orders: 200, writers: 200}}
  hot 50: {pool.size: 50, stock.products: 1, hold: 5ms, storm: *burst}
  hot 10+2 for reads: {pool.size: 10, pool.reads: 2, stock.products: 1, hold: 5ms, storm: *burst}
via: direct
stock: {products: 1000}
hold: 0s
storm: {duration: 1s, writers: 100}
warmup: 2s
expect:
  - each.audit == pass
  - spread 20.goodput_per_s > spread 5.goodput_per_s
  - hot 50.read_p95_ms > 100
  - hot 10+2 for reads.read_p95_ms < 0.02 * hot 10.read_p95_ms
