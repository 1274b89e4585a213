question: Does counting a member's coupons before the insert limit each member to one?
sql:
  setup:
    - CREATE TABLE coupons (id BIGINT PRIMARY KEY, member INT NOT NULL)
    - CREATE INDEX by_member ON coupons (member)
  checks:
    one coupon per member: SELECT member, COUNT(*) AS coupons FROM coupons GROUP BY member HAVING COUNT(*) > 1
    every rejected member has one: >-
      SELECT h.id, h.member FROM lockbench_history h LEFT JOIN coupons c ON c.member = h.member
      WHERE h.status = 'rejected' AND c.id IS NULL
parameters:
  member: {range: [1, 5], pick: sequential}
variants:
  count-first:
    transaction.steps:
      - SELECT COUNT(*) AS held FROM coupons WHERE member = :member
      - {when: held > 0, then: rejected}
      - hold
      - INSERT INTO coupons VALUES (:order, :member)
  unique-key:
    transaction.setup: CREATE UNIQUE INDEX one_per_member ON coupons (member)
    transaction.steps:
      - hold
      - run: INSERT INTO coupons VALUES (:order, :member)
        on-error: {duplicate-key: rejected}
hold: 50ms
storm: {orders: 50, writers: 10}
warmup: 500ms
expect:
  - count-first.audit == fail
  - unique-key.audit == pass
  - unique-key.completed_share == 1
