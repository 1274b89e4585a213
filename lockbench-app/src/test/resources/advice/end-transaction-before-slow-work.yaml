sql.setup:
  - CREATE TABLE counters (id INT PRIMARY KEY, n INT NOT NULL)
  - INSERT INTO counters VALUES (1, 0), (2, 0)
x-under-lock: &under-lock
  - SELECT n FROM counters WHERE id = 1 FOR UPDATE
  - hold
  - UPDATE counters SET n = :n + 1 WHERE id = 1
variants:
  problem: {transaction.steps: *under-lock}
  commit-first: {transaction.steps: ['UPDATE counters SET n = n + 1 WHERE id = 1', commit, hold]}
  queued: {transaction.steps: *under-lock, admission: {limit: 1, queue: 100}}
hold: 100ms
pool.size: 8
storm: {orders: 16, writers: 8}
