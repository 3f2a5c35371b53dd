// From what the user named to the files that it stands for.

import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { nodeModule } from '../host.js';
import { cannotOpen } from './bytes.js';
import { optional } from './optional.js';
import { ReadError } from './read-error.js';

/** What writers and desktops leave beside the data: `_SUCCESS`, `.crc` files, `_temporary`, Excel's locks. */
const NOT_DATA = /^(\.|_[^=]*$|~\$|Thumbs\.db$|desktop\.ini$)|_\$folder\$$|\._COPYING_$/;
const GLOB_SIGNS = /[*?[{]/;
const SEPARATORS = sep === '/' ? '/' : /[\\/]/;
/** How Hive and Spark name the folder of a null key. */
const NULL_PARTITION = '__HIVE_DEFAULT_PARTITION__';

/** Tables whose folders also hold files that were deleted or replaced, by a name that gives each away. */
const LOGGED_TABLES: readonly [sign: RegExp, format: string][] = [
  [/^_delta_log$/, 'a Delta Lake'],
  [/^\.hoodie$/, 'a Hudi'],
  [/\.metadata\.json$/, 'an Iceberg'],
];

function statsOf(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    throw cannotOpen(path, error);
  }
}

/** A pipe has no real path, and gives its whole one. */
interface Listed {
  readonly file: string;
  readonly real: string;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    throw cannotOpen(folder, error);
  }
}

/** `above` are the real paths of the folders that lead here. */
function filesOf(path: string, above: readonly string[] = []): Listed[] {
  const stats = statsOf(path);
  if (stats.isDirectory()) return filesIn(path, realpathSync.native(path), above);
  return [{ file: path, real: stats.isFile() ? realpathSync.native(path) : resolve(path) }];
}

function filesIn(folder: string, real: string, above: readonly string[]): Listed[] {
  if (above.includes(real)) throw new ReadError(`${folder} links to a folder that holds it.`);
  const entries = entriesOf(folder);
  const logged = LOGGED_TABLES.find(([sign]) => entries.some(({ name }) => sign.test(name)));
  if (logged) {
    throw new ReadError(
      `${folder} belongs to ${logged[1]} table, which keeps files whose rows were deleted or replaced. ` +
        'Name its current files.',
    );
  }
  return entries
    .filter(({ name }) => !NOT_DATA.test(name))
    .flatMap((entry) => {
      const own = { file: join(folder, entry.name), real: join(real, entry.name) };
      if (entry.isDirectory()) return filesIn(own.file, own.real, [...above, real]);
      return entry.isFile() ? own : filesOf(own.file, [...above, real]);
    });
}

async function filesMatching(pattern: string): Promise<Listed[]> {
  const { glob } = optional<typeof import('tinyglobby')>('tinyglobby');
  const steps = pattern.split(SEPARATORS);
  const fixed = steps.findIndex((step) => GLOB_SIGNS.test(step));
  const root = steps.slice(0, fixed).join(sep) + (fixed > 0 ? sep : '');
  const rest = steps.slice(fixed);
  const matches = await glob(rest.join('/'), { cwd: root || '.', onlyFiles: false, expandDirectories: false });
  // A pattern such as _part*.csv asks for what would otherwise be left out.
  const wantsAll = rest.some((step) => NOT_DATA.test(step));
  const files = matches
    .filter((match) => wantsAll || !match.split('/').some((name) => NOT_DATA.test(name)))
    .flatMap((match) => filesOf(join(root, match)));
  return [...new Map(files.map((listed) => [listed.file, listed])).values()];
}

async function filesAt(path: string): Promise<Listed[]> {
  const isPattern = GLOB_SIGNS.test(path) && !statSync(path, { throwIfNoEntry: false });
  const files = isPattern ? await filesMatching(path) : filesOf(path);
  if (files.length > 0) return files.sort((a, b) => (a.file < b.file ? -1 : 1));
  throw new ReadError(isPattern ? `No file matches ${path}.` : `The folder ${path} holds no data files.`);
}

/** The files of each path in turn. Those of one folder or glob are sorted by their paths. */
export async function listFiles(paths: readonly string[]): Promise<string[]> {
  const files = new Map<string, string>();
  for (const path of paths) {
    for (const { file, real } of await filesAt(path)) {
      const earlier = files.get(real);
      if (earlier !== undefined) {
        const how = resolve(earlier) === resolve(file) ? 'is named twice' : `is the same file as ${earlier}`;
        throw new ReadError(`${file} ${how}, so its rows would count twice.`);
      }
      files.set(real, file);
    }
  }
  return [...files.values()];
}

/** The columns that `key=value` folders give to a file's rows. */
export function partitionOf(file: string): Map<string, string | null> {
  const partition = new Map<string, string | null>();
  for (const folder of dirname(file).split(SEPARATORS)) {
    const equals = folder.indexOf('=');
    if (equals < 1) continue;
    const decode = nodeModule('querystring').unescape;
    const value = decode(folder.slice(equals + 1));
    partition.set(decode(folder.slice(0, equals)), value === '' || value === NULL_PARTITION ? null : value);
  }
  return partition;
}
