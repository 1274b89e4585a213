question: Which endpoints exhaust the pool of 10 connections, and why?
service:
  command: [java, -XX:TieredStopAtLevel=1, -XX:+UseSerialGC, -jar, target/spring-shop.jar] # The options shorten the start.
  env:
    SERVER_PORT: ${port}
    SPRING_DATASOURCE_URL: ${database.jdbc_url}
    SPRING_DATASOURCE_USERNAME: ${database.user}
    SPRING_DATASOURCE_PASSWORD: ${database.password}
    SPRING_DATA_REDIS_URL: ${redis.url}
    SHOP_PAYMENT_DELAY: 300ms
    SPRING_DATASOURCE_HIKARI_CONNECTION_TIMEOUT: 1500
  ready: {path: /products/1}
  write: {body: '{"id": ${order}, "productId": ${product}, "quantity": ${quantity}}'} # Each variant sets the path.
  read: {path: /products/2}
  outcomes: {placed: [201], sold-out: [409], failed: [410, 503]}
  stock: {path: /products/1, json: /unsold}
  order: {path: '/orders/${order}'}
# The first three call the payment provider. reserve-then-confirm does so outside its transactions.
variants:
  remote-call-under-lock: {service.write.path: /orders/remote-call-under-lock}
  requires-new: {service.write.path: /orders/requires-new}
  reserve-then-confirm: {service.write.path: /orders/reserve-then-confirm}
  atomic-update: {service.write.path: /orders/atomic-update}
  gated-row-lock: {service.write.path: /orders/gated-row-lock}
  optimistic-retry: {service.write.path: /orders/optimistic-retry}
  fenced-redis-lock: {service.write.path: /orders/fenced-redis-lock}
  combining: {service.write.path: /orders/combining}
# A payment under the row lock allows 3 orders/s. Without that lock, 7.5 payments overlap on average, and sometimes 10.
storm: {rate: 25, duration: 3s, arrivals: poisson}
probe: {rate: 50}
repeats: 1
expect:
  - remote-call-under-lock.read_p95_ms > 500
  - remote-call-under-lock.failed_share > 10%
  - requires-new.read_p95_ms > 500
  - requires-new.failed_share > 10%
  - atomic-update.read_p95_ms < 100
  - gated-row-lock.read_p95_ms < 100
  - reserve-then-confirm.read_p95_ms < 100
  - optimistic-retry.read_p95_ms < 100
  - fenced-redis-lock.read_p95_ms < 100
  - combining.read_p95_ms < 100
  - each.audit == pass
