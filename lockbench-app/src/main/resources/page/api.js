// Calls the public API.

const TIMEOUT_MS = 15_000;

// The server answered with an error. Any other failure means that it was not reached.
export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

// It lasts until the tab is closed, so that a reload needs no new login.
export const getToken = () => sessionStorage.getItem('token');
export const setToken = (token) => sessionStorage.setItem('token', token);

// Sends a POST request if `yaml` is given.
export async function sendRequest(path, yaml) {
  const response = await fetch(`api/${path}`, {
    // A header cannot have other characters, and no such token can be right.
    headers: {
      ...(getToken() && { Authorization: `Bearer ${getToken().replaceAll(/[^ -ÿ]/g, '?')}` }),
      'Content-Type': 'application/yaml',
    },
    signal: AbortSignal.timeout(TIMEOUT_MS),
    ...(yaml != null && { method: 'POST', body: yaml }),
  });
  if (!response.ok) {
    throw new ApiError(response.status, (await response.json()).detail);
  }
  return response;
}

export const fetchJson = async (path, yaml) => (await sendRequest(path, yaml)).json();
export const getRunPath = (id) => `runs/${encodeURIComponent(id)}`;
export const isActive = (run) => run.state === 'queued' || run.state === 'running';
export const describeError = (error) => (error instanceof ApiError ? error.message : 'The server cannot be reached.');
