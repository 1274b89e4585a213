question: Does an optimistic retry see the new version if it stays in the same REPEATABLE READ transaction?
sql:
  setup:
    - CREATE TABLE products (id INT PRIMARY KEY, stock INT NOT NULL, version INT NOT NULL, supply INT NOT NULL)
    - INSERT INTO products VALUES (1, 1000000, 0, 1000000)
  checks:
    the stock shows every order:
      assert: SELECT supply - stock BETWEEN :placed AND :placed + :unknown FROM products
transaction:
  isolation: repeatable-read
  steps:
    - SELECT stock, version FROM products WHERE id = 1
    - {when: stock < 1, then: sold-out}
    - hold
    - UPDATE products SET stock = :stock - 1, version = version + 1 WHERE id = 1 AND version = :version
    - {when: rows == 0, then: retry}
variants:
  same-transaction: {transaction.retry: same-transaction, retry: {backoff: none, attempts: 20}}
  new-transaction: {transaction.retry: new-transaction}
hold: 1ms
storm: {orders: 100, writers: 10}
explore.setup: UPDATE products SET stock = 1, supply = 1
expect:
  - each.audit == pass
  - same-transaction.completed_share < 0.5
  - new-transaction.completed_share == 1
