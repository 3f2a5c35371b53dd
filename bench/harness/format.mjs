/** Three significant digits, without an exponent. */
export const rounded = (value) => (Math.abs(value) >= 99.95 ? value.toFixed(0) : value.toPrecision(3));

export function duration(seconds) {
  if (seconds < 1e-6) return `${rounded(seconds * 1e9)} ns`;
  if (seconds < 1e-3) return `${rounded(seconds * 1e6)} µs`;
  return `${rounded(seconds * 1e3)} ms`;
}

export const times = (ratio) => `${ratio < 1 ? ratio.toFixed(2) : rounded(ratio)}×`;
export const percent = (share) => `${(share * 100).toFixed(0)}%`;
export const figure = (value) => (Number.isInteger(value) ? String(value) : value.toFixed(2));

/** One line of a table for the terminal. A column is [title, width]; a negative width aligns it left. */
export const tableLine = (columns, cells) =>
  columns
    .map(([, width], k) => (width < 0 ? (cells[k] ?? '').padEnd(-width) : (cells[k] ?? '').padStart(width)))
    .join('  ')
    .trimEnd();

export const tableHead = (columns) =>
  tableLine(
    columns,
    columns.map(([title]) => title),
  );

/** Prints the distinct lines under a title, if there are any. */
export function printList(title, lines) {
  if (lines.length > 0) console.log(`\n${title}:\n${[...new Set(lines)].map((line) => `  ${line}`).join('\n')}`);
}
