// The charts of single trials over time, and of latency by percentile.
import { createButton, createCaption, createElement, createSection, formatMillis, formatNumber } from './dom.js';
import { ChartContainer } from './plot.js';
import { createLegend, createSeriesLabel, getColor, getThemeColor } from './series.js';

const MIN_SELECTED_COUNT = 6;
const TIME_LABEL = 'time from the start of the storm';
const COUNT_AXIS = { format: formatNumber, integer: true };
const formatSeconds = (seconds) => `${formatNumber(seconds)} s`;
export const toLegendLine = ({ look: style }) => ({ style, name: style.name });

// A fault that starts in the same quarter of a second in several variants is one span.
export function listFaultSpans(variants) {
  const faults = variants
    .flatMap(({ timeline }) => timeline?.faults ?? [])
    .filter((fault) => fault.startSeconds != null);
  return [...Map.groupBy(faults, (fault) => `${fault.kind} ${Math.round(4 * fault.startSeconds)}`).values()].map(
    (group) => {
      const from = Math.min(...group.map((fault) => fault.startSeconds));
      const to = Math.max(...group.map((fault) => fault.endSeconds));
      const time = to - from < 0.05 ? `at ${from.toFixed(1)} s` : `from ${from.toFixed(1)} to ${to.toFixed(1)} s`;
      return { from, to, label: `${group[0].kind} ${time}` };
    },
  );
}

// getValues returns one value for each time step of a timeline.
function createChart(allVariants, title, getValues, y, label) {
  const variants = allVariants.filter((variant) => variant.timeline);
  const end = Math.max(0.5, ...variants.map(({ timeline }) => timeline.stepSeconds * timeline.goodput.length));
  const spans = [
    ...variants
      .filter(({ timeline }) => timeline.stormSeconds)
      .map(({ look: style, timeline }) => ({
        from: timeline.stormSeconds,
        to: timeline.stormSeconds,
        fill: `${getColor(style)}66`,
      })),
    ...listFaultSpans(variants).map((span) => ({ ...span, fill: `${getThemeColor('muted')}2a` })),
  ];
  return {
    title,
    y,
    spans,
    height: y.log ? 190 : 125,
    x: { label, range: [0, end], format: formatSeconds },
    lines: variants.map(({ look: style, timeline }) => {
      const values = getValues(timeline);
      return { name: style.name, style, x: values.map((_, step) => (step + 0.5) * timeline.stepSeconds), y: values };
    }),
  };
}

export function createTimelineCharts(variants) {
  return [
    createChart(variants, 'Slowest read of an unrelated row (log scale), by send time', ({ readMs }) => readMs, {
      format: formatMillis,
      log: true,
    }),
    createChart(variants, 'Connections in use', ({ active }) => active, COUNT_AXIS),
    createChart(variants, 'Callers waiting for a connection', ({ pending }) => pending, COUNT_AXIS),
    createChart(variants, 'Orders placed per second', ({ goodput }) => goodput, { format: formatNumber }, TIME_LABEL),
  ].filter(({ lines }) => lines.some((line) => line.y.some((value) => value != null)));
}

export function createProgressChart(variants) {
  const accumulateOrders = ({ goodput, stepSeconds, placedCount }) => {
    let total = 0;
    return goodput.map((rate) => {
      total += (rate ?? 0) * stepSeconds;
      // The last step is partial, and has no rate.
      return rate == null ? placedCount : Math.round(total);
    });
  };
  return {
    ...createChart(variants, 'Orders placed so far', accumulateOrders, { format: formatNumber }, TIME_LABEL),
    height: 220,
  };
}

function createPercentileCharts(percentiles, variants) {
  const toLogScale = (percent) => -Math.log10(1 - percent / 100);
  const createPercentileChart = (title, column) => {
    const lines = variants
      .filter((variant) => variant[column].length)
      .map(({ look: style, [column]: y }) => ({
        name: style.name,
        style,
        x: percentiles.slice(0, y.length).map(toLogScale),
        y,
      }));
    const end = Math.max(1, ...lines.map((line) => line.x.at(-1)));
    return {
      title,
      lines,
      height: 220,
      y: { format: formatMillis, log: true },
      x: {
        label: 'percentile',
        range: [0, end],
        format: (x) => `p${Number((100 - 100 * 10 ** -x).toFixed(2))}`,
        ticks: [50, 90, 99, 99.9, 99.99].map(toLogScale).filter((x) => x <= end),
      },
    };
  };
  return [
    createPercentileChart('Orders (log scale)', 'writeMs'),
    createPercentileChart('Reads (log scale)', 'readMs'),
  ].filter(({ lines }) => lines.length);
}

// Returns those that the text names, and then one of each color before a second of any.
export function selectInitialVariants(variants) {
  const others = variants.filter(({ rating }) => !rating.named).sort((a, b) => a.look.dash - b.look.dash);
  const added = others.slice(0, Math.max(0, MIN_SELECTED_COUNT - (variants.length - others.length)));
  return variants.filter((variant) => variant.rating.named || added.includes(variant));
}

export function createTimelineSections({ variants, percentiles }) {
  const initialVariants = selectInitialVariants(variants);
  // With autocomplete, Back would restore the checkboxes without a change event.
  const checkboxes = variants.map((variant) =>
    createElement('input', {
      type: 'checkbox',
      autocomplete: 'off',
      checked: initialVariants.includes(variant),
      onchange: () => redrawCharts(),
    }),
  );
  const getSelectedVariants = () => variants.filter((_, index) => checkboxes[index].checked);
  const timelines = new ChartContainer('stack', () => createTimelineCharts(getSelectedVariants()));
  const latencies = new ChartContainer('chart-grid', () => createPercentileCharts(percentiles, getSelectedVariants()));
  const legend = createElement('div', {}, createLegend(initialVariants.map(toLegendLine)));
  const redrawCharts = () => {
    legend.replaceChildren(createLegend(getSelectedVariants().map(toLegendLine)));
    timelines.redraw();
    latencies.redraw();
  };
  const checkAll = (checked) => () => {
    for (const checkbox of checkboxes) {
      checkbox.checked = checked;
    }
    redrawCharts();
  };
  return [
    createSection(
      'Timeline',
      createElement(
        'div',
        { className: 'legend variant-selector', role: 'group', ariaLabel: 'Variants in the charts' },
        variants.length > 4 && [createButton('All', checkAll(true)), createButton('None', checkAll(false))],
        variants.map(({ look: style }, index) =>
          createElement('label', {}, checkboxes[index], createSeriesLabel(style)),
        ),
      ),
      timelines,
      createCaption(
        "Each variant's median trial by orders placed per second. A vertical line marks the end of its storm.",
      ),
    ),
    createSection(
      'Latency by percentile',
      legend,
      latencies,
      createCaption(
        'All trials merged. A line ends at the highest percentile with enough samples, or where failed requests begin.',
      ),
    ),
  ];
}
