// Renders the tables of a report.
import { createCaption, createElement, createSection } from './dom.js';

const TEXT_HEADINGS = new Set(['operation', 'step', 'metric']);
const NUMERIC_TITLES = new Set([
  'Metrics',
  'Faults',
  'Detail',
  'Schedules',
  'Isolation levels',
  'Operations',
  'Steps',
  'Order time',
]);

// On a narrow viewport, a numeric table scrolls beside its first column, and a text table becomes a list.
export function createTable({ title, headings, rows, code = [] }) {
  const createCell = (content, column) => {
    const cell = createElement(
      column === 0 ? 'th' : 'td',
      column === 0 ? { scope: 'row' } : { className: /^(FAIL|NO$|WORSE|failed$)/.test(content) ? 'error' : '' },
      content && code.includes(column) ? createElement('code', {}, content) : content,
    );
    cell.dataset.heading = headings[column];
    cell.classList.toggle('text', TEXT_HEADINGS.has(headings[column]));
    return cell;
  };
  const createHeading = (text) =>
    createElement('th', { scope: 'col', className: TEXT_HEADINGS.has(text) ? 'text' : '' }, text);
  return createScrollRegion(
    title,
    createElement(
      'table',
      { className: NUMERIC_TITLES.has(title) ? 'numeric' : 'prose' },
      createElement('thead', {}, createElement('tr', {}, headings.map(createHeading))),
      createElement(
        'tbody',
        {},
        rows.map((cells) => createElement('tr', {}, cells.map(createCell))),
      ),
    ),
  );
}

// It is focusable, so that the keyboard can scroll it.
export function createScrollRegion(label, table) {
  return createElement('div', { className: 'scroll', tabIndex: 0, role: 'region', ariaLabel: label }, table);
}

export function createTableSection(section) {
  return createSection(section.title, createTable(section), createCaption(section.legend));
}
