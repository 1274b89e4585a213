question: How many orders per second can one hot row sustain?
strategies: [NO_LOCK, OPTIMISTIC, PESSIMISTIC, REDIS_DISTRIBUTED]
via: direct
hold: 0s
storm: {duration: 3s, writers: 200}
expect:
  - NO_LOCK.audit == fail
  - PESSIMISTIC.goodput_per_s > OPTIMISTIC.goodput_per_s
