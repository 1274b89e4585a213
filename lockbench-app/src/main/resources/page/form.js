// The form that starts a run.
import { ApiError, describeError, fetchJson, getRunPath } from './api.js';
import { createElement, getElement } from './dom.js';
import { RunRequest } from './run-request.js';

const SETTING_LABELS = {
  hold: 'Work per order',
  'storm.orders': 'Orders',
  'storm.writers': 'Writers',
  'pool.size': 'Pool size',
  'probe.rate': 'Reads per second',
  repeats: 'Repeats',
};
const RUN_SETTINGS = ['faults', 'limits', 'expect', 'seed'];

const listInputs = (id) => [...getElement(id).querySelectorAll('input')];
const createField = (label, input) =>
  createElement('label', { className: 'field' }, createElement('span', {}, label), input);
// The last option is the user's own file, which has no entry.
const getScenario = () => scenarios[getElement('scenario').selectedIndex];

let scenarios = [];
let isSubmitting = false;

function flattenSettings(settings, prefix = '') {
  return Object.entries(settings).flatMap(([name, value]) =>
    value?.constructor === Object && name !== 'hold'
      ? flattenSettings(value, `${prefix}${name}.`)
      : [[prefix + name, value]],
  );
}

export async function loadForm() {
  if (scenarios.length) {
    return;
  }
  const [loadedScenarios, strategies] = await Promise.all([fetchJson('scenarios'), fetchJson('strategies')]);
  scenarios = loadedScenarios;
  getElement('scenario').replaceChildren(
    ...[...scenarios.map(({ name }) => name), 'Your own…'].map((name) => createElement('option', {}, name)),
  );
  getElement('strategies').replaceChildren(
    ...strategies.map(({ name, summary }) =>
      createElement('label', { title: summary }, createElement('input', { type: 'checkbox', value: name }), name),
    ),
  );
  getElement('settings').replaceChildren(
    ...Object.entries(SETTING_LABELS).map(([name, label]) => createField(label, createElement('input', { name }))),
  );
  const names = new Set([
    ...RUN_SETTINGS,
    ...scenarios.flatMap(({ settings }) => flattenSettings(settings).map(([name]) => name)),
  ]);
  getElement('setting-names').replaceChildren(...[...names].sort().map((value) => createElement('option', { value })));
  showScenario();
}

function showScenario() {
  const scenario = getScenario();
  getElement('question').textContent =
    scenario?.question ??
    'Paste a scenario of the built-in strategies. Your own SQL or service needs the command line.';
  getElement('yaml').parentElement.hidden = Boolean(scenario);
  getElement('strategy-group').hidden = !scenario;
  for (const checkbox of listInputs('strategies')) {
    checkbox.checked = scenario?.strategies.includes(checkbox.value);
  }
  const defaults = new Map(flattenSettings({ ...scenario?.settings, repeats: scenario?.repeats }));
  for (const input of listInputs('settings')) {
    const value = defaults.get(input.name);
    input.placeholder = value?.p99 ? `{p50: ${value.p50}, p99: ${value.p99}}` : (value ?? '');
  }
}

function addSettingRow() {
  const nameInput = createElement('input', { placeholder: 'such as retry.backoff', autocapitalize: 'off' });
  nameInput.setAttribute('list', 'setting-names');
  getElement('other-settings').append(
    createElement(
      'div',
      { className: 'fields' },
      createField('Setting', nameInput),
      createField('Value', createElement('input', { autocapitalize: 'off' })),
      createElement('label', {}, createElement('input', { type: 'checkbox' }), 'Compare values, such as 5, 20'),
    ),
  );
  nameInput.focus();
}

// Returns [{key, value, isVaried, field}].
function readSettings() {
  const engine = getElement('engine');
  return [
    { key: 'database.engine', value: engine.value, isVaried: engine.value.startsWith('['), field: { input: engine } },
    ...listInputs('settings').map((input) => ({
      key: input.name,
      value: input.value.trim(),
      field: { input, key: input.name, label: SETTING_LABELS[input.name] },
    })),
    ...[...getElement('other-settings').children].map((row) => {
      const [name, input, { checked: isVaried }] = row.querySelectorAll('input');
      const value = input.value.trim();
      return {
        key: name.value.trim(),
        value: isVaried && /^[^[]/.test(value) ? `[${value}]` : value,
        isVaried,
        field: { input },
      };
    }),
  ].filter(({ value }) => value);
}

function createRequest(strategies) {
  const request = new RunRequest();
  const scenario = getScenario();
  if (scenario) {
    request.addLine(`scenario: ${scenario.name}`);
    if (new Set(strategies).symmetricDifference(new Set(scenario.strategies)).size) {
      request.addLine(`strategies: [${strategies}]`, { input: listInputs('strategies')[0] });
    }
  } else {
    const field = { input: getElement('yaml') };
    request.addLine('scenario:', field);
    for (const [index, line] of field.input.value.split('\n').entries()) {
      request.addLine(/^---\s*$/.test(line) ? '' : `  ${line}`, field, index + 1);
    }
  }
  const settings = readSettings();
  request.addMapping(
    'set',
    settings.filter(({ isVaried }) => !isVaried),
  );
  request.addMapping(
    'vary',
    settings.filter(({ isVaried }) => isVaried),
  );
  return request;
}

function hasUnclosedDelimiter(value) {
  const unquoted = value.replaceAll(/"(?:[^"\\]|\\.)*"|'[^']*'/g, '');
  const countMatches = (pattern) => unquoted.match(pattern)?.length ?? 0;
  return /["']/.test(unquoted) || countMatches(/[[{]/g) > countMatches(/[\]}]/g);
}

function clearError() {
  getElement('start-error').textContent = '';
  getElement('field-error')?.remove();
  for (const input of getElement('start').querySelectorAll('[aria-invalid]')) {
    input.removeAttribute('aria-invalid');
    input.removeAttribute('aria-describedby');
  }
}

function showError({ input, message }) {
  if (input) {
    input
      .closest('.field')
      .append(createElement('span', { id: 'field-error', className: 'error', role: 'alert' }, message));
    input.setAttribute('aria-invalid', 'true');
    input.setAttribute('aria-describedby', 'field-error');
    input.focus();
  } else {
    getElement('start-error').textContent = message;
  }
}

async function submitRun() {
  clearError();
  const strategies = listInputs('strategies')
    .filter(({ checked }) => checked)
    .map(({ value }) => value);
  if (getScenario() && !strategies.length) {
    showError({ input: listInputs('strategies')[0], message: 'Select at least one strategy.' });
    return;
  }
  // The YAML parser would report this at a later field.
  const unclosed = readSettings().find(({ value }) => hasUnclosedDelimiter(value));
  if (unclosed) {
    showError({ input: unclosed.field.input, message: 'A bracket or a quotation mark is not closed.' });
    return;
  }
  const request = createRequest(strategies);
  try {
    location.hash = `#/${getRunPath((await fetchJson('runs', request.toYaml())).id)}`;
  } catch (error) {
    showError(error instanceof ApiError ? request.locateError(error.message) : { message: describeError(error) });
  }
}

getElement('scenario').onchange = showScenario;
getElement('add-setting').onclick = addSettingRow;
// The second click of a double click may come after the first request has ended.
getElement('submit').onclick = (event) => event.detail < 2;
getElement('start').onsubmit = async (event) => {
  event.preventDefault();
  if (!isSubmitting) {
    isSubmitting = true;
    await submitRun().finally(() => {
      isSubmitting = false;
    });
  }
};
