// The color and dashes of a variant. A style is `look` in the JSON; null stands for the text color.
import { createElement } from './dom.js';

const DASHES = [[], [7, 4], [2, 3], [10, 3, 2, 3], [14, 6], [4, 8], [8, 3, 2, 3, 2, 3], [1, 6]];

export const getThemeColor = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
export const getColor = (style) => getThemeColor(style ? `series-${style.colour}` : 'text');
export const getDashPattern = (style) => DASHES[style ? style.dash % DASHES.length : 0];

export function createSeriesLabel(style, name = style.name) {
  const svg = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  const line = svg.appendChild(document.createElementNS(svg.namespaceURI, 'path'));
  svg.setAttribute('class', 'swatch');
  line.setAttribute('d', 'M0 5H28');
  line.setAttribute('stroke-dasharray', getDashPattern(style).join(' '));
  line.style.stroke = style ? `var(--series-${style.colour})` : 'var(--text)';
  return createElement('span', { className: 'name' }, svg, name);
}

export function createLegend(lines) {
  return createElement(
    'p',
    { className: 'legend' },
    lines.map(({ style, name }) => createSeriesLabel(style, name)),
  );
}
