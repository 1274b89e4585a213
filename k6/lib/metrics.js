// The custom metrics. `lockbench report` reconstructs a trial from the points of the lockbench_* metrics.
import exec from 'k6/execution';
import { Counter, Trend } from 'k6/metrics';
import { phase } from './phase.js';

export const setups = new Counter('lockbench_setup');
export const snapshots = new Counter('lockbench_books');
export const teardowns = new Counter('lockbench_end');
export const requests = new Trend('lockbench_request', true);

export const outcomes = new Counter('orders');
export const failedReads = new Counter('failed_reads');
export const violations = new Counter('audit_violations');

// VUs share no memory, so these counters compare the responses with the database: each response is added,
// the audit subtracts the stored orders, and a threshold checks the difference.
export const acknowledgedNotStored = new Counter('acknowledged_not_stored');
export const storedNotAccepted = new Counter('stored_not_accepted');

// Metadata is written to the raw output, and unlike a tag does not create a time series per request.
export function addWithDetail(metric, value, detail, tags = {}) {
  exec.vu.metrics.metadata.detail = JSON.stringify(detail);
  metric.add(value, tags);
  delete exec.vu.metrics.metadata.detail;
}

export const OUTCOMES = ['placed', 'sold-out', 'rejected', 'failed', 'unknown'];

// In a segmented trial no process has both the responses and the audit, so `lockbench report` compares them.
export const AUDIT_THRESHOLDS = {
  audit_violations: ['count==0'],
  ...(phase === 'all' && { acknowledged_not_stored: ['count<=0'], stored_not_accepted: ['count<=0'] }),
};

// k6 aggregates a submetric only if it has a threshold, so those that only the summary prints have an empty list.
export const thresholds = {
  ...AUDIT_THRESHOLDS,
  dropped_iterations: ['count==0'],
  'dropped_iterations{scenario:storm}': [],
  'lockbench_request{type:write}': [],
  'lockbench_request{type:read}': [],
  ...Object.fromEntries(OUTCOMES.map((outcome) => [`orders{outcome:${outcome}}`, []])),
};
