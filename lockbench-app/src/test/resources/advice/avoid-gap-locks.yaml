sql.setup:
  - CREATE TABLE counters (id INT PRIMARY KEY, n INT NOT NULL)
  - INSERT INTO counters VALUES (1, 0), (2, 0)
transaction.steps:
  - SELECT n FROM counters WHERE id = :order + 10 FOR UPDATE
  - hold
  - INSERT INTO counters VALUES (:order + 10, 0)
variants:
  problem: {}
  read-committed: {transaction.isolation: read-committed}
hold: 200ms
storm: {orders: 2}
