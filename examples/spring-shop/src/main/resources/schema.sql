-- Valid on MySQL and PostgreSQL.
CREATE TABLE products (
  id      BIGINT PRIMARY KEY,
  stock   INT    NOT NULL,
  version BIGINT NOT NULL DEFAULT 0,
  fence   BIGINT NOT NULL DEFAULT 0
);
CREATE TABLE orders (id BIGINT PRIMARY KEY, product_id BIGINT NOT NULL, quantity INT NOT NULL);
CREATE TABLE reservations (
  order_id   BIGINT PRIMARY KEY,
  product_id BIGINT       NOT NULL,
  quantity   INT          NOT NULL,
  expires_at TIMESTAMP(3) NOT NULL
);
CREATE TABLE payment_log (order_id BIGINT PRIMARY KEY);

INSERT INTO products (id, stock) VALUES (1, 1000), (2, 1000);
