// Explains each term below the part of a report in which it first appears.
import { createElement } from './dom.js';

const DEFINITIONS = {
  audit: 'the check of the stored data after the load.',
  p95: 'the time within which 95% of the requests ended.',
  'open loop': 'orders are sent on a schedule, without waiting for responses.',
  'closed loop': 'each writer waits for a response before it sends again.',
  hold: 'simulated business work inside an order.',
  probe: 'reads at a fixed rate, of data that no order changes.',
  backlog: 'orders that have arrived but not ended.',
  trial: 'one measurement of one variant.',
  storm: 'the write load of one trial.',
  variant: 'a strategy, service or transaction with its settings.',
  lease: 'the time after which a lock expires by itself.',
  actor: 'one of the requests that are interleaved.',
  preemption: 'a switch away from an actor that could have gone on.',
  'serial order': 'the requests run one after the other.',
  fairness: '1 if all writers completed equally many orders, and near 0 if one completed all.',
  lag: 'how late the load generator sent a request.',
};

export function explainTerms(parts) {
  const remainingTerms = new Set(Object.keys(DEFINITIONS));
  for (const part of parts) {
    const text = [...part.querySelectorAll('p, li, thead th, figcaption')]
      .map((element) => element.textContent)
      .join(' ');
    const terms = [...remainingTerms].filter((term) => new RegExp(`\\b${term}s?\\b`, 'i').test(text));
    for (const term of terms) {
      remainingTerms.delete(term);
    }
    if (terms.length) {
      const entries = terms.map((term) => [createElement('dfn', {}, term), `: ${DEFINITIONS[term]} `]);
      part.append(createElement('p', { className: 'caption' }, entries));
    }
  }
}
