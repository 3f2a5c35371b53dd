// Cross-compiles the binaries that a tarball ships: `node prebuilds/build.mjs [NAME...]`. npm runs it before it packs.
// Everything is printed to standard error, because `npm pack` prints the tarball's name on standard output.

import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import nodeApi from 'node-api-headers';
import { PLATFORMS } from './platforms.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const canCache = spawnSync('ccache', ['--version']).status === 0;
const TO_STANDARD_ERROR = [0, 2, 2];
// With AVX-512, Clang reads strided rows by gather instructions, which take several times as long as plain loads.
const TUNING = { x64: '-mcpu=baseline+prefer_no_gather+prefer_no_scatter', arm64: '' };

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** How a binary finds Node-API in the program that loads it. */
function linkerFlags({ platform, target }, folder) {
  if (platform === 'linux') return '';
  if (platform === 'darwin') return '-undefined dynamic_lookup';
  const symbols = Object.values(nodeApi.symbols.v8).flat();
  writeFileSync(join(folder, 'node-api.inc'), symbols.map((name) => `SYMBOL(${name})\n`).join(''));
  const [source, object] = [join(root, 'prebuilds', 'windows-host.c'), join(folder, 'windows-host.o')];
  execFileSync('zig', ['cc', '-target', target, '-O2', '-I', folder, '-c', source, '-o', object]);
  return object;
}

// In a copy, because prebuildify starts by deleting build/, which the checkout loads.
function build(name) {
  const { platform, arch, libc, target } = PLATFORMS[name];
  const copy = mkdtempSync(join(tmpdir(), 'samebits-prebuild-'));
  try {
    for (const entry of ['package.json', 'binding.gyp', 'native'])
      cpSync(join(root, entry), join(copy, entry), { recursive: true });
    symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'));
    // ccache takes a compiler's name to be one word.
    const compiler = join(copy, 'clang++');
    writeFileSync(compiler, '#!/bin/sh\nexec zig c++ "$@"\n', { mode: 0o755 });
    const env = {
      JOBS: 'max',
      ...process.env,
      CXX: `${canCache ? 'ccache' : ''} ${compiler} -target ${target}`,
      CCACHE_COMPILERCHECK: 'zig version',
      CXXFLAGS: `-g0 -DNOMINMAX ${TUNING[arch]} ${process.env.CXXFLAGS ?? ''}`,
      LDFLAGS: `-s ${linkerFlags(PLATFORMS[name], copy)}`,
      npm_config_loglevel: 'warn',
    };
    const flags = ['--napi', '--platform', platform, '--arch', arch, '--target', process.versions.node];
    if (libc) flags.push('--tag-libc', libc);
    const prebuildify = join(root, 'node_modules', 'prebuildify', 'bin.js');
    execFileSync(process.execPath, [prebuildify, ...flags], { cwd: copy, env, stdio: TO_STANDARD_ERROR });
    cpSync(join(copy, 'prebuilds'), join(root, 'prebuilds'), { recursive: true });
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

// pnpm also runs `prepack` when it installs a git URL, which needs only this machine's binary.
const { npm_lifecycle_event: event, npm_command: command } = process.env;
if (event === 'prepack' && command !== 'pack' && command !== 'publish') {
  execFileSync(process.execPath, [join(root, 'native', 'install.js'), '--in-clone'], { stdio: TO_STANDARD_ERROR });
  process.exit();
}

const named = process.argv.slice(2);
const unknown = named.find((name) => !(name in PLATFORMS));
if (unknown) fail(`There is no binary named ${unknown}. Choose from ${Object.keys(PLATFORMS).join(', ')}.`);
if (process.platform !== 'linux' || spawnSync('zig', ['version']).status !== 0)
  fail('A release has a binary for every platform, and those are built on Linux with Zig: see prebuilds/README.md.');

// A binary from older sources must not ship.
if (named.length === 0) {
  for (const entry of readdirSync(join(root, 'prebuilds'), { withFileTypes: true }))
    if (entry.isDirectory()) rmSync(join(root, 'prebuilds', entry.name), { recursive: true });
}

for (const name of named.length > 0 ? named : Object.keys(PLATFORMS)) build(name);
