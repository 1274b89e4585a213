// The charts of a metric against a varied setting, or against the rates of a search.
import { createCaption, createSection, formatMillis, formatNumber } from './dom.js';
import { ChartContainer } from './plot.js';
import { createLegend } from './series.js';

const MAX_LINEAR_RATIO = 20;

function createNumericAxis(label, positions, format) {
  const [min, max] = [Math.min(...positions), Math.max(...positions)];
  const log = min > 0 && max / min > MAX_LINEAR_RATIO;
  const margin = (max - min || max) * 0.05;
  return {
    label: label + (log ? ' (log scale)' : ''),
    log,
    format,
    range: log ? [min / 1.25, max * 1.25] : [min - margin, max + margin],
    ticks: [...new Set(positions)].sort((a, b) => a - b),
  };
}

// points: [{x, y, rating}]
function createMarks(points, formatChoice) {
  return points
    .filter(({ rating }) => rating.chosen || rating.problem)
    .map(({ x, y, rating }) => ({ x, y, chosen: rating.chosen, label: rating.chosen && formatChoice(x) }));
}

function describeMarks(variants, choice) {
  const problems = new Set(variants.map(({ rating }) => rating.problem).filter(Boolean));
  return (
    (variants.some(({ rating }) => rating.chosen) ? `○ ${choice}. ` : '') +
    (problems.size ? `✕ ${[...problems].join(', or ')}. ` : '')
  );
}

// If the only line connects variants of different colors, it has the text color.
function getLineStyle(line, lineCount, variants) {
  const styles = line.points.map((point) => variants[point.variant].look);
  return lineCount > 1 || styles.every((style) => style.colour === styles[0].colour) ? styles[0] : null;
}

const hasNarrowInterval = ({ bounds: [value, low, high] }) => high <= 2 * value && low >= value / 2;

export function createCurveSection(curve, variants) {
  const format = (position) => curve.values[curve.positions.indexOf(position)] ?? '';
  const lines = curve.lines.map((line) => ({ ...line, style: getLineStyle(line, curve.lines.length, variants) }));
  const createChart = (title, metric, y) => {
    const listPoints = (line) =>
      line.points
        .map((point) => ({
          x: curve.positions[point.at],
          y: point[metric][0],
          bounds: point[metric],
          rating: variants[point.variant].rating,
        }))
        .sort((a, b) => a.x - b.x);
    return {
      title,
      y,
      height: 220,
      x: createNumericAxis(curve.key, curve.positions, format),
      marks: createMarks(lines.flatMap(listPoints), () => 'chosen'),
      lines: lines.flatMap((line) => {
        const points = listPoints(line).filter((point) => point.y != null);
        const getBounds = (index) => points.map((point) => (hasNarrowInterval(point) ? point.bounds[index] : point.y));
        return points.length
          ? {
              ...line,
              x: points.map((point) => point.x),
              y: getBounds(0),
              low: getBounds(1),
              high: getBounds(2),
              showsPoints: true,
            }
          : [];
      }),
    };
  };
  const createCharts = () =>
    [
      createChart('Orders placed per second', 'goodput', { format: formatNumber }),
      createChart('Write p95 (log scale)', 'writeP95', { format: formatMillis, log: true }),
      createChart('Read p95 (log scale)', 'readP95', { format: formatMillis, log: true }),
    ].filter((chart) => chart.lines.length);
  return createSection(
    `Results by ${curve.key}`,
    createLegend(lines),
    new ChartContainer('chart-grid', createCharts),
    createCaption(
      `${describeMarks(variants, 'Recommended for its load')}A band is the 95% interval. It is left out where too few trials make it wider than a factor of 2.`,
    ),
  );
}

export function createSearchSection(searches, variants) {
  const formatRate = (rate) => `${formatNumber(rate)}/s`;
  const listLines = (search) =>
    search.lines.map((line) => ({ ...line, style: getLineStyle(line, search.lines.length, variants) }));
  const createChart = (search) => {
    const isLatency = search.column.endsWith('_ms');
    const format = isLatency
      ? formatMillis
      : search.column.endsWith('_share')
        ? (share) => `${formatNumber(100 * share)}%`
        : formatNumber;
    const points = search.lines.flatMap((line) => line.points);
    return {
      title: `${search.column}${isLatency ? ' (log scale)' : ''} by offered rate`,
      height: 240,
      x: createNumericAxis(
        'orders sent per second',
        points.map(({ rate }) => rate),
        formatRate,
      ),
      y: { format, log: isLatency },
      limit:
        search.limit != null && (search.limit > 0 || !isLatency)
          ? { value: search.limit, label: `limit ${format(search.limit)}` }
          : null,
      marks: createMarks(
        points.map(({ rate, value, variant }) => ({ x: rate, y: value, rating: variants[variant].rating })),
        (rate) => `safe ${formatRate(rate)}`,
      ),
      lines: listLines(search).map((line) => ({
        ...line,
        x: line.points.map(({ rate }) => rate),
        y: line.points.map(({ value }) => value ?? null),
        showsPoints: true,
      })),
    };
  };
  return createSection(
    'Highest safe rate',
    createLegend(listLines(searches[0])),
    new ChartContainer('chart-grid', () => searches.map(createChart)),
    createCaption(describeMarks(variants, 'The highest rate within the limits')),
  );
}
