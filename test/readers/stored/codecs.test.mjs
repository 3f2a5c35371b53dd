import { afterEach, expect, it, vi } from 'vitest';
import { load } from '../../support/samebits.mjs';
import { open, rowsOf } from './support.mjs';

const { memoryBytes } = load('./dist/files/bytes.js');
const { PageQueue } = load('./dist/files/parquet/pages.js');

const STEPS = Array.from({ length: 48 * 2560 }, (_, row) => Math.floor(row / 640) / 4);
const readSteps = async () => (await rowsOf(await open('writers/pooled-pages.parquet'))).x;

afterEach(() => vi.unstubAllGlobals());

const atOnce = (task, ...values) => task(...values);

function stubTurns(afterTurn) {
  const { setImmediate } = globalThis;
  // Vitest's own calls pass no value.
  vi.stubGlobal('setImmediate', (task, ...values) => (values.length > 0 ? afterTurn : setImmediate)(task, ...values));
}

/** A Snappy page of one entry, whose contents are so many zeros. */
function pageOfZeros(size) {
  const [I32_FIELD, STRUCT_AFTER_A_GAP, STOP] = [0x15, 0x2c, 0];
  const varint = (n) => (n < 0x80 ? [n] : [(n & 0x7f) | 0x80, ...varint(n >> 7)]);
  const fields = (...numbers) => numbers.flatMap((n) => [I32_FIELD, ...varint(2 * n)]);
  const body = load('snappy').compressSync(Buffer.alloc(size));
  const header = [...fields(0, size, body.length), STRUCT_AFTER_A_GAP, ...fields(1, 0), STOP, STOP];
  return Buffer.concat([Buffer.from(header), body]);
}

it.each([
  ['is always late', atOnce],
  ['is never late', () => {}],
])('Snappy pages keep their order if the pool %s', async (_, afterTurn) => {
  stubTurns(afterTurn);
  expect((await readSteps()).join()).toBe(STEPS.join());
});

it('large Snappy pages do not pile up behind a late pool', async () => {
  stubTurns(atOnce);
  const [size, count] = [1 << 24, 7];
  const page = pageOfZeros(size);
  const file = memoryBytes(Buffer.concat(Array(count).fill(page)));
  const reads = vi.spyOn(file, 'readInto');
  const chunks = Array.from({ length: count }, (_, at) => ({
    file,
    start: at * page.length,
    entries: 1,
    decodedSize: size,
    codec: 'snappy',
  }));
  const pages = new PageQueue({ depth: 0, definition: 0 }, chunks, size / 4);
  for (let taken = 1; taken <= count; taken++) {
    expect((await pages.next()).values.length).toBe(size);
    const bodies = reads.mock.calls.filter(([, start]) => start % page.length > 0).length;
    expect(bodies - taken).toBeLessThanOrEqual(2);
  }
});

it("the library leaves the size of a program's pool alone", async () => {
  const before = process.env.UV_THREADPOOL_SIZE;
  await readSteps();
  expect(process.env.UV_THREADPOOL_SIZE).toBe(before);
});
