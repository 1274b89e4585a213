// One trial: a new shop, a warm-up, the orders and reads, and the audit. Each script defines only the load.
import exec from 'k6/execution';
import http from 'k6/http';
import { baseUrl, createRequest, describeFailure, sendAdminRequest } from './api.js';
import * as metrics from './metrics.js';
import { getSegment, hasLoad, phase, shopId, waitUntilStartTime } from './phase.js';
import { abortTest, readInteger, readJson, readString, rejectUnknownSettings } from './settings.js';
import { formatSummary } from './summary.js';

const GRACE_PERIOD_MS = 2000;
const READ_TIMEOUT_MS = 60000;
const MAX_HOLD_MS = 60000;

export class Trial {
  constructor(script, defaults) {
    const holdMs = readInteger('HOLD_MS', defaults.holdMs, 0);
    this.script = script;
    this.instanceCount = readInteger('INSTANCES', 1);
    this.warmupS = readInteger('WARMUP_S', 2, 0);
    this.deadlineMs = readInteger('DEADLINE_S', 30) * 1000;
    const shopSettings = readJson('SHOP');
    const engine = readString('ENGINE', '');
    const maxHoldMs = typeof shopSettings.hold === 'object' ? MAX_HOLD_MS : holdMs;
    // The outcome of an order is unknown if there is no response within this timeout.
    this.responseTimeoutMs = this.deadlineMs + maxHoldMs + GRACE_PERIOD_MS;
    this.definition = {
      strategy: readString('STRATEGY', 'PESSIMISTIC'),
      hold: `${holdMs}ms`,
      'stock.initial': readInteger('STOCK', defaults.stock || 1000000000, 0),
      'pool.size': readInteger('POOL_SIZE', 10),
      'pool.timeout': `${readInteger('POOL_TIMEOUT_MS', 30000)}ms`,
      ...(engine && { 'database.engine': engine }),
      ...shopSettings,
    };
  }

  // Returns k6's options. `storm` is the k6 scenario that sends orders; `readScenarios` maps names to those that read.
  createOptions(storm, readScenarios) {
    rejectUnknownSettings();
    const configureScenarios = (scenarios, type, functionName, waitMs) =>
      Object.entries(scenarios).map(([name, scenario]) => [
        name,
        { ...scenario, exec: functionName, tags: { type }, gracefulStop: `${waitMs + GRACE_PERIOD_MS}ms` },
      ]);
    const loadScenarios = [
      ...configureScenarios({ storm }, 'write', 'sendOrder', this.responseTimeoutMs),
      ...configureScenarios(readScenarios, 'read', 'sendRead', READ_TIMEOUT_MS),
    ];
    // k6 requires at least one scenario.
    const scenarios = hasLoad
      ? Object.fromEntries(loadScenarios)
      : { none: { executor: 'shared-iterations', exec: 'sendRead' } };
    this.optionsFingerprint = JSON.stringify({ phase, scenarios });
    return {
      scenarios,
      ext: { lockbench: this.optionsFingerprint },
      thresholds: metrics.thresholds,
      summaryTrendStats: ['count', 'avg', 'p(95)', 'p(99)', 'max'],
      setupTimeout: `${this.warmupS + 720}s`,
      teardownTimeout: '10m',
      batch: 32,
      batchPerHost: 32,
    };
  }

  // An archive stores the scenarios and thresholds from its creation, and ignores the current settings.
  checkArchivedOptions() {
    const archivedFingerprint = exec.test.options.ext?.lockbench;
    if (archivedFingerprint && archivedFingerprint !== this.optionsFingerprint) {
      abortTest(
        `this archive was created with another PHASE or other load settings. Pass -e PHASE=${phase} and the settings to k6 archive.`,
      );
    }
  }

  // `storm` describes the load for the report, with the keys of a scenario file.
  setUpShop(storm, probeRate) {
    this.checkArchivedOptions();
    const segment = getSegment();
    if (!hasLoad) {
      return `/api/shops/${shopId || sendAdminRequest('POST', '/api/shops', this.definition).id}`;
    }
    // Requesting a shop that another instance created fills the connection pool of this instance.
    const existingShop = shopId && sendAdminRequest('GET', `/api/shops/${shopId}`);
    this.runWarmUp(existingShop ? existingShop.definition : this.definition);
    const shop = existingShop || sendAdminRequest('POST', '/api/shops', this.definition);
    const info = sendAdminRequest('GET', `/api/info?engine=${shop.definition.database.engine}`);
    metrics.addWithDetail(metrics.setups, 1, {
      script: this.script,
      shopId: shop.id,
      url: baseUrl,
      segment,
      instances: this.instanceCount,
      shop: shop.definition,
      threads: info.threads,
      storm: { ...storm, deadline: `${this.deadlineMs}ms` },
      probe: { rate: probeRate, delay: '0s', timeout: `${READ_TIMEOUT_MS}ms` },
      warmup: `${this.warmupS}s`,
      environment: { ...info.environment, generator: 'k6' },
    });
    waitUntilStartTime();
    return `/api/shops/${shop.id}`;
  }

