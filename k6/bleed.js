// A burst of orders for one product, with concurrent fixed-rate reads of another product.
import { readInteger } from './lib/settings.js';
import { createProbeScenario, Trial } from './lib/trial.js';

const trial = new Trial('bleed', { holdMs: 100 });
const orderCount = readInteger('ORDERS', 200);
const probeRate = readInteger('PROBE_RATE', 10);
const idleS = readInteger('IDLE_S', 5);

export const options = trial.createOptions(
  {
    executor: 'per-vu-iterations',
    vus: orderCount,
    iterations: 1,
    startTime: `${idleS}s`,
    maxDuration: `${trial.responseTimeoutMs}ms`,
  },
  // A k6 scenario cannot stop another, so the probe runs until the response timeout of the orders has expired.
  { probe: createProbeScenario(probeRate, idleS * 1000 + trial.responseTimeoutMs + 1000) },
);

export const setup = () => trial.setUpShop({ orders: orderCount, writers: orderCount }, probeRate);
export const sendOrder = (shopPath) => trial.sendOrder(shopPath);
export const sendRead = (shopPath) => trial.sendRead(shopPath);
export const teardown = (shopPath) => trial.tearDownShop(shopPath);
export const handleSummary = (data) => trial.createSummary(data);
