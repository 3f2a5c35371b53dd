import { cpSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, describe, expect, it, onTestFinished } from 'vitest';
import { printedBy, projectRoot, runNode } from '../support/child.mjs';
import { expectError } from '../support/errors.mjs';
import { samebits } from '../support/samebits.mjs';

const { configure, info } = samebits;

const BACKENDS = ['avx512', 'avx2', 'sse2', 'neon', 'scalar', 'js'];
const initial = info();
const missing = BACKENDS.find((backend) => !initial.backends.includes(backend));

// Long enough to start the pool, which must not then keep the process alive.
const REPORT = `
  const { info, sum } = require('samebits');
  const total = sum(Float64Array.from({ length: 300001 }, (_, i) => 1 / (i + 1)));
  console.log(JSON.stringify({ ...info(), total }));`;
const total = samebits.sum(Float64Array.from({ length: 300_001 }, (_, i) => 1 / (i + 1)));

describe('configure', () => {
  afterEach(() => configure({ backend: initial.backend, threads: initial.threads }));

  it('changes only what it is given', () => {
    configure({ backend: 'scalar', threads: 3 });
    configure({ threads: 2 });
    configure({});
    expect(info()).toMatchObject({ backend: 'scalar', threads: 2, backends: initial.backends });
    configure({ backend: initial.backends.find((backend) => backend !== 'js') });
    expect(info().threads).toBe(2);
  });

  it('refuses an unknown backend, and one that this CPU lacks', () => {
    expectError(() => configure({ backend: 'avx3' }), RangeError, 'backend', 'avx3', 'js');
    expectError(() => configure({ backend: missing }), Error, missing);
  });

  it.each([0, -1, 1.5, NaN, Infinity])('refuses %s threads', (threads) => {
    expectError(() => configure({ threads }), RangeError, 'threads');
  });

  it('refuses a wrong type and a misspelt option', () => {
    expectError(() => configure({ threads: '2' }), TypeError, 'threads');
    expectError(() => configure({ thread: 2 }), RangeError, 'thread');
  });

  it('changes nothing when it refuses', () => {
    expectError(() => configure({ backend: 'js', threads: 0 }), RangeError);
    expectError(() => configure({ backend: 'avx3', threads: initial.threads + 1 }), RangeError);
    expect(info()).toEqual(initial);
  });
});

describe('a new process', () => {
  it('takes the best native backend', () => {
    const report = printedBy(REPORT);
    expect(report.backends).toEqual(expect.arrayContaining(['scalar', 'js']));
    expect(report.backend).toBe(BACKENDS.find((backend) => report.backends.includes(backend)));
    expect(report.threads).toBeGreaterThanOrEqual(1);
    expect(report).not.toHaveProperty('fallbackReason');
  });

  it.each(initial.backends)('obeys SAMEBITS_BACKEND=%s', (backend) => {
    expect(printedBy(REPORT, { env: { SAMEBITS_BACKEND: backend } })).toMatchObject({ backend, total });
  });

  it('obeys SAMEBITS_THREADS', () => {
    expect(printedBy(REPORT, { env: { SAMEBITS_THREADS: '3' } })).toMatchObject({ threads: 3, total });
  });

  it.each([
    ['SAMEBITS_BACKEND', 'avx3'],
    ['SAMEBITS_BACKEND', missing],
    ['SAMEBITS_THREADS', 'many'],
    ['SAMEBITS_THREADS', '0'],
  ])('fails on %s=%s, naming the variable', (name, value) => {
    const { status, stderr } = runNode(REPORT, { env: { [name]: value } });
    expect(status).toBe(1);
    expect(stderr).toMatch(new RegExp(`Error: .*${name}.*${value}`));
  });

  it('shares one state between import and require', () => {
    const source = `
      require('samebits').configure({ backend: 'js' });
      import('samebits').then(({ info, sum }) => console.log(JSON.stringify([info().backend, sum([1, 2])])));`;
    expect(printedBy(source)).toEqual(['js', 3]);
  });

  it('loads no file reader', () => {
    const loaded = printedBy("require('samebits'); console.log(JSON.stringify(Object.keys(require.cache)));");
    expect(loaded.filter((path) => /node_modules.*(arrow|parquet|csv)/.test(path))).toEqual([]);
  });

  it('falls back to JavaScript without the addon, says why, and gives the same bits', () => {
    const cwd = mkdtempSync(join(tmpdir(), 'samebits-'));
    onTestFinished(() => rmSync(cwd, { recursive: true }));
    for (const name of ['dist', 'package.json']) cpSync(join(projectRoot, name), join(cwd, name), { recursive: true });
    symlinkSync(join(projectRoot, 'node_modules'), join(cwd, 'node_modules'), 'junction');
    const fallbackReason = expect.stringMatching(/\w/);
    expect(printedBy(REPORT, { cwd })).toMatchObject({ backend: 'js', backends: ['js'], fallbackReason, total });
  });
});
