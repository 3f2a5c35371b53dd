import { deltaBinaryUnpack } from 'hyparquet/src/delta.js';
import { expect, it } from 'vitest';
import { onEveryBackend } from '../../support/backends.mjs';
import { seededRandom } from '../../support/random.mjs';
import { load } from '../../support/samebits.mjs';

const pages = load('./dist/kernels/native/pages.js');
const { MALFORMED } = load('./dist/kernels/interface/pages.js');
const { routing } = load('./dist/kernels/backend.js');

/** Enough rows for any kernel to choose the addon. */
const MANY = 1000;
const {
  copyViews,
  measureViews,
  expandTexts,
  int96Ticks,
  joinStreams,
  placeEntries,
  placeValues,
  splitTexts,
  unpackDeltas,
  unpackRuns,
  unpackValidity,
  widenIntegers,
} = Object.fromEntries(
  Object.entries(pages).map(([name, kernel]) => [name.replace(/Kernel$/, ''), (...values) => kernel(MANY)(...values)]),
);

const bitOf = (bytes, i) => (bytes[i >> 3] >> (i & 7)) & 1;
const varint = (number) => (number < 128 ? [number] : [(number & 127) | 128, ...varint(number >> 7)]);

function packed(values, width) {
  const bytes = new Uint8Array(Math.ceil((values.length * width) / 8));
  for (let bit = 0; bit < values.length * width; bit++) {
    bytes[bit >> 3] |= ((values[Math.floor(bit / width)] >>> (bit % width)) & 1) << (bit & 7);
  }
  return [...bytes];
}

/** Runs of both kinds, of which the last is bit-packed and not padded. */
function randomRuns(random, width, highest = 2 ** width - 1) {
  const [values, bytes] = [[], []];
  for (let left = random.integer(1, 6); left > 0; left--) {
    const isPacked = left === 1 || random.chance(0.5);
    const count = isPacked ? 8 * random.integer(1, 20) : random.integer(0, 300);
    const repeated = random.integer(0, highest);
    const length = left === 1 ? count - random.integer(0, 7) : count;
    const run = Array.from({ length }, () => (isPacked ? random.integer(0, highest) : repeated));
    bytes.push(...varint(isPacked ? count / 4 + 1 : 2 * count), ...packed(isPacked ? run : [repeated], width));
    values.push(...run);
  }
  return { values, runs: { bytes: Uint8Array.from(bytes), width, offset: 0, taken: 0 } };
}

const wideVarint = (number) =>
  number < 128n ? [Number(number)] : [Number(number & 127n) | 128, ...wideVarint(number >> 7n)];
const signedVarint = (number) => wideVarint(number < 0n ? -2n * number - 1n : 2n * number);

/** Blocks of 128 differences in four parts, each of `width` bits or of none, and the integers that they add up to. */
function randomDeltas(random, count, width) {
  const draw = (bits) => BigInt.asUintN(bits, random.integers(1, BigInt64Array)[0]);
  const values = [BigInt.asIntN(31, draw(31))];
  const bytes = [...varint(128), 4, ...varint(count), ...signedVarint(values[0])];
  while (values.length < count) {
    const least = BigInt(random.integer(-1000, 1000));
    const widths = Array.from({ length: 4 }, () => (random.chance(0.8) ? width : 0));
    bytes.push(...signedVarint(least), ...widths);
    for (const bits of widths) {
      if (values.length >= count) break;
      const steps = Array.from({ length: 32 }, () => draw(bits));
      const all = steps.reduceRight((high, step) => (high << BigInt(bits)) | step, 0n);
      for (let byte = 0; byte < 4 * bits; byte++) bytes.push(Number((all >> BigInt(8 * byte)) & 255n));
      for (const step of steps) values.push(values.at(-1) + least + step);
    }
  }
  return { bytes: Uint8Array.from(bytes), values: values.slice(0, count) };
}

function* cuts(random, length) {
  for (let start = 0, end; start < length; start = end) {
    end = Math.min(length, start + random.integer(1, 200));
    yield [start, end];
  }
}

