question: Which locks are still correct when a second instance is added?
strategies: [SYNCHRONIZED, GATED_PESSIMISTIC, REDIS_DISTRIBUTED]
vary: {instances: [1, 2]}
hold: 5ms
storm: {orders: 100, writers: 100}
expect:
  - SYNCHRONIZED instances=1.audit == pass
  - SYNCHRONIZED instances=2.lost_updates > 0
  - GATED_PESSIMISTIC instances=2.audit == pass
  - REDIS_DISTRIBUTED instances=2.audit == pass
