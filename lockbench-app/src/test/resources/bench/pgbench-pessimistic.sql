-- The statements of PESSIMISTIC, for ten clients.
\set order_count :order_count + 1
\set order_id :order_count * 10 + :client_id
\set product 1
\set units 1
BEGIN;
SELECT quantity, version FROM TABLES_products WHERE id = :product FOR NO KEY UPDATE \gset
\set remaining :quantity - :units
UPDATE TABLES_products SET quantity = :remaining, version = version + 1 WHERE id = :product;
INSERT INTO TABLES_orders (id, product_id, quantity) VALUES (:order_id, :product, :units);
COMMIT;
