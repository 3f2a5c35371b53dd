import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { Unavailable } from './library.mjs';

const CACHE = fileURLToPath(new URL('../node_modules/.cache/samebits/', import.meta.url));

export const programPath = (name) => fileURLToPath(new URL(`../programs/${name}`, import.meta.url));

/** Compiles a C++ file of programs/ unless that has been done, and gives the executable's path. */
export function compileProgram(name, flags, remedy) {
  const source = programPath(name);
  const compiler = process.env.CXX ?? 'c++';
  const hash = createHash('sha256')
    .update(readFileSync(source))
    .update([compiler, ...flags].join(' '));
  const executable = CACHE + hash.digest('hex').slice(0, 16);
  if (existsSync(executable)) return executable;
  mkdirSync(CACHE, { recursive: true });
  const partial = `${executable}.${process.pid}`;
  const { status } = spawnSync(compiler, ['-std=c++17', ...flags, source, '-o', partial]);
  if (status !== 0) throw new Unavailable(`${name} did not compile: ${remedy}`);
  renameSync(partial, executable);
  return executable;
}

/**
 * Starts a program that greets with one line, then answers each line with a line, and ends with its input.
 * Gives the greeting and `ask(line, ...arrays)`, which sends the arrays' bytes after the line.
 */
export async function startProgram(command, args, remedy, env = {}) {
  const child = spawn(command, args, { env: { ...process.env, ...env } });
  let complaint = '';
  const note = (text) => {
    complaint += text;
  };
  child.on('error', note);
  child.stdin.on('error', note);
  child.stderr.on('data', note);
  const closed = new Promise((resolve) => child.on('close', resolve));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const greeting = await lines.next();
  if (greeting.done) throw new Unavailable(remedy);
  return {
    greeting: greeting.value,
    async ask(line, ...arrays) {
      child.stdin.write(`${line}\n`);
      for (const { buffer, byteOffset, byteLength } of arrays)
        child.stdin.write(Buffer.from(buffer, byteOffset, byteLength));
      const { done, value } = await lines.next();
      if (!done) return value;
      await closed;
      throw new Error(`${command} stopped: ${complaint}`);
    },
  };
}

/** Calls `start` on first use only. */
export function once(start) {
  let started;
  return () => {
    started ??= (async () => start())();
    return started;
  };
}
