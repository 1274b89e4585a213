question: Which of the ten classic anomalies does each isolation level prevent, on MySQL and on PostgreSQL?
# The names are those of Adya's thesis (1999) and of Bailis et al. (2013). A variant with no checks uses serial equivalence.
sql:
  setup:
    - CREATE TABLE accounts (id INT PRIMARY KEY, balance INT NOT NULL)
    - INSERT INTO accounts VALUES (1, 50), (2, 50)
variants:
  # Write cycle: each request overwrites one row last.
  G0:
    operations:
      fill:
        steps:
          - UPDATE accounts SET balance = :order WHERE id = 1
          - UPDATE accounts SET balance = :order WHERE id = 2
  # Aborted read: a value is read, and then rolled back.
  G1a:
    operations:
      abort:
        steps:
          - UPDATE accounts SET balance = -1 WHERE id = 1
          - rollback
      read:
        steps:
          - SELECT balance FROM accounts WHERE id = 1
          - {when: balance < 0, then: wrong-result}
    explore.actors: [abort, read]
  # Intermediate read: a value is read, and then replaced before its commit.
  G1b:
    operations:
      correct:
        steps:
          - UPDATE accounts SET balance = -1 WHERE id = 1
          - UPDATE accounts SET balance = 60 WHERE id = 1
      read:
        steps:
          - SELECT balance FROM accounts WHERE id = 1
          - {when: balance < 0, then: wrong-result}
    explore.actors: [correct, read]
  # Circular information flow: each request reads what the other wrote.
  G1c:
    sql.checks:
      at most one saw the other: {assert: SELECT COUNT(*) < 2 FROM sightings}
    transaction.setup: CREATE TABLE sightings (reader INT PRIMARY KEY)
    operations:
      exchange:
        steps:
          - UPDATE accounts SET balance = 0 WHERE id = :order
          - SELECT balance FROM accounts WHERE id = 3 - :order
          - {when: balance > 0, then: commit}
          - INSERT INTO sightings VALUES (:order)
  # Observed transaction vanishes: a reader sees one write of a transfer, and then not the other.
  OTV:
    operations:
      transfer:
        steps:
          - UPDATE accounts SET balance = balance - 20 WHERE id = 1
          - UPDATE accounts SET balance = balance + 20 WHERE id = 2
      read:
        steps:
          - SELECT balance AS payer FROM accounts WHERE id = 1
          - {when: payer == 50, then: commit}
          - SELECT balance AS payee FROM accounts WHERE id = 2
          - {when: payee == 50, then: wrong-result}
    explore.actors: [transfer, read]
  # Predicate-many-preceders: one condition matches other rows the second time.
  PMP:
    operations:
      open:
        steps:
          - INSERT INTO accounts VALUES (3, 0)
      count:
        steps:
          - SELECT COUNT(*) AS first_count FROM accounts WHERE balance = 0
          - SELECT COUNT(*) AS second_count FROM accounts WHERE balance = 0
          - {when: first_count != second_count, then: wrong-result}
    explore.actors: [open, count]
  # The same, where the second statement writes.
  PMP-write:
    operations:
      empty:
        steps:
          - UPDATE accounts SET balance = 0 WHERE id = 1
      close:
        steps:
          - SELECT COUNT(*) AS empty_count FROM accounts WHERE balance = 0
          - DELETE FROM accounts WHERE balance = 0
          - {when: rows != empty_count, then: wrong-result}
    explore.actors: [empty, close]
  # Lost update: both requests write a balance that they computed from the same read.
  P4:
    operations:
      deposit:
        steps:
          - SELECT balance FROM accounts WHERE id = 1
          - UPDATE accounts SET balance = :balance + 5 WHERE id = 1
  # Read skew: a reader sees one row from before a transfer, and one from after it.
  G-single:
    operations:
      transfer:
        steps:
          - UPDATE accounts SET balance = balance - 20 WHERE id = 1
          - UPDATE accounts SET balance = balance + 20 WHERE id = 2
      read:
        steps:
          - SELECT balance AS payer FROM accounts WHERE id = 1
          - {when: payer != 50, then: commit}
          - SELECT balance AS payee FROM accounts WHERE id = 2
          - {when: payee != 50, then: wrong-result}
    explore.actors: [transfer, read]
  # The same, where the second row is seen by a write.
  G-single-write:
    operations:
      transfer:
        steps:
          - UPDATE accounts SET balance = balance - 20 WHERE id = 1
          - UPDATE accounts SET balance = balance + 20 WHERE id = 2
      close:
        steps:
          - SELECT balance AS payer FROM accounts WHERE id = 1
          - {when: payer != 50, then: commit}
          - DELETE FROM accounts WHERE id = 2 AND balance = 50
          - {when: rows == 0, then: wrong-result}
    explore.actors: [transfer, close]
  # Write skew: each request checks both rows, and changes a different one.
  G2-item:
    operations:
      withdraw:
        steps:
          - SELECT SUM(balance) AS total FROM accounts WHERE id IN (1, 2)
          - {when: total < 80, then: rejected}
          - UPDATE accounts SET balance = balance - 80 WHERE id = :order
  # Anti-dependency cycle: each request checks a condition, and inserts a row that matches it.
  G2:
    operations:
      open:
        steps:
          - SELECT COUNT(*) AS empty_count FROM accounts WHERE balance = 0
          - {when: empty_count > 0, then: rejected}
          - INSERT INTO accounts VALUES (2 + :order, 0)
