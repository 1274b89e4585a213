question: The connection breaks just after COMMIT was sent. Is it safe to retry the order?
strategies: [RETRY_NEW_ID, RETRY_SAME_ID, PESSIMISTIC]
faults: [{kind: cut-after-commit, share: 5%}]
hold: 0s
storm: {orders: 200, writers: 5}
probe: {rate: 0}
expect:
  - RETRY_NEW_ID.audit == fail
  - RETRY_SAME_ID.audit == pass
  - RETRY_SAME_ID.unknown == 0
  - PESSIMISTIC.unknown_stored > 0
