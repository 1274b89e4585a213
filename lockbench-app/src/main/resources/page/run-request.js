// Builds the YAML body of a run. It remembers which field each line came from, since an error names a line.

export class RunRequest {
  #lines = [];

  // field: {input, label, key}; key is the API's word for what the form calls label.
  addLine(text, field, lineNumber) {
    this.#lines.push({ text, field, lineNumber });
  }

  // entries: [{key, value, field}]
  addMapping(name, entries) {
    if (entries.length) {
      this.addLine(`${name}:`);
    }
    for (const { key, value, field } of entries) {
      // On its own line, a value can also be a list item, as copied from a file.
      this.addLine(`  ${JSON.stringify(key)}:`, field);
      this.addLine(`    ${value}`, field);
    }
  }

  toYaml() {
    return this.#lines.map(({ text }) => text).join('\n');
  }

  // Returns {input, message}, with no input if the error is not at a field.
  locateError(detail) {
    const [, number, problem] = detail.match(/^request:(\d+)(?::\d+)?: (.*)/s) ?? [
      null,
      0,
      detail.replace(/^request: /, ''),
    ];
    const { field, lineNumber } = this.#lines[Math.min(number, this.#lines.length) - 1] ?? {};
    const message = field?.key ? problem.replace(new RegExp(`^${RegExp.escape(field.key)}\\b`), field.label) : problem;
    return { input: field?.input, message: lineNumber ? `Line ${lineNumber}: ${message}` : message };
  }
}
