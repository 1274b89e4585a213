question: Can transactions that each take a second connection, as REQUIRES_NEW does, exhaust their own pool?
sql:
  setup:
    - CREATE TABLE orders (id BIGINT PRIMARY KEY)
    - CREATE TABLE audit_log (order_id BIGINT PRIMARY KEY)
  checks:
    every order is logged: SELECT id FROM orders LEFT JOIN audit_log ON order_id = id WHERE order_id IS NULL
transaction.steps:
  - INSERT INTO orders VALUES (:order)
  - hold
  - {run: 'INSERT INTO audit_log VALUES (:order)', connection: second}
variants:
  nested: # Four orders hold all four connections, and each waits for a fifth.
  admission-limit: {admission: {limit: 3, queue: 100}}
  same-connection:
    transaction.steps:
      - INSERT INTO orders VALUES (:order)
      - hold
      - INSERT INTO audit_log VALUES (:order)
pool: {size: 4, timeout: 1s}
hold: 50ms
storm: {orders: 9, writers: 4}
warmup: 0s
repeats: 2
expect:
  - nested.completed_share < 1
  - admission-limit.completed_share == 1
  - same-connection.completed_share == 1
  - same-connection.audit == pass
