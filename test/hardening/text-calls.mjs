// One valid call of each kernel that reads CSV or JSON Lines.

import { load } from '../support/samebits.mjs';

const text = load('./dist/kernels/native/text.js');
const json = load('./dist/kernels/native/json.js');
const { BatchMemory } = load('./dist/files/text/batch-memory.js');

function findFields(x, ids) {
  const line = (id, row) => `{"a": ${x[row]},"b":{"c":"\\u00e9 ${id}"},"d":[NaN,{"e":null}]}`;
  const written = Array.from(ids, line).join('\n');
  const bytes = { text: new Uint8Array(written.length + text.TEXT_SLACK), size: written.length };
  bytes.text.set(Buffer.from(written));
  const starts = new Uint32Array(ids.length + 1);
  const count = json.listLinesKernel(bytes.size)(bytes, ids.length, starts);
  const names = text.wordList(['a', 'b', 'b.c', 'd']);
  const known = { names, forms: Uint8Array.of(1, 2, 1, 1), columns: Int32Array.of(0, -1, 1, -1) };
  const to = { bounds: new Uint32Array(4 * count), traits: new Uint8Array(2), areOdd: new Uint8Array(count) };
  json.findFields({ ...bytes, count, starts }, known, to);
  const cells = { ...bytes, rows: count, starts: Uint32Array.of(...to.bounds.subarray(2 * count), 0), stride: 2 };
  json.unescapeCells(cells, new Uint8Array(bytes.text.length), new Uint32Array(2 * count));
}

function run(_api, { x, ids }) {
  findFields(x, ids);
  const line = (id, row) => `"a ""${id}""\n",${row % 3 ? x[row] : id / 4},2024-01-${10 + (id % 20)}T01:02:03.5Z\r\n`;
  const written = `"\\"a",1,\n\n${Array.from(ids.subarray(1), line).join('')}`;
  const size = written.length;
  const bytes = new Uint8Array(size + text.TEXT_SLACK);
  bytes.set(Buffer.from(written));
  const punctuation = {
    delimiter: 0x2c,
    newline: 0x0a,
    quote: 0x22,
    escape: 0,
    triesBackslashes: true,
    triesPlainText: false,
  };
  const nulls = text.wordList(['NA', 'a']);
  const watch = { leastWidth: 3, mostWidth: 4, namedWidth: 3, words: nulls };
  const { cells } = text.splitRows({ text: bytes, size, width: 3, punctuation }, watch, new text.SplitMemory(size));
  const { rows, stride } = cells;
  const plain = { ...cells, starts: cells.starts.slice(0, stride * rows + 1) };
  const outcomes = new BatchMemory('kept').outcomes(rows);
  const exact = { units: new BigInt64Array(rows), scales: new Int16Array(rows) };
  const form = { mark: 0x2e, currency: Buffer.from('$'), nulls, nullsComeFirst: false, declinesLongIntegers: true };
  text.readNumbers(plain, 1, form, { ...outcomes, values: new Float64Array(rows), exact });
  text.addUntilNearKernel(rows)(x, 0, rows, 0.005, { settled: 1e9, recent: 0, rows: 5 });
  text.alignUnitsKernel(rows)(exact, 20, 4, new Uint32Array(4 * rows));
  text.readTimes(plain, 2, { places: 6, nulls }, { ...outcomes, ticks: exact.units });
  const offsets = new Int32Array(rows + 1);
  text.readStrings(plain, 0, { trims: true }, { ...outcomes, offsets, bytes: new Uint8Array(size) });
}

export const textCalls = { name: 'CSV', run };
