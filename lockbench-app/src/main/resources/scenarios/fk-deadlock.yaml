question: Does inserting a child row before updating its parent's counter deadlock, and what prevents it?
variants:
  insert-first: {strategy: ATOMIC_UPDATE, database.insert-first: true}
  update-first: {strategy: ATOMIC_UPDATE}
  redis-counter: {strategy: REDIS_LUA}
database: {foreign-key: true}
hold: 0s
storm: {orders: 2000, writers: 20}
expect:
  - insert-first.deadlocks > 0
  - insert-first.completed_share == 1
  - update-first.deadlocks == 0
  - redis-counter.deadlocks == 0
