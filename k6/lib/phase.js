// A trial on several k6 processes has three phases, so that its setup and its audit run only once.

import { sleep } from 'k6';
import exec from 'k6/execution';
import { abortTest, readInteger, readString } from './settings.js';

export const phase = readString('PHASE', 'all');
export const shopId = readString('SHOP_ID', '');
const startAt = readInteger('START_AT', 0, 0);

if (!['all', 'setup', 'load', 'audit'].includes(phase)) {
  abortTest(`PHASE must be setup, load or audit, but is '${phase}'`);
}
export const hasLoad = phase === 'all' || phase === 'load';

// Validates and returns this process's execution segment, which is not available in the init context.
export function getSegment() {
  const { executionSegment, executionSegmentSequence } = exec.test.options;
  const segment = executionSegment || '0:1';
  if (/^[0-9a-f]{16}$/.test(shopId) !== (phase === 'load' || phase === 'audit')) {
    abortTest(
      'PHASE=load and PHASE=audit require the SHOP_ID that PHASE=setup printed, and other phases do not accept one',
    );
  }
  if (segment !== '0:1' && phase !== 'load') {
    abortTest('an execution segment needs PHASE=load, or each segment would create a separate shop');
  }
  if (segment !== '0:1' && !executionSegmentSequence) {
    abortTest('an execution segment needs --execution-segment-sequence, or order ids could repeat');
  }
  return segment;
}

// START_AT is a Unix time in seconds. It synchronizes the start of segments on several machines.
export function waitUntilStartTime() {
  const waitS = startAt - Date.now() / 1000;
  if (startAt && (waitS < 0 || waitS > 600)) {
    abortTest(`START_AT must be after the warm-up and within ten minutes, but is ${Math.round(waitS)} s from now`);
  }
  sleep(Math.max(0, waitS));
}
