// The same flow as flow.yaml. Without DURATION it sends no request, to measure the startup cost.
import exec from 'k6/execution';
import http from 'k6/http';

const { URL: url, DURATION: duration } = __ENV;
const vus = 64;
const users = open(__ENV.FEED)
  .split('\n')
  .slice(1)
  .map((line) => line.split(','));

export const options = {
  discardResponseBodies: true,
  scenarios: {
    flows: duration
      ? { executor: 'constant-vus', vus, duration }
      : { executor: 'per-vu-iterations', vus, iterations: 1 },
  },
};

export default function () {
  if (!duration) {
    return;
  }
  const [id, token] = users[Math.floor(Math.random() * users.length)];
  const headers = { 'Content-Type': 'application/json', Authorization: `Bearer ${token}` };
  const holdId = http.post(`${url}/holds`, `{"user": ${id}}`, { headers, responseType: 'text' }).json('id');
  http.post(`${url}/holds/${holdId}/payments`, `{"order": ${exec.scenario.iterationInTest + 1}}`, { headers });
  http.get(`${url}/holds/${holdId}`, { headers });
}

export function handleSummary({ metrics }) {
  // For the rate metric http_req_failed, `passes` counts the failed requests.
  const failed = metrics.http_req_failed?.values.passes;
  return { stdout: failed ? `${failed} requests failed\n` : `placed ${metrics.iterations.values.count}\n` };
}
