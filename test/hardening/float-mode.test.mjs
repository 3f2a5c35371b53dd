import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { projectRoot } from '../support/child.mjs';
import { runScenario } from './scenario.mjs';

function compile(...args) {
  const env = { ...process.env, LD_PRELOAD: '' };
  return spawnSync(process.env.CXX ?? 'c++', ['-std=c++17', ...args], { cwd: projectRoot, env, encoding: 'utf8' });
}

describe.runIf(process.platform !== 'win32')('the floating-point mode', () => {
  it('of another library changes no native result, and is left as it was', () => {
    const folder = mkdtempSync(join(tmpdir(), 'samebits-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const addon = join(folder, 'other.node');
    expect(compile('-shared', '-fPIC', 'test/hardening/flush-to-zero.cc', '-o', addon).status).toBe(0);

    const { results, stillFlushes } = runScenario('flush-to-zero');
    expect(stillFlushes).toBe(false);
    expect(runScenario('flush-to-zero', { addon })).toEqual({ results, stillFlushes: true });
  });

  // No macro reveals contraction, so .ci/stages builds an addon with it and sees the loader refuse that.
  it.each(['-ffast-math', '-Ofast', '-ffinite-math-only'])('%s does not compile', (flag) => {
    const { status, stderr } = compile('-E', '-Inative', flag, 'native/targets/scalar.cc', '-o', '/dev/null');
    expect(stderr).toMatch('cannot be built with fast-math');
    expect(status).not.toBe(0);
  });
});
