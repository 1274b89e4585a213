question: What do FOR UPDATE on an unindexed column, and a "latest 20" query without an index, cost other requests?
sql:
  setup:
    - CREATE TABLE seats (id INT PRIMARY KEY, code INT NOT NULL, taken INT NOT NULL)
    - CREATE TABLE posts (id INT PRIMARY KEY, board INT NOT NULL, posted INT NOT NULL)
    - CREATE TABLE numbers (n INT PRIMARY KEY)
    - INSERT INTO numbers WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 100) SELECT n FROM up
    - INSERT INTO seats SELECT n, n, 0 FROM numbers
    - INSERT INTO posts SELECT a.n * 100 + b.n, a.n % 7, a.n * b.n FROM numbers a, numbers b WHERE a.n <= 70
  probe: SELECT id FROM posts WHERE board = 3 ORDER BY posted DESC LIMIT 20
  checks:
    every order took a seat:
      assert: SELECT SUM(taken) BETWEEN :placed AND :placed + :unknown FROM seats
transaction:
  steps:
    - SELECT id, taken FROM seats WHERE code = :product FOR UPDATE
    - hold
    - UPDATE seats SET taken = :taken + 1 WHERE id = :id
variants:
  no-index:
  indexed:
    transaction.setup:
      - CREATE UNIQUE INDEX by_code ON seats (code)
      - CREATE INDEX latest ON posts (board, posted)
stock: {products: 100}
hold: 10ms
storm: {orders: 200, writers: 8}
probe: {rate: 100}
expect:
  - each.audit == pass
  - indexed.goodput_per_s > 4 * no-index.goodput_per_s
  - no-index.probe_rows_examined >= 7_000
  - indexed.probe_rows_examined == 20
