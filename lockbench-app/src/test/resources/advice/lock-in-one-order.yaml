sql.setup:
  - CREATE TABLE counters (id INT PRIMARY KEY, n INT NOT NULL)
  - INSERT INTO counters VALUES (1, 0), (2, 0)
variants:
  problem:
    transaction.steps:
      - UPDATE counters SET n = n + 1 WHERE id = 1 + :order % 2
      - hold
      - UPDATE counters SET n = n - 1 WHERE id = 2 - :order % 2
  ascending:
    transaction.steps: ['UPDATE counters SET n = n + 1 WHERE id = 1', hold, 'UPDATE counters SET n = n - 1 WHERE id = 2']
hold: 200ms
storm: {orders: 2}
