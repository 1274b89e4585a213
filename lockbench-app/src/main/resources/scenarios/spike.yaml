question: When traffic jumps from 30/s to 100/s, does a larger pool with a short timeout fail fast and recover?
strategy: PESSIMISTIC
variants:
  pool 10, 30s: {pool: {size: 10, timeout: 30s}}
  pool 20, 3s: {pool: {size: 20, timeout: 3s}}
  admit 5+20: {admission: {limit: 5, queue: 20}}
threads: platform # Tomcat has 200 worker threads.
hold: 25ms # Limits the row to about 38 orders/s.
storm:
  stages:
    - {duration: 500ms, rate: 30}
    - {duration: 500ms, rate: 30, to: 100}
    - {duration: 4s, rate: 100}
    - {duration: 1s, rate: 30}
probe: {rate: 100}
repeats: 2
expect:
  - each.audit == pass
  - pool 10, 30s.completed_share == 1
  - pool 20, 3s.failed > 0
  - pool 20, 3s.write_max_ms < pool 10, 30s.write_max_ms
  - pool 20, 3s.read_p95_ms > 1_000
  - admit 5+20.read_p95_ms < 20
