// A constant rate, a ramp up to a peak, and a ramp down. WRITE_PERCENT of the requests are orders; the rest are reads.
import { abortTest, readInteger } from './lib/settings.js';
import { computeVuCount, createProbeScenario, Trial } from './lib/trial.js';

const trial = new Trial('spike', { holdMs: 25 });
const baseRate = readInteger('BASE_RATE', 30);
const peakRate = readInteger('PEAK_RATE', 100);
const writePercent = readInteger('WRITE_PERCENT', 50);
const stageS = readInteger('STAGE_S', 5);
const idleS = readInteger('IDLE_S', 5);
if (writePercent > 99) {
  abortTest(`WRITE_PERCENT must be at most 99, but is ${writePercent}`);
}

// The rate at the end of each stage.
const rates = [baseRate, peakRate, peakRate, baseRate, baseRate];
const stormMs = rates.length * stageS * 1000;
const readRate = Math.ceil((baseRate * (100 - writePercent)) / 100);

// The time unit is 100 s, because k6 accepts only integer rates.
const createRampScenario = (percent) => ({
  executor: 'ramping-arrival-rate',
  startTime: `${idleS}s`,
  timeUnit: '100s',
  startRate: baseRate * percent,
  stages: rates.map((rate) => ({ target: rate * percent, duration: `${stageS}s` })),
  preAllocatedVUs: computeVuCount(
    (Math.max(baseRate, peakRate) * percent) / 100,
    Math.min(stormMs, trial.responseTimeoutMs),
  ),
});

export const options = trial.createOptions(createRampScenario(writePercent), {
  idle: createProbeScenario(readRate, idleS * 1000),
  mixed: createRampScenario(100 - writePercent),
  // Queued orders may still be in flight after the last order is sent.
  backlog: {
    ...createProbeScenario(readRate, trial.responseTimeoutMs + 1000),
    startTime: `${idleS * 1000 + stormMs}ms`,
  },
});

const stages = rates.map((rate, stageIndex) => ({
  duration: `${stageS}s`,
  rate: ((stageIndex ? rates[stageIndex - 1] : baseRate) * writePercent) / 100,
  to: (rate * writePercent) / 100,
}));

export const setup = () => trial.setUpShop({ stages }, readRate);
export const sendOrder = (shopPath) => trial.sendOrder(shopPath);
export const sendRead = (shopPath) => trial.sendRead(shopPath);
export const teardown = (shopPath) => trial.tearDownShop(shopPath);
export const handleSummary = (data) => trial.createSummary(data);
