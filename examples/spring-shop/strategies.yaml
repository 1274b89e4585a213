question: Does every recipe keep the stock correct on two instances, until it runs out?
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
  read: {path: /products/2}
  outcomes: {placed: [201], sold-out: [409], failed: [410, 503]}
  stock: {path: /products/1, json: /unsold}
  order: {path: '/orders/${order}'}
variants:
  atomic-update: {service.write.path: /orders/atomic-update}
  gated-row-lock: {service.write.path: /orders/gated-row-lock}
  reserve-then-confirm: {service.write.path: /orders/reserve-then-confirm}
  optimistic-retry: {service.write.path: /orders/optimistic-retry}
  fenced-redis-lock: {service.write.path: /orders/fenced-redis-lock}
  combining: {service.write.path: /orders/combining}
instances: 2
stock: {quantity: 15} # The 1,000 units cover 66 orders.
storm: {orders: 100, writers: 20}
probe: {rate: 50}
repeats: 2
expect:
  - each.audit == pass
  - each.sold_out > 0
  - each.failed_share == 0
