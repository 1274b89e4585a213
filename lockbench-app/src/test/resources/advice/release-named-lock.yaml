service:
  database: DATABASE_URL
  write: {path: /orders}
  outcomes: {placed: [201], rejected: [409]}
variants:
  problem: {service.url: SERVICE_URL/leak-lock}
  released: {service.url: SERVICE_URL/release-lock}
storm: {orders: 4, writers: 2}
