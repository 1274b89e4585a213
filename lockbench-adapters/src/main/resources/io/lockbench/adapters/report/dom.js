// Creates DOM elements. Strings become text nodes, so a variant's name is never parsed as HTML.

export function getElement(id) {
  return document.getElementById(id);
}

export function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function createSection(title, ...content) {
  return createElement('section', {}, createElement('h2', {}, title), ...content);
}

export function createCaption(text) {
  return text && createElement('p', { className: 'caption' }, text);
}

export function createList(lines) {
  return (
    lines.length > 0 &&
    createElement(
      'ul',
      {},
      lines.map((line) => createElement('li', {}, line)),
    )
  );
}

export function createButton(text, onclick) {
  return createElement('button', { type: 'button', onclick }, text);
}

// An equal text is not set again, which would end its selection and have a screen reader repeat it.
export function setText(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

export function formatNumber(value) {
  return Number(value.toPrecision(3)).toLocaleString('en-US', { maximumFractionDigits: 3 });
}

export function formatMillis(value) {
  return value >= 1000 ? `${formatNumber(value / 1000)} s` : `${formatNumber(value)} ms`;
}
