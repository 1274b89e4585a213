service:
  database: DATABASE_URL
  write: {path: /orders}
  outcomes: {placed: [201], rejected: [409]}
variants:
  problem: {service.url: SERVICE_URL/leak-transaction}
  rolled-back: {service.url: SERVICE_URL/roll-back}
storm: {orders: 4, writers: 2}
