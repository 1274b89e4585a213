-- The statements of ATOMIC_UPDATE, for ten clients.
\set order_count :order_count + 1
\set order_id :order_count * 10 + :client_id
\set product 1
\set units 1
BEGIN;
UPDATE TABLES_products SET quantity = quantity - :units, version = version + 1 WHERE id = :product AND quantity >= :units;
INSERT INTO TABLES_orders (id, product_id, quantity) VALUES (:order_id, :product, :units);
COMMIT;
