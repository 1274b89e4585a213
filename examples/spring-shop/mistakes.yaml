question: Which code loses updates on a single instance, with no fault?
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
variants:
  unlocked-write: {service.write.path: /orders/unlocked-write}
  synchronized-in-transaction: {service.write.path: /orders/synchronized-in-transaction}
  unlock-before-commit: {service.write.path: /orders/unlock-before-commit}
  gated-row-lock: {service.write.path: /orders/gated-row-lock}
storm: {orders: 200, writers: 20}
repeats: 2
expect:
  - unlocked-write.lost_updates > 0
  - synchronized-in-transaction.lost_updates > 0
  - unlock-before-commit.lost_updates > 0
  - gated-row-lock.audit == pass # Its lock surrounds the transaction.