onEveryBackend('the kernels of pages', () => {
  it('unpack runs of every width, wherever they are cut', () => {
    const random = seededRandom(1);
    for (let width = 0; width <= 32; width++) {
      const { values, runs } = randomRuns(random, width);
      for (const [start, end] of cuts(random, values.length)) {
        const to = new Uint32Array(end - start);
        expect(unpackRuns(runs, to)).toBe(Math.max(...values.slice(start, end)));
        expect(to.join()).toBe(values.slice(start, end).join());
      }
      expect(unpackRuns(runs, new Uint32Array(9))).toBe(MALFORMED);
    }
  });

  it('unpack a long run of every width from any bit', () => {
    const random = seededRandom(4);
    for (let width = 1; width <= 32; width++) {
      const values = Array.from({ length: 800 }, () => random.integer(0, 2 ** width - 1));
      const bytes = Uint8Array.from([...varint(values.length / 4 + 1), ...packed(values, width)]);
      for (let taken = 0; taken < 8; taken++) {
        const to = new Uint32Array(41);
        unpackRuns({ bytes, width, offset: 0, taken }, to);
        expect(to.join()).toBe(values.slice(taken, taken + to.length).join());
      }
    }
  });

  it('turn levels into a bitmap', () => {
    const random = seededRandom(2);
    for (const level of [1, 1, 1, 1, 2, 3, 5, 300]) {
      const { values, runs } = randomRuns(random, 32 - Math.clz32(level), level);
      const bitmap = random.integers(Math.ceil(values.length / 8), Uint8Array);
      const expected = values.map((value) => Number(value === level));
      for (const [start, end] of cuts(random, values.length)) {
        expect(unpackValidity(runs, level, start, end, bitmap)).toBe(expected.slice(start, end).filter(Boolean).length);
      }
      expect(values.map((_, row) => bitOf(bitmap, row))).toEqual(expected);
    }
  });

  it('refuse a level that is too high', () => {
    for (const bytes of [Uint8Array.of(16, 3), Uint8Array.of(3, 0, 0xc0)]) {
      expect(unpackValidity({ bytes, width: 2, offset: 0, taken: 0 }, 2, 0, 8, new Uint8Array(1))).toBe(MALFORMED);
    }
  });

  it.each([
    [4, 700],
    [8, 7001],
    [1, 165],
    [16, 333],
  ])('place values of %i bytes in %i rows', (size, end) => {
    const random = seededRandom(size);
    const bytes = random.integers(end * size, Uint8Array);
    const someNulls = random
      .integers(Math.ceil(end / 8), Uint8Array)
      .fill(0xff, 3, 30)
      .fill(0, 40, 60);
    for (const ids of [undefined, new Uint32Array(end).map(() => random.integer(0, 50))]) {
      for (const validity of [undefined, someNulls]) {
        const start = random.integer(0, 20);
        const [to, expected] = [Buffer.alloc((end + 1) * size, 7), Buffer.alloc((end + 1) * size, 7)];
        expected.fill(0, start * size, end * size);
        for (let row = start, next = 0; row < end; row++) {
          if (validity && !bitOf(validity, row)) continue;
          const first = size * (ids ? ids[next++] : next++);
          for (let byte = 0; byte < size; byte++) expected[row * size + byte] = bytes[first + byte];
        }
        const rows = { start, end, validity };
        if (ids === undefined) placeValues({ bytes, size }, rows, to);
        else {
          const runs = () => ({
            bytes: Uint8Array.from([...varint(2 * Math.ceil(end / 8) + 1), ...packed(ids, 6)]),
            width: 6,
            offset: 0,
            taken: 0,
          });
          expect(placeEntries({ bytes: bytes.subarray(0, 5 * size), size }, runs(), rows, to)).toBe(false);
          expect(placeEntries({ bytes: bytes.subarray(0, 51 * size), size }, runs(), rows, to)).toBe(true);
        }
        expect(to.equals(expected)).toBe(true);
      }
    }
  });

  it.each([4, 8])('look up entries of %i bytes in dictionaries of any length', (size) => {
    const random = seededRandom(size);
    const end = 2100;
    for (const count of [1, 16, 17, 32, 33, 64, 65, 128, 129]) {
      const bytes = random.integers(count * size, Uint8Array);
      const ids = Array.from({ length: end }, () => random.integer(0, count - 1));
      const runs = { bytes: Uint8Array.from([...varint(2 * end + 1), ...ids]), width: 8, offset: 0, taken: 0 };
      const to = Buffer.alloc(end * size);
      expect(placeEntries({ bytes, size }, runs, { start: 0, end }, to)).toBe(true);
      expect(to.equals(Buffer.concat(ids.map((id) => bytes.subarray(id * size, (id + 1) * size))))).toBe(true);
    }
  });

  it('refuse an id just past the dictionary, and ids that run out', () => {
    const place = (count, id) => {
      const runs = { bytes: Uint8Array.of(2 * count, id), width: 2, offset: 0, taken: 0 };
      return placeEntries({ bytes: new Uint8Array(24), size: 8 }, runs, { start: 0, end: 9 }, new Uint8Array(72));
    };
    expect([place(9, 2), place(9, 3), place(8, 2)]).toEqual([true, false, false]);
  });

  it('widen integers of every size', () => {
    const random = seededRandom(3);
    const signed = (bytes) => BigInt.asIntN(8 * bytes.length, BigInt(`0x${Buffer.from(bytes).toString('hex')}`));
    for (let size = 1; size <= 32; size++) {
      const [count, wide] = [size === 5 ? 4000 : 9, [8, 16, 32].find((bytes) => bytes >= size)];
      const [from, to] = [random.integers(count * size, Uint8Array), new Uint8Array(count * wide)];
      widenIntegers({ bytes: from, size }, count, { bytes: to, size: wide });
      for (let i = count - 1; i >= 0; i -= Math.ceil(count / 50)) {
        expect(signed(to.slice(i * wide, (i + 1) * wide).reverse())).toBe(signed(from.slice(i * size, (i + 1) * size)));
      }
    }
  });

  it('split texts, up to one that is cut short', () => {
    const texts = Array.from({ length: 40 }, (_, i) => String.fromCharCode(65 + i).repeat((7 * i) % 40));
    const page = Buffer.concat(texts.flatMap((text) => [Uint8Array.of(text.length, 0, 0, 0), Buffer.from(text)]));
    for (const [bytes, most, count] of [
      [page, 99, 40],
      [page, 5, 5],
      [page.subarray(0, -1), 99, 39],
    ]) {
      const [offsets, to] = [new Int32Array(most + 1), Buffer.alloc(bytes.length)];
      expect(splitTexts(bytes, offsets, to)).toBe(count);
      const split = Array.from({ length: count }, (_, i) => to.toString('latin1', offsets[i], offsets[i + 1]));
      expect(split).toEqual(texts.slice(0, count));
    }
  });

  it.each([2, 4, 8, 11])('join the streams of %i bytes', (size) => {
    const count = 1111;
    const [bytes, to] = [seededRandom(size).integers(count * size, Uint8Array), new Uint8Array(count * size)];
    joinStreams({ bytes, size }, count, to);
    expect(to.every((byte, at) => byte === bytes[(at % size) * count + Math.floor(at / size)])).toBe(true);
  });

  it('add up deltas of every width as the library does, or leave them to it', () => {
    const random = seededRandom(4);
    for (let width = 0; width <= 64; width++) {
      const count = width === 1 ? 1 : random.integer(2, 300);
      const { bytes, values } = randomDeltas(random, count, width);
      for (const Class of [Int32Array, BigInt64Array]) {
        const [ours, theirs] = [new Class(count), new Class(count)];
        deltaBinaryUnpack({ view: new DataView(bytes.buffer), offset: 0 }, count, theirs);
        expect(theirs.join()).toBe(values.map((value) => BigInt.asIntN(8 * Class.BYTES_PER_ELEMENT, value)).join());
        expect(unpackDeltas(bytes, ours)).toBe(routing.isNative ? bytes.length : MALFORMED);
        if (routing.isNative) expect(ours).toEqual(theirs);
        expect(unpackDeltas(bytes.subarray(0, -1), ours)).toBe(MALFORMED);
        expect(unpackDeltas(bytes, new Class(count + 1))).toBe(MALFORMED);
      }
    }
  });

  it.each([true, false])('expand texts from their prefixes, with lengths: %s', (withLengths) => {
    const random = seededRandom(5);
    const [prefixes, suffixes] = [new Int32Array(300), new Int32Array(300)];
    const [own, expected] = [[], []];
    for (let i = 0, text = []; i < prefixes.length; i++) {
      [prefixes[i], suffixes[i]] = [random.integer(0, text.length), random.integer(0, 20)];
      const suffix = random.integers(suffixes[i], Uint8Array);
      text = [...text.slice(0, prefixes[i]), ...suffix];
      own.push(...suffix);
      expected.push(...(withLengths ? [text.length, 0, 0, 0] : []), ...text);
    }
    const to = new Uint8Array(expected.length);
    expandTexts({ prefixes, suffixes, bytes: Uint8Array.from(own), withLengths }, to);
    expect([...to]).toEqual(expected);
  });

  it.each([
    [2_440_588, 5000n, 5n, 5000n],
    [2_440_587, 1n, undefined, -86_399_999_999_999n],
    [0, 0n, 0n, 0n],
    [5_373_484, 1000n, 253_402_214_400_000_001n, undefined],
    [2_333_836, 763_145_224_192n, undefined, -(2n ** 63n)],
    [2_333_836, 763_145_224_191n, undefined, undefined],
    [2 ** 31 - 1, 0n, undefined, undefined],
  ])('turn day %i and its nanoseconds into ticks', (day, nanoseconds, ...expected) => {
    const bytes = Buffer.alloc(12);
    bytes.writeInt32LE(day, bytes.writeBigInt64LE(nanoseconds));
    const to = new BigInt64Array(1);
    const ticks = ['microsecond', 'nanosecond'].map((unit) => (int96Ticks(bytes, unit, to) ? to[0] : undefined));
    expect(ticks).toEqual(expected);
  });

  it('turn views into texts, and never look at those of nulls', () => {
    const random = seededRandom(6);
    const data = [random.integers(500, Uint8Array), new Uint8Array(), random.integers(90, Uint8Array)];
    const [views, validity] = [random.integers(4 * 200, Uint32Array), random.integers(200 / 8, Uint8Array)];
    const texts = Array.from({ length: 200 }, (_, row) => {
      if (!bitOf(validity, row)) return [];
      const [length, buffer] = [random.integer(0, 30), random.chance(0.5) ? 0 : 2];
      const start = random.integer(7, data[buffer].length - length);
      views.set(length > 12 ? [length, 0, buffer, start] : [length], 4 * row);
      return [...(length > 12 ? data[buffer].subarray(start) : new Uint8Array(views.buffer, 16 * row + 4))].slice(
        0,
        length,
      );
    });
    const [offsets, spans] = [new Int32Array(201), Float64Array.of(Infinity, 0, Infinity, 0, Infinity, 0)];
    expect(measureViews(views, validity, offsets, spans.slice(0, 4))).toBe(MALFORMED);
    const to = new Uint8Array(measureViews(views, validity, offsets, spans) + 12);
    const starts = [spans[0], 0, spans[4]];
    copyViews(
      views,
      offsets,
      starts.map((start, b) => ({ bytes: data[b].subarray(start, spans[2 * b + 1]), start })),
      to,
    );
    expect(texts.map((_, row) => [...to.subarray(offsets[row], offsets[row + 1])])).toEqual(texts);
  });
});
