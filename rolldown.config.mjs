// Joins the modules that Node loads into a few files, since finding and opening hundreds takes longer than most jobs do.
// All files lie two folders below the package, where lib/kernels/addon-file.ts expects to be.

import { readFileSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';

const isOwn = (id) => id.startsWith('.') || id.startsWith('dist/') || id.startsWith('#') || isAbsolute(id);

/** Modules of other packages that are joined in too, since Node takes some milliseconds to find and load each. */
const JOINED_IN = ['commander', 'hyparquet/src/thrift.js'];
/** commander wants it only for subcommands that are programs, and ours are not. */
const UNUSED = 'node:child_process';

const withoutUnused = {
  name: 'without-child-process',
  resolveId: (id) => (id === UNUSED ? id : null),
  load: (id) => (id === UNUSED ? 'module.exports = {};' : null),
};

function licencesOf({ moduleIds }) {
  const packages = moduleIds.map((id) => /^(.*[\\/]node_modules[\\/][^\\/]+)/.exec(id)?.[1]).filter(Boolean);
  return [...new Set(packages)]
    .map((folder) => `/* ${basename(folder)} ${readFileSync(join(folder, 'LICENSE'), 'utf8')}*/`)
    .join('\n');
}

function joined(input, output) {
  return {
    input,
    platform: 'node',
    external: (id) => !isOwn(id) && !JOINED_IN.includes(id) && id !== UNUSED,
    plugins: [withoutUnused],
    output: { format: 'cjs', strict: true, comments: false, postFooter: licencesOf, ...output },
  };
}

export default [
  // The library's entries share their chunks, and so their state.
  joined(
    {
      index: 'dist/esm/index.js',
      promises: 'dist/esm/promises.js',
      audit: 'dist/esm/audit/index.js',
      files: 'dist/esm/files/index.js',
    },
    {
      dir: 'dist/joined',
      cleanDir: true,
      chunkFileNames: 'part-[name].js',
      // All that the main entry reaches is one chunk, since V8 inlines no call into another.
      codeSplitting: { groups: [{ name: 'library', test: /esm[\\/]index\.js$/ }] },
      // V8 reads ASCII and short names sooner. The lines and the names of functions stay, for stack traces.
      minify: {
        compress: false,
        mangle: { toplevel: false, keepNames: true },
        codegen: { asciiOnly: true, removeWhitespace: false },
      },
    },
  ),
  // lib/cli/chunks.ts loads these.
  joined('dist/esm/cli/main.js', {
    dir: 'dist/joined',
    entryFileNames: 'command-main.js',
    chunkFileNames: 'command-[name].js',
    codeSplitting: { groups: [{ name: 'start', tags: ['$initial'], test: (id) => !id.endsWith('main.js') }] },
    minify: { compress: true, mangle: { keepNames: true }, codegen: { asciiOnly: true } },
  }),
  joined('dist/esm/cli/launch.js', { file: 'dist/cli/main.js' }),
];
