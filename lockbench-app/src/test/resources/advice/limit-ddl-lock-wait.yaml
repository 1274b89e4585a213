sql.setup:
  - CREATE TABLE counters (id INT PRIMARY KEY, n INT NOT NULL)
  - INSERT INTO counters VALUES (1, 0), (2, 0)
x-report: &report {at: 0s, steps: ['SELECT COUNT(*) AS total FROM counters', 'SELECT SLEEP_FUNCTION(STORM_SECONDS)']}
x-update: &update {steps: ['UPDATE counters SET n = n + 1 WHERE id = 1']}
x-ddl: &ddl {run: ALTER TABLE counters ADD COLUMN note INT, on-error: {lock-timeout: rejected}}
variants:
  problem:
    operations: {report: *report, update: *update, migrate: {at: 300ms, steps: [*ddl]}}
  short-timeout:
    operations: {report: *report, update: *update, migrate: {at: 300ms, steps: [SET_SHORT_LOCK_TIMEOUT, *ddl]}}
storm: {rate: 30, duration: STORM_SECONDSs}
