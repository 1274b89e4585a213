sql.setup:
  - CREATE TABLE counters (id INT PRIMARY KEY, n INT NOT NULL)
  - INSERT INTO counters VALUES (1, 0), (2, 0)
transaction.steps: ['UPDATE counters SET n = n + 1 WHERE id = 1', 'SELECT SLEEP_FUNCTION(0.1)']
variants:
  problem: {}
  queued: {admission: {limit: 1, queue: 100}}
pool.size: 8
storm: {orders: 16, writers: 8}
