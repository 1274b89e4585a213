// Sends far more orders than there is stock. A safe strategy sells exactly the initial stock.
import { readInteger } from './lib/settings.js';
import { Trial } from './lib/trial.js';

const trial = new Trial('capacity', { holdMs: 10, stock: 5 });
const orderCount = readInteger('ORDERS', 2000);
const writerCount = Math.min(orderCount, readInteger('WRITERS', 50));

export const options = trial.createOptions(
  { executor: 'shared-iterations', vus: writerCount, iterations: orderCount, maxDuration: '1h' },
  {},
);

export const setup = () => trial.setUpShop({ orders: orderCount, writers: writerCount }, 0);
export const sendOrder = (shopPath) => trial.sendOrder(shopPath);
export const sendRead = (shopPath) => trial.sendRead(shopPath);
export const teardown = (shopPath) => trial.tearDownShop(shopPath);
export const handleSummary = (data) => trial.createSummary(data);