vary:
  database.engine: [mysql, postgresql]
  transaction.isolation: [read-uncommitted, read-committed, repeatable-read, serializable]
# Any other failure is unexpected. PostgreSQL runs READ UNCOMMITTED as READ COMMITTED.
expect:
  - G1a database.engine=mysql transaction.isolation=read-uncommitted.audit == fail
  - G1b database.engine=mysql transaction.isolation=read-uncommitted.audit == fail
  - G1c database.engine=mysql transaction.isolation=read-uncommitted.audit == fail
  - OTV database.engine=mysql transaction.isolation=read-uncommitted.audit == fail
  - PMP database.engine=mysql transaction.isolation=read-uncommitted.audit == fail
  - PMP database.engine=mysql transaction.isolation=read-committed.audit == fail
  - PMP database.engine=postgresql transaction.isolation=read-uncommitted.audit == fail
  - PMP database.engine=postgresql transaction.isolation=read-committed.audit == fail
  - PMP-write database.engine=mysql transaction.isolation=read-uncommitted.audit == fail
  - PMP-write database.engine=mysql transaction.isolation=read-committed.audit == fail
  - PMP-write database.engine=mysql transaction.isolation=repeatable-read.audit == fail
  - PMP-write database.engine=postgresql transaction.isolation=read-uncommitted.audit == fail
  - PMP-write database.engine=postgresql transaction.isolation=read-committed.audit == fail
  - P4 database.engine=mysql transaction.isolation=read-uncommitted.audit == fail
  - P4 database.engine=mysql transaction.isolation=read-committed.audit == fail
  - P4 database.engine=mysql transaction.isolation=repeatable-read.audit == fail
  - P4 database.engine=postgresql transaction.isolation=read-uncommitted.audit == fail
  - P4 database.engine=postgresql transaction.isolation=read-committed.audit == fail
  - G-single database.engine=mysql transaction.isolation=read-uncommitted.audit == fail
  - G-single database.engine=mysql transaction.isolation=read-committed.audit == fail
  - G-single database.engine=postgresql transaction.isolation=read-uncommitted.audit == fail
  - G-single database.engine=postgresql transaction.isolation=read-committed.audit == fail
  - G-single-write database.engine=mysql transaction.isolation=read-uncommitted.audit == fail
  - G-single-write database.engine=mysql transaction.isolation=read-committed.audit == fail
  - G-single-write database.engine=mysql transaction.isolation=repeatable-read.audit == fail
  - G-single-write database.engine=postgresql transaction.isolation=read-uncommitted.audit == fail
  - G-single-write database.engine=postgresql transaction.isolation=read-committed.audit == fail
  - G2-item database.engine=mysql transaction.isolation=read-uncommitted.audit == fail
  - G2-item database.engine=mysql transaction.isolation=read-committed.audit == fail
  - G2-item database.engine=mysql transaction.isolation=repeatable-read.audit == fail
  - G2-item database.engine=postgresql transaction.isolation=read-uncommitted.audit == fail
  - G2-item database.engine=postgresql transaction.isolation=read-committed.audit == fail
  - G2-item database.engine=postgresql transaction.isolation=repeatable-read.audit == fail
  - G2 database.engine=mysql transaction.isolation=read-uncommitted.audit == fail
  - G2 database.engine=mysql transaction.isolation=read-committed.audit == fail
  - G2 database.engine=mysql transaction.isolation=repeatable-read.audit == fail
  - G2 database.engine=postgresql transaction.isolation=read-uncommitted.audit == fail
  - G2 database.engine=postgresql transaction.isolation=read-committed.audit == fail
  - G2 database.engine=postgresql transaction.isolation=repeatable-read.audit == fail
