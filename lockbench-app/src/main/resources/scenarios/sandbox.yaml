question: Each request needs a scratch table of its own. Is a pool of schemas 45% faster than a schema per request?
transaction:
  steps:
    - DROP TABLE IF EXISTS scratch
    - CREATE TABLE IF NOT EXISTS scratch (owner BIGINT NOT NULL)
    - INSERT INTO scratch VALUES (:order), (:order), (:order)
    - SELECT COUNT(*) AS seen, COUNT(CASE WHEN owner = :order THEN 1 END) AS mine FROM scratch
    - {when: seen != 3, then: wrong-result}
    - {when: mine != 3, then: wrong-result}
variants:
  shared: {transaction.schema: shared}
  per-request: {transaction.schema: per-order}
  pooled: {transaction: {schema: pooled, schemas: 10}, admission: {limit: 10, queue: 100}}
storm: {orders: 200, writers: 20}
repeats: 5
explore.preemptions: 2 # Each schedule rebuilds the schemas.
expect:
  - shared.completed_share < 0.5
  - shared.audit == fail # Most fail on a missing table; some read the rows of another request.
  - pooled.goodput_per_s > per-request.goodput_per_s
  - per-request.completed_share == 1
  - pooled.completed_share == 1
