question: Which endpoints can two orders break, in any order of their SQL and Redis commands?
service:
  command: [java, -XX:TieredStopAtLevel=1, -XX:+UseSerialGC, -jar, target/spring-shop.jar] # The options shorten the start.
  env:
    SERVER_PORT: ${port}
    SPRING_DATASOURCE_URL: ${database.jdbc_url}
    SPRING_DATASOURCE_USERNAME: ${database.user}
    SPRING_DATASOURCE_PASSWORD: ${database.password}
    SPRING_DATA_REDIS_URL: ${redis.url}
    SHOP_PAYMENT_DELAY: 0ms
  ready: {path: /products/1}
  write: {body: '{"id": ${order}, "productId": ${product}, "quantity": ${quantity}}'} # Each variant sets the path.
  outcomes: {placed: [201], sold-out: [409], failed: [410, 503]}
explore:
  setup: UPDATE products SET stock = 1 # Two orders for the last unit.
  ignore: products.fence # A retry takes another token.
variants:
  unlocked-write: {service.write.path: /orders/unlocked-write}
  synchronized-in-transaction: {service.write.path: /orders/synchronized-in-transaction}
  unlock-before-commit: {service.write.path: /orders/unlock-before-commit}
  in-process-lock, one: {service.write.path: /orders/in-process-lock}
  in-process-lock, two: {service.write.path: /orders/in-process-lock, instances: 2}
  plain-redis-lock: {service.write.path: /orders/plain-redis-lock}
  plain-redis-lock, expiring: {service.write.path: /orders/plain-redis-lock, explore.expire-leases: true}
  fenced-redis-lock, expiring: {service.write.path: /orders/fenced-redis-lock, explore.expire-leases: true}
  atomic-update: {service.write.path: /orders/atomic-update}
  gated-row-lock: {service.write.path: /orders/gated-row-lock, instances: 2}
  optimistic-retry: {service.write.path: /orders/optimistic-retry}
  reserve-then-confirm: {service.write.path: /orders/reserve-then-confirm}
  combining: {service.write.path: /orders/combining}
expect:
  - unlocked-write.audit == fail
  - synchronized-in-transaction.audit == fail
  - unlock-before-commit.audit == fail
  - in-process-lock, two.audit == fail
  - plain-redis-lock, expiring.audit == fail
