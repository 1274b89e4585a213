question: Can two orders for the last unit both be placed, if the endpoint takes no lock?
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
  write: {path: /orders/unlocked-write, body: '{"id": ${order}, "productId": ${product}, "quantity": ${quantity}}'}
  outcomes: {placed: [201], sold-out: [409]}
explore:
  setup: UPDATE products SET stock = 1 # Two orders for the last unit.
expect: [service.audit == fail]
