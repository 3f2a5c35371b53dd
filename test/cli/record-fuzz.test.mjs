import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { seededRandom } from '../support/random.mjs';
import { load } from '../support/samebits.mjs';
import { fixturePath } from './command.mjs';

// In this process, since one for each damaged record would take minutes.
const { Failure } = load('./dist/cli/failure.js');
const { compare } = load('./dist/cli/records/compare.js');
const { parseRecord } = load('./dist/cli/records/format.js');
const { verifyReport } = load('./dist/cli/reports/verify-report.js');

const text = readFileSync(fixturePath('record-v1/ledger.json'), 'utf8');
const intact = parseRecord(text);
const NUMBERS = [-1, 0.5, 2 ** 53, 1e308, '1e+999', '1e999999999', '9'.repeat(4000), '9'.repeat(100_000), '-0', 'NaN'];
const WILD = [...NUMBERS, null, true, '', '\u001b[2J', [], [null], [[]], {}, { toString: 1 }, undefined];

function withWildField(random) {
  const record = JSON.parse(text);
  const holder = random.pick([record, record.columns, record.otherColumns, ...record.columns]);
  holder[random.pick(Object.keys(holder))] = random.pick(WILD);
  return JSON.stringify(record);
}

function withWildText(random) {
  const at = random.integer(0, text.length);
  const inserted = random.pick(['', '0', '-', '"', '}', ',', '.', 'e', '\0', '['.repeat(100_000)]);
  return text.slice(0, at) + inserted + text.slice(at + random.pick([0, 1, 1, 40, text.length]));
}

it.each([withWildField, withWildText])('refuses or compares a damaged record (%#)', (damage) => {
  const random = seededRandom(1);
  const outcomes = new Set();
  for (let trial = 0; trial < 3000; trial++) {
    try {
      const comparison = compare(parseRecord(damage(random)), intact.columns, intact.rowsDigest);
      expect(verifyReport({ ...comparison, newColumns: [] }).join('')).not.toContain('\u001b');
      outcomes.add(comparison.verdict);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      outcomes.add('refused');
    }
  }
  expect([...outcomes]).toEqual(expect.arrayContaining(['refused', 'changed']));
});
