question: Do transfers in opposite directions deadlock, and does locking the lower id first prevent it?
sql:
  setup:
    - CREATE TABLE accounts (id INT PRIMARY KEY, balance DECIMAL(10, 2) NOT NULL CHECK (balance >= 0))
    - INSERT INTO accounts VALUES (1, 100), (2, 100), (3, 100), (4, 100), (5, 100), (6, 100)
  checks:
    money adds up: {assert: SELECT SUM(balance) = 600 FROM accounts}
parameters:
  payer: {range: [1, 6]}
  payee: {range: [1, 6], distinct-from: payer}
  amount: {values: [1.50, 20]}
variants:
  payer-first:
    transaction.steps:
      - run: UPDATE accounts SET balance = balance - :amount WHERE id = :payer
        on-error: {check-violation: rejected}
      - hold
      - UPDATE accounts SET balance = balance + :amount WHERE id = :payee
  lowest-id-first:
    transaction.steps:
      - SELECT id FROM accounts WHERE id IN (:payer, :payee) ORDER BY id FOR UPDATE
      - run: UPDATE accounts SET balance = balance - :amount WHERE id = :payer
        on-error: {check-violation: rejected}
      - hold
      - UPDATE accounts SET balance = balance + :amount WHERE id = :payee
hold: 5ms
storm: {orders: 100, writers: 8}
warmup: 500ms
explore.setup: UPDATE accounts SET balance = CASE id WHEN 1 THEN 30 WHEN 6 THEN 170 ELSE 100 END # Two payments of 20 overdraw it.
expect:
  - each.audit == pass
  - payer-first.deadlocks > 0
  - lowest-id-first.deadlocks == 0
