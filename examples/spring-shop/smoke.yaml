question: Does every endpoint behave as documented? scripts/test runs this reduced test.
service:
  command: [java, -XX:TieredStopAtLevel=1, -XX:+UseSerialGC, -jar, target/spring-shop.jar] # The options shorten the start.
  env:
    SERVER_PORT: ${port}
    SPRING_DATASOURCE_URL: ${database.jdbc_url}
    SPRING_DATASOURCE_USERNAME: ${database.user}
    SPRING_DATASOURCE_PASSWORD: ${database.password}
    SPRING_DATA_REDIS_URL: ${redis.url}
  ready: {path: /products/1}
  write: {body: '{"id": ${order}, "productId": ${product}, "quantity": ${quantity}}'} # Each variant sets the path.
  outcomes: {placed: [201], sold-out: [409], failed: [410, 503]}
  stock: {path: /products/1, json: /unsold}
  order: {path: '/orders/${order}'}
x-two-instances: &two {instances: 2, service.env.SHOP_VALIDATION_DELAY: 10ms}
# Every lease expires between the read and the write, and 4 orders exhaust the pool.
x-one-instance: &one
  service.env.SHOP_VALIDATION_DELAY: 150ms
  service.env.SHOP_LOCK_LEASE: 30ms
  service.env.SHOP_PAYMENT_DELAY: 400ms
  service.env.SPRING_DATASOURCE_HIKARI_MAXIMUM_POOL_SIZE: 4
  service.env.SPRING_DATASOURCE_HIKARI_CONNECTION_TIMEOUT: 500
  stock.quantity: 1
  storm: {orders: 4, writers: 4}
variants:
  atomic-update: {<<: *two, service.write.path: /orders/atomic-update}
  gated-row-lock: {<<: *two, service.write.path: /orders/gated-row-lock}
  reserve-then-confirm: {<<: *two, service.write.path: /orders/reserve-then-confirm}
  optimistic-retry: {<<: *two, service.write.path: /orders/optimistic-retry}
  fenced-redis-lock: {<<: *two, service.write.path: /orders/fenced-redis-lock}
  combining: {<<: *two, service.write.path: /orders/combining}
  in-process-lock, two: {<<: *two, service.write.path: /orders/in-process-lock}
  unlock-before-commit:
    <<: *two
    service.write.path: /orders/unlock-before-commit
    storm: {orders: 6, writers: 6}
    stock.quantity: 1
    faults: [{kind: latency, delay: 30ms, server: database}] # The commit then takes longer than a waiter's poll.
  in-process-lock, one: {<<: *one, service.write.path: /orders/in-process-lock}
  unlocked-write: {<<: *one, service.write.path: /orders/unlocked-write}
  synchronized-in-transaction: {<<: *one, service.write.path: /orders/synchronized-in-transaction}
  plain-redis-lock: {<<: *one, service.write.path: /orders/plain-redis-lock}
  fenced-redis-lock, expiring: {<<: *one, service.write.path: /orders/fenced-redis-lock}
  remote-call-under-lock: {<<: *one, service.write.path: /orders/remote-call-under-lock, storm: {orders: 8, writers: 8}}
  # Four orders deadlock. The fifth is placed afterwards, which a conclusive audit needs.
  requires-new: {<<: *one, service.write.path: /orders/requires-new, storm: {orders: 5, writers: 4}}
stock: {quantity: 75} # The 1,000 units cover 13 orders.
storm: {orders: 20, writers: 10}
warmup: 0s
repeats: 1
expect:
  - atomic-update.audit == pass
  - gated-row-lock.audit == pass
  - reserve-then-confirm.audit == pass
  - optimistic-retry.audit == pass
  - fenced-redis-lock.audit == pass
  - combining.audit == pass
  - in-process-lock, one.audit == pass
  - in-process-lock, two.lost_updates > 0
  - unlock-before-commit.lost_updates > 0
  - unlocked-write.lost_updates > 0
  - synchronized-in-transaction.lost_updates > 0
  - plain-redis-lock.lost_updates > 0
  - fenced-redis-lock, expiring.audit == pass
  - fenced-redis-lock, expiring.failed_share < 100% # An order fails if six of its tokens become stale.
  - remote-call-under-lock.failed_share > 0
  - requires-new.failed_share > 0