  // Uses a temporary shop without a hold, so that the JIT compiles the app before the measurement.
  runWarmUp(definition) {
    if (this.warmupS === 0) {
      return;
    }
    const unlimitedStock = definition.stock
      ? { stock: { ...definition.stock, initial: 1e9 } }
      : { 'stock.initial': 1e9 };
    const shop = sendAdminRequest('POST', '/api/shops', {
      ...definition,
      'stock.initial': undefined,
      hold: '0s',
      ...unlimitedStock,
    });
    const path = `/api/shops/${shop.id}`;
    for (let id = 1, endMs = Date.now() + this.warmupS * 1000; Date.now() < endMs; id += 2) {
      const orders = [id, id + 1].map((orderId) =>
        createRequest('admin', 'POST', `${path}/orders`, { id: orderId }, 60000),
      );
      http.batch([...orders, ...Array(30).fill(createRequest('admin', 'GET', `${path}/stock/0`, null, 60000))]);
    }
    sendAdminRequest('DELETE', path);
  }

  sendOrder(shopPath) {
    const id = exec.scenario.iterationInTest + 1;
    const body = { id, deadlineMs: this.deadlineMs };
    const response = http.request(
      ...createRequest('write', 'POST', `${shopPath}/orders`, body, this.responseTimeoutMs),
    );
    // Without a JSON body, for example after a timeout, it is unknown whether the order was stored.
    const hasOutcome = response.body && response.headers['Content-Type'] === 'application/json';
    const outcome = hasOutcome ? response.json() : undefined;
    const error = outcome ? undefined : describeFailure(response);
    recordResponse(response, { id, writer: exec.vu.idInTest, outcome, error });

    const status = outcome ? outcome.status : 'unknown';
    metrics.outcomes.add(1, { outcome: status });
    metrics.acknowledgedNotStored.add(status === 'placed' ? 1 : 0);
    metrics.storedNotAccepted.add(status === 'placed' || status === 'unknown' ? -1 : 0);
  }

  sendRead(shopPath) {
    if (!hasLoad) {
      return;
    }
    const response = http.request(...createRequest('read', 'GET', `${shopPath}/stock/0`, null, READ_TIMEOUT_MS));
    const failed = response.status !== 200;
    recordResponse(
      response,
      failed ? { quantity: 0, connectionNanos: 0, totalNanos: 0, error: describeFailure(response) } : response.json(),
    );
    metrics.failedReads.add(failed ? 1 : 0);
  }

  tearDownShop(shopPath) {
    if (phase === 'all' || phase === 'audit') {
      this.auditShop(shopPath);
    }
    metrics.teardowns.add(1);
  }

  auditShop(shopPath) {
    try {
      sendAdminRequest('POST', `${shopPath}/drain`);
      const audit = sendAdminRequest('GET', `${shopPath}/audit`);
      metrics.violations.add(audit.violations.reduce((sum, violation) => sum + violation.count, 0));
      metrics.acknowledgedNotStored.add(-audit.storedOrders);
      metrics.storedNotAccepted.add(audit.storedOrders);
      metrics.addWithDetail(metrics.snapshots, 1, {
        shopId: getShopId(shopPath),
        books: sendAdminRequest('GET', `${shopPath}/books`),
      });
    } finally {
      sendAdminRequest('DELETE', shopPath);
    }
  }

  createSummary(data) {
    if (phase === 'setup') {
      return { stdout: data.setup_data ? `${getShopId(data.setup_data)}\n` : '' };
    }
    return formatSummary(`${this.script}: ${shopId || this.definition.strategy}`, data);
  }
}

const getShopId = (shopPath) => shopPath.split('/').pop();

// The latency includes the connection time, which http_req_duration excludes.
function recordResponse(response, detail) {
  metrics.addWithDetail(metrics.requests, response.timings.blocked + response.timings.duration, detail);
}

// Returns a fixed-rate read scenario. It preallocates a VU for each read that may block, because k6 would
// otherwise drop the iterations with the highest latency.
export function createProbeScenario(rate, durationMs) {
  return {
    executor: 'constant-arrival-rate',
    rate,
    duration: `${durationMs}ms`,
    preAllocatedVUs: computeVuCount(rate, Math.min(durationMs, READ_TIMEOUT_MS)),
  };
}

const maxVuCount = readInteger('MOST_VUS', 2000);

export function computeVuCount(rate, waitMs) {
  return Math.min(maxVuCount, Math.ceil((rate * waitMs) / 1000) + 1);
}
