question: When the orders exceed the stock, which strategies oversell?
variants:
  # 200 concurrent orders for a stock of 100.
  NO_LOCK:
  PESSIMISTIC:
  # 50 writers send 2,000 orders for a stock of 5.
  REDIS_CHECK_THEN_ACT: &stock-of-5 {stock.initial: 5, hold: 0s, storm: {orders: 2000, writers: 50}}
  REDIS_LUA: *stock-of-5
stock: {initial: 100}
storm: {orders: 200, writers: 200}
probe: {rate: 0}
repeats: 5
expect:
  - NO_LOCK.oversold > 0
  - PESSIMISTIC.placed == 100 * PESSIMISTIC.trials
  - REDIS_CHECK_THEN_ACT.oversold > 0
  - REDIS_LUA.placed == 5 * REDIS_LUA.trials
