// The view of one run, or of a comparison. A view is a function that refreshes it.
import { ApiError, describeError, fetchJson, getRunPath, isActive, sendRequest } from './api.js';
import { createButton, createElement, createList, createSection, getElement, setText } from './dom.js';
import { ChartContainer } from './plot.js';
import { createGradeBadge, createReport } from './report.js';
import { createLegend } from './series.js';
import { createTableSection } from './tables.js';
import { createTimelineCharts, toLegendLine } from './timeline.js';

const showError = (error) => setText(getElement('detail-error'), describeError(error));

let liveVariants = [];
const liveCharts = new ChartContainer('stack', () => createTimelineCharts(liveVariants));
getElement('live').append(liveCharts);

function resetView(title) {
  getElement('live').hidden = true;
  for (const id of ['subtitle', 'detail-error', 'report']) {
    getElement(id).replaceChildren();
  }
  setTitle(title);
}

function setTitle(text) {
  setText(getElement('title'), text);
  document.title = `LockBench: ${text}`;
}

function showProgress(run, variants) {
  setTitle(`${run.state === 'queued' ? 'Queued' : 'Running'}: ${run.id}`);
  getElement('live').hidden = false;
  getElement('cancel').hidden = run.external;
  Object.assign(getElement('progress'), { max: run.trialsPlanned, value: run.trialsDone });
  const idleText = run.external ? 'Another process is running it.' : 'Waiting for an earlier run.';
  setText(
    getElement('step'),
    run.step
      ? run.step + (run.secondsLeft && run.kind !== 'search' ? `; about ${run.secondsLeft} s left` : '')
      : idleText,
  );
  liveVariants = variants;
  getElement('live-legend').replaceChildren(createLegend(variants.map(toLegendLine)));
  liveCharts.redraw();
}

// A link cannot send the Authorization header.
async function downloadFile(id, file) {
  const href = URL.createObjectURL(await (await sendRequest(`${getRunPath(id)}/${file}`)).blob());
  createElement('a', { href, download: `${id}-${file}` }).click();
}

function showReport(id, view) {
  resetView(id);
  getElement('title').append(createGradeBadge(view.grade, view.expectationCount));
  setText(getElement('subtitle'), view.question);
  const buttons = ['report.html', 'summary.csv', 'result.json'].map((file) =>
    createButton(`Download ${file}`, () => downloadFile(id, file).catch(showError)),
  );
  getElement('report').append(createElement('p', { className: 'legend' }, buttons), ...createReport(view));
}

// `update` returns whether the view is final. `signal` is aborted when the user has left it.
function createView(signal, update) {
  const fetchBody = async (path) => {
    const body = await fetchJson(path);
    signal.throwIfAborted();
    return body;
  };
  let isFinal = false;
  return async () => {
    try {
      isFinal = isFinal || (await update(fetchBody));
    } catch (error) {
      if (signal.aborted) {
        return;
      }
      if (!(error instanceof ApiError) || error.status === 401) {
        throw error;
      }
      getElement('live').hidden = true;
      showError(error);
    }
  };
}

export function openRun(id, signal) {
  resetView(id);
  getElement('cancel').onclick = () => sendRequest(`${getRunPath(id)}/cancel`, '').catch(showError);
  return createView(signal, async (fetchBody) => {
    const run = await fetchBody(getRunPath(id));
    if (isActive(run)) {
      showProgress(run, await fetchBody(`${getRunPath(id)}/timelines`));
    } else {
      showReport(id, await fetchBody(`${getRunPath(id)}/charts`));
    }
    return !isActive(run);
  });
}

export function openComparison(id, baseId, signal) {
  resetView('Comparison');
  setText(getElement('subtitle'), `The base is ${baseId}, and the new run is ${id}.`);
  return createView(signal, async (fetchBody) => {
    const { headline, notes, ...table } = await fetchBody(`${getRunPath(id)}/comparison/${encodeURIComponent(baseId)}`);
    setText(getElement('detail-error'), '');
    getElement('report').replaceChildren(
      createElement('div', { className: 'answer' }, createElement('p', {}, `${headline}.`)),
      createTableSection({ ...table, title: 'Metrics' }),
      createSection('Findings', createList(notes)),
    );
    return true;
  });
}
