// The list of runs. Its rows are updated in place, so that they keep their selection and focus.
import { getRunPath, isActive } from './api.js';
import { createElement, setText } from './dom.js';

const RESULTS = { unexpected: 'finished, with a failure', 'not-measured': 'finished, inconclusive' };
const list = document.getElementById('runs');
const rowsById = new Map();

function createRow(id) {
  const checkbox = createElement('input', {
    type: 'checkbox',
    value: id,
    autocomplete: 'off',
    ariaLabel: `Select ${id} for a comparison`,
  });
  const state = createElement('span', { className: 'state' });
  const description = createElement('span', { className: 'caption' });
  const link = createElement('a', { href: `#/${getRunPath(id)}` }, id);
  return { element: createElement('li', {}, checkbox, link, state, description), checkbox, state, description };
}

function describeState(run) {
  if (run.state === 'running') {
    return run.kind === 'load' ? `running, ${run.trialsDone} of ${run.trialsPlanned} trials` : 'running';
  }
  return (run.state === 'finished' && RESULTS[run.grade]) || run.state;
}

function updateRow({ checkbox, state, description }, run) {
  checkbox.disabled = isActive(run) || run.kind === 'exploration';
  setText(state, describeState(run));
  state.classList.toggle('error', run.state === 'failed' || run.grade === 'unexpected');
  const subject = run.kind === 'load' ? run.scenario : `${run.kind} of ${run.scenario}`;
  const parts = [subject, new Date(run.started).toLocaleString(), run.variants.join(', '), run.differences?.join(', ')];
  setText(description, parts.filter(Boolean).join(' · '));
}

export function updateRunList(runs) {
  const ids = new Set(runs.map(({ id }) => id));
  for (const id of new Set(rowsById.keys()).difference(ids)) {
    rowsById.get(id).element.remove();
    rowsById.delete(id);
  }
  runs.forEach((run, index) => {
    if (!rowsById.has(run.id)) {
      rowsById.set(run.id, createRow(run.id));
      list.insertBefore(rowsById.get(run.id).element, list.children[index]);
    }
    updateRow(rowsById.get(run.id), run);
  });
  document.getElementById('no-runs').hidden = runs.length > 0;
  document.getElementById('compare').hidden = runs.length < 2;
}

document.getElementById('compare').onclick = () => {
  const ids = [...list.querySelectorAll(':checked:enabled')].map(({ value }) => encodeURIComponent(value));
  setText(document.getElementById('compare-error'), ids.length === 2 ? '' : `Select two runs. ${ids.length} selected.`);
  if (ids.length === 2) {
    location.hash = `#/runs/${ids[0]}/comparison/${ids[1]}`;
  }
};
