# Runs on a private database server. Replace the tables, steps and checks with yours; see docs/your-sql.md.
question: Can two customers book the same seat?

# MySQL is the default. The SQL below also runs on PostgreSQL:
# database.engine: postgresql

sql:
  setup: # For a schema dump, add an item {file: schema.sql}.
    - CREATE TABLE seats (id INT PRIMARY KEY, owner BIGINT)
    - INSERT INTO seats (id) VALUES (1), (2), (3)

  # Checks run after each trial. lockbench_history has one row per request, with its status and parameters.
  checks:
    # Each row that a query returns is a violation.
    one winner per seat: >-
      SELECT seat, COUNT(*) AS winners FROM lockbench_history
      WHERE status = 'placed' GROUP BY seat HAVING COUNT(*) > 1
    # An assert must return one true value.
    every booking is stored:
      assert: SELECT COUNT(owner) BETWEEN :placed AND :placed + :unknown FROM seats

# Each request gets its own values. There are also {values: [a, b]} and {csv: users.csv}.
parameters:
  seat: {range: [1, 3]}

# Each variant runs under the same load. LockBench adds BEGIN and COMMIT, and :order is the request's id.
variants:
  unlocked:
    transaction.steps:
      - SELECT owner IS NOT NULL AS taken FROM seats WHERE id = :seat
      - {when: taken == 1, then: rejected} # A correct refusal, not a failure.
      - hold # Stands for your code's work inside the transaction.
      - UPDATE seats SET owner = :order WHERE id = :seat
  locked:
    transaction.steps:
      - SELECT owner IS NOT NULL AS taken FROM seats WHERE id = :seat FOR UPDATE
      - {when: taken == 1, then: rejected}
      - hold
      - UPDATE seats SET owner = :order WHERE id = :seat

hold: 50ms
storm: {orders: 40, writers: 10} # 40 requests, 10 at a time

# A violation exits with 1, unless it is expected here.
expect:
  - unlocked.audit == fail
