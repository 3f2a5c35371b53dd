import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { fixturePath, save } from '../cli/command.mjs';
import { onEveryBackend } from '../support/backends.mjs';
import { seededRandom } from '../support/random.mjs';
import { load } from '../support/samebits.mjs';
import { diff, saveCsv } from './tables.mjs';

const { holding } = load('./dist/audit/diff/changes.js');

const fixture = (name) => fixturePath(`record-v2/${name}`);
const centsOf = (rows) => rows.reduce((total, row) => total + row.cents, 0);
const amount = (cents) => String(cents / 100 + 0);
const saveRows = (rows) =>
  saveCsv([
    ['id', 'group', 'amount'],
    ...rows.map(({ id, group, cents }) => [String(id), group, (cents / 100).toFixed(2)]),
  ]);

/** Pairs the rows that `nameOf` calls the same, first with first. */
function pair(a, b, nameOf) {
  const waiting = new Map(a.map((row) => [nameOf(row), []]));
  for (const row of a) waiting.get(nameOf(row)).push(row);
  const pairs = b.map((row) => [waiting.get(nameOf(row))?.shift(), row]);
  const taken = new Set(pairs.map(([row]) => row));
  return [
    pairs.filter(([row]) => row),
    a.filter((row) => !taken.has(row)),
    pairs.flatMap(([row, own]) => (row ? [] : own)),
  ];
}

function expected(a, b, { key, tolerance = 0 }) {
  const [, leftA, leftB] = pair(a, b, JSON.stringify);
  const [pairs, onlyA, onlyB] = key ? pair(leftA, leftB, ({ id }) => id) : [[], leftA, leftB];
  const changed = pairs.filter(([x, y]) => x.group !== y.group || Math.abs(x.cents - y.cents) > 100 * tolerance);
  const [rowsOfA, rowsOfB] = [a, b].map((rows) => new Map(rows.map((row, at) => [row, at])));
  const repeats = (rows) => rows.length - new Set(rows.map(({ id }) => id)).size;
  return {
    same: onlyA.length + onlyB.length + changed.length === 0,
    onlyInA: onlyA.length,
    onlyInB: onlyB.length,
    changed: changed.length,
    withinTolerance: pairs.length - changed.length,
    duplicateKeys: key ? repeats(a) + repeats(b) : 0,
    bridge: {
      totalA: amount(centsOf(a)),
      totalB: amount(centsOf(b)),
      difference: amount(centsOf(b) - centsOf(a)),
      fromOnlyInA: amount(-centsOf(onlyA)),
      fromOnlyInB: amount(centsOf(onlyB)),
      fromChanged: amount(pairs.reduce((total, [x, y]) => total + y.cents - x.cents, 0)),
    },
    shownRows: [
      changed
        .map(([x, y]) => [rowsOfA.get(x), rowsOfB.get(y)])
        .sort(([x], [y]) => x - y)
        .slice(0, 10),
      onlyA.slice(0, 10).map((row) => rowsOfA.get(row)),
      onlyB.slice(0, 10).map((row) => rowsOfB.get(row)),
    ],
  };
}

function randomPair(random, length, ids, arrange = (rows) => random.shuffled(rows)) {
  const row = () => ({
    id: random.integer(1, ids),
    group: random.pick(['n', 's', 'w']),
    cents: random.integer(-3, 3) * 5,
  });
  const a = Array.from({ length }, row);
  const edits = [
    () => [],
    (old) => [old, { ...old }],
    () => [row()],
    (old) => [{ ...old, cents: old.cents + random.integer(-2, 2) }],
  ];
  const share = Math.min(0.3, 300 / length);
  return [a, arrange(a.flatMap((old) => (random.chance(share) ? random.pick(edits)({ ...old }) : { ...old })))];
}

const withoutRepeats = (rows) => [...new Map(rows.map((row) => [row.id, row])).values()];

const inOrder = (rows) => rows;
/** A long stretch is lost, and another is moved. */
const spliced = (rows) => [...rows.slice(0, 50), ...rows.slice(300, -40), ...rows.slice(250, 300), ...rows.slice(-40)];

const random = seededRandom(1);
const KEYED = [{ key: 'id' }, { key: 'id', tolerance: 0.01 }];
const trials = [
  ...[{}, ...KEYED].flatMap((options) => [3, 40, 1e6].map((ids) => [randomPair(random, 150, ids), options])),
  [randomPair(random, 1, 1), KEYED[0]],
  [randomPair(random, 70_000, 1e6), KEYED[1]],
  [randomPair(random, 34_000, 1), KEYED[0]],
  ...[{}, ...KEYED].map((options) => [randomPair(random, 400, 1e6).map(withoutRepeats), options]),
  ...[{}, KEYED[0]].flatMap((options) => [3, 40, 1e6].map((ids) => [randomPair(random, 150, ids, inOrder), options])),
  ...[200, 1e9].map((ids) => [randomPair(random, 900, ids, spliced), KEYED[0]]),
  [randomPair(random, 67_000, 1e9, spliced), KEYED[0]],
].map(([tables, options]) => ({
  paths: tables.map(saveRows),
  options,
  model: expected(...tables, options),
  rows: tables[0].length,
}));

