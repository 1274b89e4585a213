question: Is an in-process lock still correct when a second instance is added?
service:
  command: [java, -XX:TieredStopAtLevel=1, -XX:+UseSerialGC, -jar, target/spring-shop.jar] # The options shorten the start.
  env:
    SERVER_PORT: ${port}
    SPRING_DATASOURCE_URL: ${database.jdbc_url}
    SPRING_DATASOURCE_USERNAME: ${database.user}
    SPRING_DATASOURCE_PASSWORD: ${database.password}
  ready: {path: /products/1}
  write: {body: '{"id": ${order}, "productId": ${product}, "quantity": ${quantity}}'} # Each variant sets the path.
  outcomes: {placed: [201], sold-out: [409], failed: [410, 503]}
  stock: {path: /products/1, json: /unsold}
  order: {path: '/orders/${order}'}
variants:
  in-process-lock instances=1: {service.write.path: /orders/in-process-lock, instances: 1, storm.orders: 100}
  in-process-lock instances=2: {service.write.path: /orders/in-process-lock, instances: 2}
  gated-row-lock instances=2: {service.write.path: /orders/gated-row-lock, instances: 2}
storm: {orders: 200, writers: 20} # 100 orders per instance.
repeats: 2
expect:
  - in-process-lock instances=1.audit == pass
  - in-process-lock instances=2.lost_updates > 0
  - gated-row-lock instances=2.audit == pass
