// The entry point of the live page. It shows the view that the URL names, and keeps it up to date.
import { describeError, fetchJson, getToken, setToken } from './api.js';
import { getElement, setText } from './dom.js';
import { loadForm } from './form.js';
import { openComparison, openRun } from './run-detail.js';
import { updateRunList } from './run-list.js';

const POLL_INTERVAL_MS = 500;

let navigation = new AbortController();

async function refreshHome() {
  await loadForm();
  updateRunList(await fetchJson('runs'));
}

function showPanel(name) {
  for (const id of ['loading', 'login', 'home', 'detail']) {
    getElement(id).hidden = id !== name;
  }
  document.querySelector('nav').hidden = name !== 'detail';
}

function showLogin() {
  const wasHidden = getElement('login').hidden;
  showPanel('login');
  setText(getElement('token-error'), getToken() ? 'The server did not accept that token.' : '');
  if (wasHidden) {
    getElement('token').focus();
  }
}

// A malformed id is kept, so that the server reports it as unknown.
function decodeId(text) {
  try {
    return text && decodeURIComponent(text);
  } catch {
    return text;
  }
}

// Returns [panel, refresh].
function openView(signal) {
  const [, id, baseId] = location.hash.match(/^#\/runs\/(.+?)(?:\/comparison\/(.+))?$/)?.map(decodeId) ?? [];
  if (!id) {
    document.title = 'LockBench';
    return ['home', refreshHome];
  }
  return ['detail', baseId ? openComparison(id, baseId, signal) : openRun(id, signal)];
}

// Polls until the next navigation. Only a navigation by the user moves the focus.
async function followLocation(movesFocus) {
  navigation.abort();
  navigation = new AbortController();
  const { signal } = navigation;
  const [panel, refresh] = openView(signal);
  if (movesFocus) {
    showPanel(panel);
    getElement(panel).querySelector('h1').focus();
  }
  while (!signal.aborted) {
    const error = await refresh().then(
      () => null,
      (failure) => failure,
    );
    if (signal.aborted) {
      return;
    }
    const needsToken = error?.status === 401;
    setText(
      getElement('connection'),
      error && !needsToken ? `${describeError(error)} This page may be out of date, and keeps trying.` : '',
    );
    if (needsToken) {
      showLogin();
      return;
    }
    if (!error) {
      showPanel(panel);
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
  }
}

getElement('login').onsubmit = (event) => {
  event.preventDefault();
  setToken(getElement('token').value.trim());
  setText(getElement('token-error'), '');
  followLocation(false);
};
addEventListener('hashchange', () => followLocation(true));
followLocation(false);
