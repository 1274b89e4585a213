// Renders counterexamples, with a lane for each actor or order.
import { createCaption, createElement, createSection, formatMillis } from './dom.js';
import { createScrollRegion } from './tables.js';

export function createScheduleSection({ title, actors, rows, conclusions, command }) {
  const createCell = (row, lane) =>
    createElement(
      'td',
      {},
      row.lane === lane && [
        row.code && createElement('code', {}, row.code),
        row.result && createElement('div', { className: 'caption' }, row.result),
      ],
    );
  const table = createElement(
    'table',
    { className: 'lanes' },
    createElement(
      'thead',
      {},
      createElement(
        'tr',
        {},
        actors.map((actor) => createElement('th', { scope: 'col' }, actor)),
      ),
    ),
    createElement(
      'tbody',
      {},
      rows.map((row) =>
        createElement(
          'tr',
          {},
          actors.map((_, lane) => createCell(row, lane)),
        ),
      ),
    ),
  );
  table.style.setProperty('--lane-count', actors.length);
  return createSection(
    title,
    conclusions.map((text) => createElement('p', {}, text)),
    actors.length > 1 && createCaption('Time runs downwards. Each column is one actor.'),
    createScrollRegion(title, table),

    command && [createCaption('To replay this schedule:'), createElement('pre', {}, command)],
  );
}

function createRaceFigure({ look: style, race }) {
  const orders = [race.first, race.second].sort((a, b) => a.readMicros - b.readMicros);
  const start = orders[0].readMicros;
  const length = Math.max(...orders.map((order) => order.endMicros)) - start;
  const formatOffset = (micros) => formatMillis((micros - start) / 1000);
  const lanes = orders.map((order) => {
    const span = createElement('div', { className: 'span' });
    span.style.cssText = `margin-left: ${(100 * (order.readMicros - start)) / length}%; width: ${(100 * (order.endMicros - order.readMicros)) / length}%; --color: var(--series-${style.colour})`;
    const text = `Order ${order.order} read a stock of ${race.stockRead.toLocaleString('en-US')} at ${formatOffset(order.readMicros)}, and was placed at ${formatOffset(order.endMicros)}`;
    return createElement('div', { className: 'lane' }, text, createElement('div', { className: 'track' }, span));
  });
  return createElement(
    'figure',
    { className: 'counterexample' },
    createElement('figcaption', {}, `${style.name}, product ${race.product}`),
    lanes,
  );
}

export function createRaceSection(variants) {
  const figures = variants.filter(({ race }) => race?.first.readMicros).map(createRaceFigure);
  return (
    figures.length > 0 &&
    createSection(
      figures.length === 1 ? 'Counterexample' : 'Counterexamples',
      createCaption(
        'Each bar spans from the read to the commit. Both orders read the same stock, so neither read the update of the other.',
      ),
      createElement('div', { className: 'race-grid' }, figures),
    )
  );
}
