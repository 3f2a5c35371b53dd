import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { expectError } from '../support/errors.mjs';
import { seededRandom } from '../support/random.mjs';
import { samebits } from '../support/samebits.mjs';
import { decimals } from './data.mjs';

const { ExactSum, GroupedExactSum } = samebits;

// Never edit this file: every release must open it.
const fixtures = JSON.parse(readFileSync(new URL('fixtures/version-1.json', import.meta.url), 'utf8'));

const bytesOf = ({ json }) => new Uint8Array(Buffer.from(json.bytes, 'base64'));
const classOf = ({ json }) => samebits[json.type];
const sealed = (body) =>
  Uint8Array.from([...body, ...createHash('sha256').update(Uint8Array.from(body)).digest().subarray(0, 8)]);
const withHeader = (magic, hex) => sealed([...Buffer.from(magic), 1, ...Buffer.from(hex.replaceAll(' ', ''), 'hex')]);
const summary = (total) => ({ total: String(total), count: total.count });
const showKey = (key) => (Array.isArray(key) ? key.map(showKey) : `${key === null ? '' : `${typeof key} `}${key}`);

describe.each(fixtures)('the stored form of $name', (fixture) => {
  const [Class, bytes] = [classOf(fixture), bytesOf(fixture)];

  it('opens, and is written back unchanged', () => {
    for (const opened of [Class.fromJSON(fixture.json), Class.fromBytes(Buffer.from([0, ...bytes]).subarray(1))]) {
      const contents =
        Class === ExactSum
          ? summary(opened)
          : Array.from(opened, ([key, total]) => ({ key: showKey(key), ...summary(total) }));
      expect(contents).toEqual(fixture.contents);
      expect(opened.toBytes()).toEqual(bytes);
      expect(JSON.parse(JSON.stringify(opened))).toEqual(fixture.json);
    }
  });

  it('is refused when truncated, extended or changed in any byte', () => {
    expectError(() => Class.fromBytes(Uint8Array.of(...bytes, 0)), RangeError, 'checksum');
    for (let i = 0; i < bytes.length; i++) {
      expectError(() => Class.fromBytes(bytes.subarray(0, i)), RangeError);
      expectError(() => Class.fromBytes(bytes.with(i, bytes[i] ^ (1 << (i % 8)))), RangeError);
    }
  });

  it('is refused or canonical when damaged under a right checksum', () => {
    const random = seededRandom(bytes.length);
    let refused = 0;
    for (let trial = 0; trial < 1000; trial++) {
      const body = [...bytes.subarray(0, -8)];
      for (let edits = random.integer(1, 3); edits > 0; edits--) {
        const inserted = Array(random.pick([0, 1, 1, 1, 7])).fill(
          random.pick([0, 1, 8, 127, 128, 255, random.integer(0, 255)]),
        );
        body.splice(random.integer(5, body.length), random.integer(0, 2), ...inserted);
      }
      const damaged = sealed(body);
      let opened;
      try {
        opened = Class.fromBytes(damaged);
      } catch (error) {
        expect(error.code).toBe('ERR_SAMEBITS_FORMAT');
        refused++;
        continue;
      }
      expect(Buffer.compare(opened.toBytes(), damaged)).toBe(0);
    }
    expect(refused).toBeGreaterThan(100);
  });
});

describe('the stored form', () => {
  it('is laid out as documented', () => {
    expect(new ExactSum().toBytes()).toEqual(withHeader('SBXS', '00 00 00 00 00 00 00'));
    expect(new ExactSum().add([1, -1.75]).toBytes()).toEqual(withHeader('SBXS', '04 00 00 00 02 00 03 03'));
    expect(
      new ExactSum()
        .add(decimals([1999n], 2))
        .subtract(Array(65).fill(-Infinity))
        .toBytes(),
    ).toEqual(withHeader('SBXS', '8101 00 8301 00 02 02 04 07cf'));
    expect(new GroupedExactSum().add(['DE', 2], [1, 0.5]).toBytes()).toEqual(
      withHeader('SBXG', '02  03 4000000000000000 02000000 01 00 02 01  06 02 4445 02000000 00 00 02 01'),
    );
  });

  it.each([
    ['a numerator that claims 2^40 bytes', 'SBXS', '00000000 00 00 808080808040'],
    ['a denominator of 2^(2^35)', 'SBXS', '00000000 808080808001 00 02 01'],
    ['a denominator of 5^1001', 'SBXS', '00000000 00 e907 02 01'],
    ['a fraction that cancels', 'SBXS', '02000000 00 01 02 05'],
    ['a zero with a denominator', 'SBXS', '02000000 01 00 00'],
    ['a count of −0', 'SBXS', '01000000 00 00 00'],
    ['a count of 2^53', 'SBXS', '8080808080808020 000000 00 00 00'],
    ['2^49 keys', 'SBXG', '8080808080808001'],
    ['a key that claims 2^35 bytes', 'SBXG', '01 06 808080808001 41'],
    ['a tuple of 2^35 keys', 'SBXG', '01 08 808080808001 00 00'],
    ['a repeated key', 'SBXG', '02 00 02000000000000 00 02000000000000'],
    ['an empty total', 'SBXG', '01 00 00000000000000'],
    ['a key of −0', 'SBXG', '01 03 8000000000000000 02000000000000'],
    ['a key that is not UTF-8', 'SBXG', '01 06 01 ff 02000000000000'],
  ])('refuses %s', (_, magic, hex) => {
    const Class = magic === 'SBXS' ? ExactSum : GroupedExactSum;
    expectError(() => Class.fromBytes(withHeader(magic, hex)), RangeError, 'well formed');
  });

  it('says what it was given instead', () => {
    const json = new ExactSum().toJSON();
    expectError(
      () => ExactSum.fromBytes(sealed([...Buffer.from('SBXS'), 2, 0])),
      RangeError,
      'version 2',
      'later release',
    );
    expectError(() => ExactSum.fromJSON({ ...json, version: 2 }), RangeError, 'version 2', 'later release');
    expectError(() => GroupedExactSum.fromBytes(new ExactSum().toBytes()), RangeError, 'bytes from ExactSum');
    expectError(() => GroupedExactSum.fromJSON(json), RangeError, 'type "ExactSum"');
    expectError(() => ExactSum.fromJSON({ ...json, bytes: `!${json.bytes}` }), RangeError, 'base64');
    expectError(() => ExactSum.fromJSON(JSON.stringify(json)), TypeError, 'parsed');
    expectError(() => ExactSum.fromBytes([1, 2]), TypeError, 'Uint8Array');
  });
});
