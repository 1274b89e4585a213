question: Does each worker get a job of its own, with no lock, with SKIP LOCKED, and with an index for its ORDER BY?
sql:
  setup:
    - CREATE TABLE jobs (id INT PRIMARY KEY, due INT NOT NULL, runs INT NOT NULL DEFAULT 0)
    - >-
      INSERT INTO jobs (id, due)
      WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 1000) SELECT n, n FROM up
  checks:
    no job runs twice: SELECT id, runs FROM jobs WHERE runs > 1
    no worker is idle while jobs wait: {assert: 'SELECT :sold_out = 0 OR COUNT(*) = 0 FROM jobs WHERE runs = 0'}
transaction:
  isolation: read-committed
  steps:
    - SELECT id FROM jobs WHERE runs = 0 ORDER BY due LIMIT 1 FOR UPDATE SKIP LOCKED
    - {when: rows == 0, then: sold-out}
    - hold
    - UPDATE jobs SET runs = runs + 1 WHERE id = :id
variants:
  no-lock:
    transaction.steps:
      - SELECT id FROM jobs WHERE runs = 0 ORDER BY due LIMIT 1
      - {when: rows == 0, then: sold-out}
      - hold
      - UPDATE jobs SET runs = runs + 1 WHERE id = :id
  skip-locked: # MySQL's sort locks every waiting job, so the other workers find none. PostgreSQL locks after it sorts.
  skip-locked-indexed:
    transaction.setup: CREATE INDEX waiting ON jobs (runs, due)
hold: 20ms
storm: {orders: 80, writers: 8}
warmup: 500ms
repeats: 2
explore: # Three workers for two jobs.
  actors: [order, order, order]
  setup: DELETE FROM jobs WHERE id > 2
  preemptions: 1
expect:
  - no-lock.audit == fail
  - skip-locked.audit == fail
  - skip-locked-indexed.audit == pass
