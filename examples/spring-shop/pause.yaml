question: Is a Redis lock still correct when its holder is paused for longer than the lease?
service:
  command: [java, -XX:TieredStopAtLevel=1, -XX:+UseSerialGC, -jar, target/spring-shop.jar] # The options shorten the start.
  env:
    SERVER_PORT: ${port}
    SPRING_DATASOURCE_URL: ${database.jdbc_url}
    SPRING_DATASOURCE_USERNAME: ${database.user}
    SPRING_DATASOURCE_PASSWORD: ${database.password}
    SPRING_DATA_REDIS_URL: ${redis.url}
    SHOP_VALIDATION_DELAY: 1s # Between the read and the write.
    SHOP_LOCK_LEASE: 2s
  ready: {path: /products/1}
  write: {body: '{"id": ${order}, "productId": ${product}, "quantity": ${quantity}}'} # Each variant sets the path.
  outcomes: {placed: [201], sold-out: [409], failed: [410, 503]}
  stock: {path: /products/1, json: /unsold}
  order: {path: '/orders/${order}'}
variants:
  plain, not paused: {service.write.path: /orders/plain-redis-lock, faults: none}
  plain: {service.write.path: /orders/plain-redis-lock}
  fenced: {service.write.path: /orders/fenced-redis-lock}
# 0.0 s  Instance 1 takes the lock for the first order, and reads the stock. It would write 1 s later.
# 0.5 s  Instance 1 is paused. Instance 2 receives the second order, and waits for the lock.
# 2.0 s  The lease expires. Instance 2 reads the same stock, and writes 1 s later.
# 3.5 s  Instance 1 resumes, and writes a stock that omits the second order.
instances: 2
storm: {rate: 2, duration: 1s}
faults: [{kind: pause-instance, at: 500ms, lasting: 3s}]
repeats: 2
expect:
  - plain, not paused.audit == pass
  - plain.lost_updates > 0
  - fenced.audit == pass
  - fenced.failed_share == 0 # The rejected write is retried.
