// Builds the binaries that a tarball ships: `node prebuilds/build.mjs [x64] [arm64]`. npm runs it before it packs.
// Everything is printed to standard error, because `npm pack` prints the tarball's name on standard output.

import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const LINUX_TRIPLES = { x64: 'x86_64-linux-gnu', arm64: 'aarch64-linux-gnu' };

const isInstalled = (program) => spawnSync(program, ['--version']).status === 0;

function toolsFor(arch) {
  if (arch === process.arch) return { CXX: process.env.CXX ?? 'c++', PREBUILD_STRIP_BIN: 'strip' };
  const triple = LINUX_TRIPLES[arch];
  return { CXX: `${triple}-g++`, PREBUILD_STRIP_BIN: `${triple}-strip`, PREBUILD_LIBC: 'glibc' };
}

// In a copy, because prebuildify starts by deleting build/, which the checkout loads.
function build(arch, tools) {
  const copy = mkdtempSync(join(tmpdir(), 'samebits-prebuild-'));
  try {
    for (const name of ['package.json', 'binding.gyp', 'native'])
      cpSync(join(root, name), join(copy, name), { recursive: true });
    symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'), 'junction');
    const prebuildify = join(root, 'node_modules', 'prebuildify', 'bin.js');
    const flags = ['--napi', '--strip', '--arch', arch, '--target', process.versions.node, '--out', root];
    const env = { JOBS: 'max', ...process.env, ...tools, npm_config_loglevel: 'warn' };
    if (process.platform === 'linux') {
      flags.push('--tag-libc');
      cpSync(join(root, 'prebuilds', 'old-linux.h'), join(copy, 'native', 'old-linux.h'));
      env.CXXFLAGS = `-include old-linux.h ${env.CXXFLAGS ?? ''}`;
    }
    const { status } = spawnSync(process.execPath, [prebuildify, ...flags], { cwd: copy, env, stdio: [0, 2, 2] });
    if (status !== 0) throw new Error(`The ${process.platform}-${arch} binary did not build`);
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

const named = process.argv.slice(2);
const wanted = named.length > 0 ? named : process.platform === 'linux' ? Object.keys(LINUX_TRIPLES) : [process.arch];

// A binary from older sources must not ship.
if (named.length === 0) {
  for (const entry of readdirSync(join(root, 'prebuilds'), { withFileTypes: true }))
    if (entry.isDirectory()) rmSync(join(root, 'prebuilds', entry.name), { recursive: true });
}

for (const arch of wanted) {
  const tools = process.platform === 'linux' ? toolsFor(arch) : {};
  if (tools.CXX === undefined || isInstalled(tools.CXX.split(' ')[0])) build(arch, tools);
  else console.warn(`Left out the ${process.platform}-${arch} binary: ${tools.CXX} is not installed.`);
}
