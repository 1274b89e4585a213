// Reads settings from environment variables, or from k6's -e NAME=VALUE.
import exec from 'k6/execution';

const knownNames = new Set();

// k6 exits with code 108, which the sweep scripts report as invalid input.
export function abortTest(message) {
  exec.test.abort(message);
}

export function readString(name, defaultValue) {
  knownNames.add(name);
  return (__ENV[name] || '').trim() || defaultValue;
}

export function readInteger(name, defaultValue, minimum = 1) {
  const value = readString(name, String(defaultValue));
  if (!/^\d[\d_]*$/.test(value) || Number(value.replace(/_/g, '')) < minimum) {
    abortTest(`${name} must be an integer of at least ${minimum}, but is '${value}'`);
  }
  return Number(value.replace(/_/g, ''));
}

export function readJson(name) {
  try {
    return JSON.parse(readString(name, '{}'));
  } catch (error) {
    return abortTest(`${name} must be JSON: ${error.message}`);
  }
}

// The sweep scripts list the names passed with --set, so that a misspelled name is rejected instead of ignored.
export function rejectUnknownSettings() {
  const unknownName = (__ENV.LOCKBENCH_SETTING_NAMES || '').split(',').find((name) => name && !knownNames.has(name));
  if (unknownName) {
    abortTest(`this script has no setting ${unknownName}. Its settings are ${[...knownNames].sort().join(', ')}.`);
  }
}
