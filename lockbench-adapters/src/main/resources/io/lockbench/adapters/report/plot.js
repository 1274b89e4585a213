// Draws line charts with uPlot.
//
// chart: {title, height, x: {label, format, range, log, ticks}, y: {format, log, integer},
//         lines: [{name, style, x, y, low, high, showsPoints}], spans, limit, marks}
import { drawAnnotations } from './annotations.js';
import { createElement } from './dom.js';
import { createSeriesLabel, getColor, getDashPattern, getThemeColor } from './series.js';

const MIN_LOG_VALUE = 0.01;
const MIN_TICK_DISTANCE = 42;
const Y_AXIS_WIDTH = 64;

// Redraws its charts when its width, the color scheme or the medium change.
export class ChartContainer extends HTMLElement {
  #plots = [];
  #width;
  #subscription;
  #observer = new ResizeObserver(() => this.#width !== this.clientWidth && requestAnimationFrame(() => this.redraw()));

  constructor(className, createCharts) {
    super();
    this.className = className;
    this.createCharts = createCharts;
  }

  connectedCallback() {
    this.#subscription = new AbortController();
    this.#observer.observe(this);
    for (const query of ['(prefers-color-scheme: dark)', 'print']) {
      matchMedia(query).addEventListener('change', () => this.redraw(), { signal: this.#subscription.signal });
    }
    this.redraw();
  }

  disconnectedCallback() {
    this.#subscription.abort();
    this.#observer.disconnect();
    this.#clear();
  }

  #clear() {
    for (const plot of this.#plots.splice(0)) {
      plot.destroy();
    }
    this.replaceChildren();
  }

  redraw() {
    this.#width = this.clientWidth;
    this.#clear();
    if (this.#width) {
      // All figures come first, because each one changes the width of the others.
      const figures = this.createCharts().map((chart) => [chart, this.#appendFigure(chart)]);
      this.#plots = figures.map(([chart, body]) => createPlot(chart, body));
    }
  }

  #appendFigure({ title, limit, marks = [], spans = [] }) {
    const labels = [limit, ...marks, ...spans].map((annotation) => annotation?.label).filter(Boolean);
    const body = createElement('div', { className: 'plot', role: 'img', ariaLabel: [title, ...labels].join('; ') });
    this.append(createElement('figure', {}, createElement('figcaption', {}, title), body));
    return body;
  }
}
customElements.define('chart-container', ChartContainer);

function createSeries(chart) {
  const clampToScale = (values) =>
    values.map((value) => (value != null && chart.y.log ? Math.max(MIN_LOG_VALUE, value) : value));
  const series = [{}];
  const bands = [];
  const tables = chart.lines.map((line) => {
    const stroke = getColor(line.style);
    const dash = getDashPattern(line.style).map((length) => length * devicePixelRatio);
    const points = { show: line.showsPoints || line.x.length < 3, size: 7, fill: stroke };
    series.push({ label: line.name, stroke, width: 2, dash, points, spanGaps: true });
    if (!line.low) {
      return [line.x, clampToScale(line.y)];
    }
    const bandEdge = { auto: false, stroke: 'transparent', points: { show: false }, spanGaps: true };
    series.push({ ...bandEdge }, { ...bandEdge });
    bands.push({
      series: [series.length - 1, series.length - 2],
      fill: stroke + (chart.lines.length > 2 ? '14' : '2e'),
    });
    return [line.x, clampToScale(line.y), clampToScale(line.low), clampToScale(line.high)];
  });
  return { series, bands, data: tables.length ? uPlot.join(tables) : [[]] };
}

function createYScale({ y, limit }) {
  const includeLimit = (value, select) => select(value ?? limit?.value ?? 1, limit?.value ?? value ?? 1);
  return y.log
    ? {
        distr: 3,
        range: (_, min, max) =>
          uPlot.rangeLog(includeLimit(min, Math.min) / 1.3, includeLimit(max, Math.max) * 1.3, 10, true),
      }
    : { range: (_, __, max) => [0, (includeLimit(max, Math.max) || 1) * 1.15] };
}

function selectSpacedTicks(plot, { ticks, range, log }) {
  const scale = log ? Math.log : (value) => value;
  const minDistance = ((scale(range[1]) - scale(range[0])) * MIN_TICK_DISTANCE) / (plot.width - Y_AXIS_WIDTH);
  const selected = [];
  for (const tick of ticks) {
    if (!selected.length || scale(tick) - scale(selected.at(-1)) >= minDistance) {
      selected.push(tick);
    }
  }
  return selected;
}

function createAxes({ x, y }) {
  const axis = {
    stroke: getThemeColor('muted'),
    font: '12px system-ui',
    grid: { stroke: getThemeColor('grid'), width: 1 },
    ticks: { show: false },
  };
  const filterPowersOfTen = (_, values) => values.map((value) => (Number.isInteger(Math.log10(value)) ? value : null));
  const keepAll = (_, values) => values;
  return [
    {
      ...axis,
      size: 28,
      space: 70,
      label: x.label,
      labelFont: axis.font,
      labelSize: 20,
      values: (_, ticks) => ticks.map(x.format),
      ...(x.ticks && {
        splits: (plot) => selectSpacedTicks(plot, x),
        filter: keepAll,
        grid: { ...axis.grid, filter: keepAll },
      }),
    },
    {
      ...axis,
      size: Y_AXIS_WIDTH,
      space: 26,
      values: (_, ticks) => ticks.map((tick) => (tick == null ? '' : y.format(tick))),
      ...(y.log && { filter: filterPowersOfTen, grid: { ...axis.grid, filter: filterPowersOfTen } }),
      ...(y.integer && { incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3] }),
    },
  ];
}

function createPlot(chart, container) {
  const { series, bands, data } = createSeries(chart);
  const tooltip = createElement('div', { className: 'tooltip', hidden: true });
  const options = {
    width: container.clientWidth,
    height: chart.height + (chart.x.label ? 20 : 0),
    padding: [10, 20, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    series,
    bands,
    scales: { x: { time: false, range: () => chart.x.range, distr: chart.x.log ? 3 : 1 }, y: createYScale(chart) },
    axes: createAxes(chart),
    hooks: { draw: [(plot) => drawAnnotations(plot, chart)], setCursor: [(plot) => showTooltip(plot, chart, tooltip)] },
  };
  const plot = new uPlot(options, data, container);
  plot.over.append(tooltip);
  return plot;
}

function showTooltip(plot, chart, tooltip) {
  const { idx, left } = plot.cursor;
  tooltip.hidden = idx == null;
  if (!tooltip.hidden) {
    const x = plot.data[0][idx];
    const rows = chart.lines
      .map((line) => [line, line.y[line.x.indexOf(x)]])
      .filter(([, value]) => value != null)
      .slice(0, 8)
      .map(([line, value]) =>
        createElement('div', {}, createSeriesLabel(line.style, `${line.name}: ${chart.y.format(value)}`)),
      );
    tooltip.replaceChildren(createElement('b', {}, chart.x.format(x)), ...rows);
    Object.assign(tooltip.style, left > plot.over.clientWidth / 2 ? { left: 0, right: '' } : { left: '', right: 0 });
  }
}
