// Formats the end-of-test summary, with separate lines for reads and writes.
import { AUDIT_THRESHOLDS, OUTCOMES } from './metrics.js';

export function formatSummary(title, data) {
  const getValues = (name) => (data.metrics[name] ? data.metrics[name].values : {});
  const getCount = (name) => getValues(name).count || 0;
  const formatLatency = (type) => {
    const statistics = getValues(`lockbench_request{type:${type}}`);
    const formattedValues = ['avg', 'p(95)', 'p(99)', 'max'].map(
      (name) => `${name} ${(statistics[name] || 0).toFixed(1)} ms`,
    );
    return statistics.count ? formattedValues.join(', ') : 'none sent';
  };
  const violatedThresholds = Object.keys(AUDIT_THRESHOLDS).filter((name) => getCount(name) > 0);
  const audit = violatedThresholds.length
    ? `FAIL (${violatedThresholds.map((name) => `${name} ${getCount(name)}`).join(', ')})`
    : 'pass';
  const outcomeCounts = OUTCOMES.map((outcome) => `${getCount(`orders{outcome:${outcome}}`)} ${outcome}`);
  const droppedOrders = getCount('dropped_iterations{scenario:storm}');
  const lines = [
    title,
    `  orders  ${outcomeCounts.join(', ')}, ${droppedOrders} dropped`,
    `          ${formatLatency('write')}`,
    `  reads   ${getCount('lockbench_request{type:read}')} sent, ${getCount('failed_reads')} failed, ` +
      `${getCount('dropped_iterations') - droppedOrders} dropped`,
    `          ${formatLatency('read')}`,
    '          (includes idle reads; `lockbench report` counts only those during the storm)',
    `  audit   ${getCount('lockbench_books') ? audit : 'not run'}`,
  ];
  const outputLines = getCount('lockbench_setup')
    ? lines
    : getCount('lockbench_books')
      ? [lines[0], lines[lines.length - 1]]
      : [];
  return { stdout: outputLines.map((line) => `${line}\n`).join('') };
}
