question: Must a named lock be released before the commit, after it, or not at all?
sql:
  setup:
    - SELECT IS_FREE_LOCK('named-lock needs database.engine=mysql') # Stops the run on an engine without GET_LOCK.
    - CREATE TABLE counters (id INT PRIMARY KEY, total INT NOT NULL)
    - INSERT INTO counters VALUES (1, 0)
  checks:
    every order counts: {assert: 'SELECT total BETWEEN :placed AND :placed + :unknown FROM counters'}
transaction.steps:
  - SELECT GET_LOCK('counter', 5) AS acquired
  - {when: acquired != 1, then: retry}
  - SELECT total FROM counters WHERE id = 1
  - UPDATE counters SET total = :total + 1 WHERE id = 1
  - hold
variants:
  never-released:
  before-commit:
    transaction.steps:
      - SELECT GET_LOCK('counter', 5) AS acquired
      - {when: acquired != 1, then: retry}
      - SELECT total FROM counters WHERE id = 1
      - UPDATE counters SET total = :total + 1 WHERE id = 1
      - DO RELEASE_LOCK('counter')
      - hold
  after-commit:
    transaction.finally: DO RELEASE_LOCK('counter')
hold: 5ms
storm: {orders: 50, writers: 8}
warmup: 500ms
repeats: 2
expect:
  - never-released.audit == fail
  - before-commit.audit == fail
  - after-commit.audit == pass
