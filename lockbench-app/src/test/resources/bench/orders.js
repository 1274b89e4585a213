// A minimal k6 script that places orders. Without DURATION it sends no request, to measure the startup cost.
import exec from 'k6/execution';
import http from 'k6/http';

const rate = Number(__ENV.RATE);
const duration = __ENV.DURATION;
const vus = rate ? 256 : 64;
const params = { headers: { 'Content-Type': 'application/json', Authorization: `Bearer ${__ENV.TOKEN}` } };

const loadScenario = rate
  ? { executor: 'constant-arrival-rate', rate, duration, preAllocatedVUs: vus }
  : { executor: 'constant-vus', vus, duration };

export const options = {
  discardResponseBodies: true,
  scenarios: { orders: duration ? loadScenario : { executor: 'per-vu-iterations', vus, iterations: 1 } },
};

export default function () {
  if (duration) {
    http.post(__ENV.URL, `{"id":${exec.scenario.iterationInTest + 1}}`, params);
  }
}

export function handleSummary({ metrics }) {
  // For the rate metric http_req_failed, `fails` counts the successful requests.
  return { stdout: `placed ${duration ? metrics.http_req_failed.values.fails : 0}\n` };
}
