// Lays out a report: the answer, its reason and one chart come first.
import { createOverviewSection, createTimeSection } from './bars.js';
import { createCurveSection, createSearchSection } from './curves.js';
import { createCaption, createElement, createList, createSection } from './dom.js';
import { createRaceSection, createScheduleSection } from './lanes.js';
import { ChartContainer } from './plot.js';
import { createLegend } from './series.js';
import { createTable, createTableSection } from './tables.js';
import { explainTerms } from './terms.js';
import { createProgressChart, createTimelineSections, listFaultSpans, selectInitialVariants } from './timeline.js';

const GRADES = { unexpected: 'Failed', 'not-measured': 'Inconclusive', interrupted: 'Interrupted' };
const SUMMARY_TITLES = ['Metrics', 'Schedules', 'Operations', 'Steps'];

// A run that did not fail is green only if it had expectations to meet.
export function createGradeBadge(grade, expectationCount) {
  const [className, text] = GRADES[grade]
    ? ['error', GRADES[grade]]
    : expectationCount
      ? ['success', 'As expected']
      : ['muted', 'No expectations checked'];
  return createElement('span', { className: `grade ${className}` }, text);
}

function createAnswer({ answer, diagnosis: [first] }) {
  return createElement(
    'section',
    { ariaLabel: 'Answer' },
    createElement(
      'div',
      { className: 'answer' },
      answer.map((sentence) => createElement('p', {}, sentence)),
      first && createElement('p', {}, createElement('b', {}, `${first.title}. `), first.evidence),
    ),
  );
}

function createDiagnosis({ title, evidence, statements, remedy, command }) {
  return createElement(
    'div',
    { className: 'finding' },
    createElement('h3', {}, title),
    createElement('p', {}, evidence),
    statements && [createTable(statements), createCaption(statements.legend)],
    remedy && createElement('p', {}, remedy),
    command && [createElement('p', {}, 'To test a fix:'), createElement('pre', {}, command)],
  );
}

function createFaultSection(variants) {
  const shownVariants = selectInitialVariants(variants);
  return createSection(
    'Orders during the fault',
    createLegend(
      shownVariants.map(({ look: style, rating }) => ({
        style,
        name: style.name + (rating.problem && ` (✕ ${rating.problem})`),
      })),
    ),
    new ChartContainer('stack', () => [createProgressChart(shownVariants)]),
    createCaption(
      `A flat line means that no order was placed. Grey marks ${listFaultSpans(shownVariants)
        .map(({ label }) => label)
        .join('; ')}.`,
    ),
  );
}

// Returns the figures of the whole run. The first is the one that shows the answer.
function createFigures({ variants, sections, searches, curves, schedules = [], diagnosis }) {
  const matrices = sections
    .filter(({ title }) => title === 'Faults' || title === 'Isolation levels')
    .map(createTableSection);
  if (searches.length) {
    return [createSearchSection(searches, variants)];
  }
  if (!variants.some(({ timeline }) => timeline)) {
    return [...matrices, ...schedules.map(createScheduleSection)];
  }
  const curveSections = curves
    .filter(({ positions }) => positions.length)
    .map((curve) => createCurveSection(curve, variants));
  const overview = createOverviewSection(variants);
  if (matrices.length || !listFaultSpans(variants).length) {
    const statements = variants.length === 1 && diagnosis[0]?.statements;
    return [...matrices, ...curveSections, ...(statements ? [createTableSection(statements)] : []), overview];
  }
  return [createFaultSection(variants), overview, ...curveSections];
}

// Returns the parts below the title.
export function createReport(view) {
  const [leadingFigure, ...otherFigures] = createFigures(view);
  const hasTrials = view.variants.some(({ timeline }) => timeline);
  const createTables = (isIncluded) => view.sections.filter(({ title }) => isIncluded(title)).map(createTableSection);
  const parts = [
    createAnswer(view),
    leadingFigure,
    view.load && createSection('Load', createElement('p', {}, `${view.load[0].toUpperCase()}${view.load.slice(1)}.`)),
    view.details.length > 0 && createSection('Findings', createList(view.details)),
    otherFigures,
    view.diagnosis.length > 0 && createSection('Diagnosis', view.diagnosis.map(createDiagnosis)),
    createTables((title) => SUMMARY_TITLES.includes(title)),
    createRaceSection(view.variants),
    hasTrials && [...createTimelineSections(view), createTimeSection(view)],
    createTables((title) => ![...SUMMARY_TITLES, 'Faults', 'Isolation levels'].includes(title)),
  ]
    .flat()
    .filter(Boolean);
  explainTerms(parts);
  return parts;
}
