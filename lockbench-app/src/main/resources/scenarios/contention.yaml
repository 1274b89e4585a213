question: From one hot product to a thousand, where does OPTIMISTIC outperform PESSIMISTIC?
strategies: [OPTIMISTIC, PESSIMISTIC]
vary: {stock.products: [1, 10, 100, 1000], stock.keys: [uniform, zipf]}
via: direct
hold: 2ms
storm: {duration: 500ms, writers: 50}
probe: {rate: 0}
expect:
  - each.audit == pass
  - OPTIMISTIC stock.products=1 stock.keys=uniform.goodput_per_s < PESSIMISTIC stock.products=1 stock.keys=uniform.goodput_per_s
  - OPTIMISTIC stock.products=1000 stock.keys=uniform.goodput_per_s > 0.7 * PESSIMISTIC stock.products=1000 stock.keys=uniform.goodput_per_s
  - OPTIMISTIC stock.products=1000 stock.keys=zipf.goodput_per_s < PESSIMISTIC stock.products=1000 stock.keys=zipf.goodput_per_s
