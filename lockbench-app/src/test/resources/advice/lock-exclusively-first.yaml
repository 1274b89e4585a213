sql.setup:
  - CREATE TABLE counters (id INT PRIMARY KEY, n INT NOT NULL)
  - INSERT INTO counters VALUES (1, 0), (2, 0)
x-update: &update UPDATE counters SET n = n + 1 WHERE id = 1
variants:
  problem: {transaction.steps: ['SELECT n FROM counters WHERE id = 1 FOR SHARE', hold, *update]}
  for-update: {transaction.steps: ['SELECT n FROM counters WHERE id = 1 FOR UPDATE', hold, *update]}
hold: 200ms
storm: {orders: 2}
