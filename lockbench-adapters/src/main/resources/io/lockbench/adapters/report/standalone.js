// The entry point of report.html.
import { createElement } from './dom.js';
import { createGradeBadge, createReport } from './report.js';

const view = JSON.parse(document.getElementById('data').textContent);
document.title = `LockBench: ${view.name}`;
document
  .querySelector('main')
  .replaceChildren(
    createElement(
      'header',
      {},
      createElement('h1', {}, view.name, createGradeBadge(view.grade, view.expectationCount)),
      view.question && createElement('p', { className: 'question' }, view.question),
    ),
    ...createReport(view),
  );
