// Compares variants with bars, which need no canvas.
import { createCaption, createElement, createSection } from './dom.js';
import { createTable } from './tables.js';

const MIN_SHOWN_SHARE = 0.005;

function createBar(share, text, color) {
  const bar = createElement('span', { className: 'bar' }, text);
  bar.style.cssText = `--share: ${100 * share}%; --color: var(--${color})`;
  return bar;
}

function selectColor({ chosen, problem, caveat }) {
  if (chosen) {
    return 'success';
  }
  if (problem) {
    return 'error';
  }
  return caveat ? 'warning' : 'muted';
}

export function createOverviewSection(variants) {
  const metrics = [
    { heading: 'Orders placed per second', key: 'goodput' },
    { heading: 'Write p95', key: 'writeP95' },
    { heading: 'Read p95 of an unrelated row', key: 'readP95' },
  ].filter(({ key }) => variants.some(({ rating }) => rating[key].text !== '-'));
  const createRow = ({ look: style, rating }) => {
    const color = selectColor(rating);
    const note = [rating.chosen ? '✓ recommended' : rating.problem && `✕ ${rating.problem}`, rating.caveat]
      .filter(Boolean)
      .join(', ');
    const createCell = ({ key }) => {
      const max = Math.max(...variants.map((other) => other.rating[key].value ?? 0));
      const { value, text } = rating[key];
      return createElement(
        'td',
        { className: text === 'failed' ? 'error' : '' },
        value == null ? text : createBar(value / max || 0, text, color),
      );
    };
    return createElement(
      'tr',
      {},
      createElement(
        'th',
        { scope: 'row' },
        style.name,
        note && createElement('span', { className: `note ${color}` }, note),
      ),
      metrics.map(createCell),
    );
  };
  const headings = ['Variant', ...metrics.map(({ heading }) => heading)];
  return createSection(
    'At a glance',
    createElement(
      'table',
      { className: 'overview' },
      createElement(
        'thead',
        {},
        createElement(
          'tr',
          {},
          headings.map((text) => createElement('th', { scope: 'col' }, text)),
        ),
      ),
      createElement('tbody', {}, variants.map(createRow)),
    ),
  );
}

export function createTimeSection({ variants: allVariants, steps }) {
  const variants = allVariants.filter((variant) => variant.shares.length);
  const stepIndexes = [...steps.keys()].filter((step) =>
    variants.some(({ shares }) => shares[step] >= MIN_SHOWN_SHARE),
  );
  const rows = variants.map(({ look: style, shares }) => [
    style.name,
    ...stepIndexes.map((step) =>
      createBar(
        shares[step],
        shares[step] < MIN_SHOWN_SHARE ? '·' : `${Math.round(shares[step] * 100)}%`,
        `series-${style.colour}`,
      ),
    ),
  ]);
  return (
    rows.length > 0 &&
    createSection(
      'Where an order spends its time',
      createTable({ title: 'Order time', headings: ['variant', ...stepIndexes.map((step) => steps[step])], rows }),
      createCaption(
        'Lock includes the statements that acquire a lock, because their wait time and execution time cannot be separated.',
      ),
    )
  );
}
