sql.setup:
  - CREATE TABLE counters (id INT PRIMARY KEY, n INT NOT NULL)
  - INSERT INTO counters VALUES (1, 0), (2, 0)
x-read: &read SELECT n FROM counters WHERE id = 1
x-write: &write UPDATE counters SET n = n + 1 WHERE id = 2
variants:
  problem: {transaction.steps: [*read, hold, {run: *write, connection: second}]}
  same-connection: {transaction.steps: [*read, hold, *write]}
  after-commit: {transaction.steps: [*read, hold, commit, *write]}
hold: 200ms
pool: {size: 3, timeout: 1500ms}
storm: {orders: 3}
