question: Does the same transaction keep its data right on both MySQL and PostgreSQL?
sql:
  setup:
    - CREATE TABLE products (id INT PRIMARY KEY, stock INT NOT NULL)
    - INSERT INTO products VALUES (1, 1000)
    - CREATE TABLE sales (id BIGINT PRIMARY KEY)
    - CREATE TABLE bookings (id BIGINT PRIMARY KEY, room INT NOT NULL)
    - CREATE INDEX bookings_by_room ON bookings (room)
  checks:
    the stock shows every sale:
      assert: SELECT stock + (SELECT COUNT(*) FROM sales) = 1000 FROM products
    one booking per room: SELECT room, COUNT(*) AS bookings FROM bookings GROUP BY room HAVING COUNT(*) > 1
parameters:
  room: {range: [1, 2]}
variants:
  # MySQL writes over a row that changed after the snapshot. PostgreSQL refuses, and the order is retried.
  repeatable-read:
    operations:
      sell:
        isolation: repeatable-read
        steps:
          - SELECT stock FROM products WHERE id = 1
          - hold
          - UPDATE products SET stock = :stock - 1 WHERE id = 1
          - INSERT INTO sales VALUES (:order)
  # FOR UPDATE finds no row. MySQL locks the gap, so one of two inserts deadlocks. PostgreSQL locks nothing.
  for-update:
    operations:
      book:
        steps:
          - SELECT id FROM bookings WHERE room = :room FOR UPDATE
          - {when: rows > 0, then: rejected}
          - hold
          - INSERT INTO bookings VALUES (:order, :room)
vary: {database.engine: [mysql, postgresql]}
hold: 20ms
storm: {orders: 40, writers: 8}
warmup: 200ms
expect:
  - repeatable-read database.engine=mysql.audit == fail
  - repeatable-read database.engine=postgresql.audit == pass
  - for-update database.engine=mysql.audit == pass
  - for-update database.engine=postgresql.audit == fail