onEveryBackend('diff', ({ threads }) => {
  it.each(trials.filter(({ rows }) => rows < 1000 || threads === 2))(
    'agrees with a plain model (%#)',
    async ({ paths, options, model }) => {
      const { bridge, shownRows, ...counts } = model;
      const result = await diff(...paths, options);
      expect(result).toMatchObject(counts);
      expect(result.columns.find(({ name }) => name === 'amount')).toMatchObject(bridge);
      const shown = (wanted) => result.examples.filter(({ kind }) => kind === wanted);
      expect([
        shown('changed').map(({ rowA, rowB }) => [rowA, rowB]),
        ...['only-in-a', 'only-in-b'].map((kind) => shown(kind).map(({ row }) => row)),
      ]).toEqual(shownRows);
    },
  );

  it('compares every type of cell across formats', async () => {
    const edited = save(readFileSync(fixture('orders.csv'), 'utf8').replace('APAC', 'EMEA').replace('901.5', '902.5'));
    for (const name of ['pyarrow.parquet', 'polars.arrow', 'polars.jsonl']) {
      expect((await diff(fixture(name), fixture('orders.csv'))).same).toBe(true);
      const { examples, changedCells } = await diff(fixture(name), edited, { key: ['id', 'booked'], tolerance: 1 });
      expect(changedCells).toEqual([{ name: 'region', count: 1 }]);
      const changes = [{ column: 'region', a: 'APAC', b: 'EMEA' }];
      expect(examples).toEqual([
        { kind: 'changed', rowA: 1, rowB: 1, key: { id: '2', booked: '1969-12-31' }, changes },
      ]);
    }
  });

  it('tells an empty text from a null if both tables can', async () => {
    const path = fixture('empty-first.parquet');
    expect((await diff(path, fixture('empty-last.parquet'), { key: 'id' })).changed).toBe(2);
    expect((await diff(path, save('id,note\n1,\n2,\n'))).same).toBe(true);
  });
});

describe('diff', () => {
  it('gives the same when the changed cells take several rounds', async () => {
    const { paths, options } = trials[7];
    const whole = await diff(...paths, options);
    const { mostCells } = holding;
    holding.mostCells = 9;
    const inRounds = await diff(...paths, options).finally(() => Object.assign(holding, { mostCells }));
    expect(whole.changed).toBeGreaterThan(3);
    expect(inRounds).toEqual(whole);
  });

  it.each([
    ['1.000', '1.005', true],
    ['1', '1.00500000000000001', false],
    ['1', '1.0050000000000000000000000001', false],
    ['-1e20', '-100000000000000000000.005', true],
    ['$1.00', '$1.001', true],
    ['$1.00', '€1.00', false],
    ['', '0', false],
  ])('applies a tolerance to %s and %s exactly', async (a, b, same) => {
    const paths = [a, b].map((cell) => save(`id,x\n1,2.5\n2,${cell}\n`));
    expect((await diff(...paths, { key: 'id', tolerance: '0.005' })).same).toBe(same);
    expect((await diff(...paths, { key: 'id' })).same).toBe(false);
  });

  it('lists the groups that moved, also from a stream', async () => {
    const b = Readable.from([Buffer.from('g,x,note\na,1,p\nb,2.25,q\nc,3,new\ne,5,t\n')]);
    const { groups } = await diff(save('g,x,note\na,1,p\nb,2,q\nc,3,r\nd,4,s\n'), b, { by: 'g' });
    expect(groups.map(({ key, rowsA, rowsB, columns }) => [...key, rowsA, rowsB, columns[0]?.difference])).toEqual([
      ['b', 1, 1, '0.25'],
      ['c', 1, 1, undefined],
      ['d', 1, 0, '-4'],
      ['e', 0, 1, '5'],
    ]);
  });

  it('shows the values of cells that are written alike and read otherwise', async () => {
    const paths = [',', '.'].map((mark) => save(`id;x\n1;1${mark}5\n2;2${mark}5\n3;1.234\n`));
    expect((await diff(...paths, { key: 'id' })).examples[0].changes).toEqual([{ column: 'x', a: '1234', b: '1.234' }]);
  });

  it('counts a column on one side as a difference', async () => {
    expect(await diff(save('k,x,X\na,1,1\n'), save('K,x,y\na,1,1\n'))).toMatchObject({
      same: false,
      onlyInA: 0,
      columnsOnlyInA: ['X'],
      columnsOnlyInB: ['y'],
    });
  });

  it('takes a table without rows', async () => {
    expect(await diff(save('k,x\n'), save('k,x\na,1\n'), { key: 'k' })).toMatchObject({
      onlyInB: 1,
      columns: [{ difference: '1' }],
    });
  });

  it('refuses what it cannot compare', async () => {
    const [a, b] = [save('k,x\na,1\n'), save('k,y\na,1\n')];
    await expect(diff(a, save('p,q\na,1\n'))).rejects.toThrow('share no column');
    await expect(diff(a, b, { key: 'x' })).rejects.toThrow('Only the first table has the column "x"');
    await expect(diff(a, a, { tolerance: 1 })).rejects.toThrow('without a key');
    for (const tolerance of [-1, Number.NaN, '1%'])
      await expect(diff(a, a, { key: 'k', tolerance })).rejects.toThrow(RangeError);
  });
});
