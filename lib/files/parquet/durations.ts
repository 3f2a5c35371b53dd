// Parquet has no type for durations. pyarrow and polars store them as integers, and keep an Arrow schema that says so.

import type { Schema } from 'apache-arrow/fb/schema';
import type { TimeUnit } from '../../input/typed-column.js';
import { savedStream } from '../arrow/messages.js';
import { loadClasses } from '../arrow/metadata.js';
import { arrowColumnsOf, fieldsOf } from '../arrow/schema.js';
import { memoryBytes } from '../bytes.js';
import { damaged } from '../read-error.js';
import type { StoredColumn } from '../stored/inputs.js';
import { bytesOf } from '../stored/vector.js';
import type { Footer } from './footer.js';
import type { ParquetColumn } from './schema.js';
import type { KeyValue } from './thrift.js';

/** By the JSON of each column's path. */
type Units = Map<string, TimeUnit | undefined>;

/** By a file's metadata. Each of its columns may ask. */
const knownUnits = new WeakMap<object, Units>();

async function arrowColumnsIn(metadata: readonly KeyValue[]): Promise<StoredColumn[]> {
  const text = metadata.find(({ field_1: key }) => bytesOf(key).toString() === 'ARROW:schema')?.field_2;
  if (text === undefined) return [];
  const classes = loadClasses();
  const file = await memoryBytes(Buffer.from(bytesOf(text).toString(), 'base64')).seekable();
  try {
    const [message] = savedStream(file, classes);
    const schema: Schema | undefined = message?.metadata.header(new classes.Schema());
    return schema ? arrowColumnsOf(fieldsOf(schema, classes)) : [];
  } catch (error) {
    throw damaged('Parquet', error);
  }
}

/** A path that two columns have has no unit. */
async function unitsIn(metadata: readonly KeyValue[]): Promise<Units> {
  const units: Units = new Map();
  for (const { path, type } of await arrowColumnsIn(metadata)) {
    const key = JSON.stringify(path);
    units.set(key, type.kind === 'duration' && !units.has(key) ? type.unit : undefined);
  }
  return units;
}

async function unitOf({ path }: ParquetColumn, metadata: readonly KeyValue[]): Promise<TimeUnit | undefined> {
  const units = knownUnits.get(metadata) ?? (await unitsIn(metadata));
  knownUnits.set(metadata, units);
  return units.get(JSON.stringify(path));
}

/** The same column, but of durations if all of its files were written from them, in one unit. */
export async function asDurations(column: ParquetColumn, metadata: Footer['metadata']): Promise<ParquetColumn> {
  const { field, type: stored } = column;
  if (stored.kind !== 'integer' || stored.size !== 8) return column;
  const [unit, ...others] = await Promise.all(metadata.map((ofFile) => unitOf(column, ofFile)));
  if (unit === undefined || others.some((other) => other !== unit)) return column;
  const type = { kind: 'duration', size: stored.size, unit } as const;
  return { ...column, type, field: { ...field, leaves: [{ ...field.leaves[0], type }] } };
}
