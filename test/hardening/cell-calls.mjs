// Valid calls of the kernels that hash cells and rows.

import { load } from '../support/samebits.mjs';

const kernels = load('./dist/kernels/native/cells.js');
const { wordList } = load('./dist/kernels/native/text.js');

const [TEXT, SPELLING, FLOAT64, INT128] = [0, 1, 2, 7];

function readCells(stored, rows, nullsComeFirst = true) {
  const exact = { units: new BigInt64Array(rows), scales: new Int16Array(rows) };
  const [block, planes] = [4, 4 * rows].map((length) => () => new Uint32Array(length));
  const hashing = { name: block(), rowSums: [planes(), planes()], values: block(), order: { sum: block(), first: 5 } };
  const spelling = { mark: 0x2e, nulls: wordList(['NA']), nullsComeFirst };
  for (const to of [{ blocks: planes(), exact }, { hashing }])
    kernels.readColumnCells({ scale: 2, ...stored }, spelling, { kinds: new Uint8Array(rows), totals: [], ...to });
}

function textsOf(cells) {
  const offsets = new Int32Array(cells.length + 1);
  for (const [row, cell] of cells.entries()) offsets[row + 1] = offsets[row] + String(cell).length;
  return { entries: cells.length, values: new Uint8Array(Buffer.from(cells.join(''))), offsets };
}

function text(_api, { x, ids }) {
  const rows = ids.length;
  const mixed = textsOf(
    Array.from(ids, (id, row) => [x[row], `2024-01-${10 + (id % 20)}T01:02:03.5Z`, 'true', '007'][row % 4]),
  );
  const short = textsOf(Array.from(ids, (id, row) => (row % 9 === 8 ? '' : id / 4)));
  readCells({ form: SPELLING, ...mixed }, rows);
  for (const texts of [mixed, short]) for (const form of [SPELLING, TEXT]) readCells({ form, ...texts }, rows, false);
  readCells({ form: TEXT, scale: 0, ...mixed }, rows, false);
  readCells({ form: TEXT, ...mixed, entries: 3, picks: Uint32Array.from(ids, (id) => id % 3) }, rows);
}

function numbers(_api, { x }) {
  const rows = x.length;
  readCells({ form: INT128, entries: rows >> 1, values: x }, rows);
  readCells({ form: FLOAT64, scale: 0, entries: rows, values: x, validity: new Uint8Array(rows).fill(0xfe) }, rows);
  kernels.digestRowsKernel(Infinity)(new Uint32Array(4 * rows), new Uint32Array(4));
}

function pairs(_api, { ids }) {
  const rows = Math.min(ids.length, 20_000);
  // Every other row of A shares its entry.
  const side = (hash, keys, shared) => {
    const entry = (row) => [keys[row], 0, row % hash, 0, row + (row % 2) * shared];
    const page = Uint32Array.from({ length: 5 * rows }, (_, at) => entry(Math.floor(at / 5))[at % 5]);
    return { entries: { pages: [page], count: rows }, fates: new Uint32Array(rows), repeats: new Uint8Array(rows) };
  };
  const pairing = { hasKeys: true, shifts: Uint32Array.of(1, 0, 5, 6) };
  for (const keys of [ids, [...ids.keys()]])
    kernels.pairRowsKernel(Infinity)(side(3, keys, 2 ** 31), side(7, keys, 0), pairing);
}

function entries(_api, { ids }) {
  const length = Math.min(ids.length, 20_000);
  const words = { length, keys: new Uint32Array(2 * length), hashes: new Uint32Array(2 * length).fill(7) };
  const run = { row: length >> 1, count: length >> 1, page: new Uint32Array(5 * (3 + (length >> 1))), entry: 3 };
  kernels.writeEntriesKernel(Infinity)(words, run, 9);
  kernels.shareEntriesKernel(Infinity)(words, run);
}

export const cellCalls = [text, numbers, entries, pairs].map((run) => ({ name: `cells (${run.name})`, run }));
