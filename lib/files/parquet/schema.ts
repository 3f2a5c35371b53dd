// The schema's tree, and the columns that it gives a table.

import { type StoredColumn, tableColumns } from '../stored/inputs.js';
import { bytesOf } from '../stored/vector.js';
import type { TableColumn } from '../table.js';
import { checkCount, Repetition, type SchemaElement, unwrapped, type Wrapped } from './thrift.js';
import { annotationOf, type LeafType, leafTypeOf, UNTYPED } from './types.js';

const DEEPEST = 200;

/** The highest levels that a field's entries can have: its definition level where it is there, and its depth in lists. */
interface Levels {
  readonly definition: number;
  readonly depth: number;
}

export interface Leaf extends LeafType, Levels {
  /** Its place among the chunks of a row group. */
  readonly index: number;
}

export interface Field extends Levels {
  readonly name: string;
  readonly repetition: Repetition;
  readonly annotation: string | undefined;
  readonly children: readonly Field[];
  /** Those under it, or itself. */
  readonly leaves: readonly Leaf[];
}

export interface ParquetColumn extends StoredColumn {
  readonly field: Field;
}

export interface Schema {
  /** What it was made from, if the addon left its elements as bytes. */
  readonly bytes?: Buffer;
  readonly root: Field;
  readonly stored: readonly ParquetColumn[];
  readonly columns: readonly TableColumn[];
}

function rootOf(elements: readonly SchemaElement[]): Field {
  let next = 0;
  let leafCount = 0;

  function takeField(parent: Levels, nesting: number): Field {
    if (next === elements.length || nesting > DEEPEST) throw new Error('its schema does not end');
    const element = elements[next++];
    const { field_1: physical, field_3: stated = Repetition.Required, field_4: name, field_5: childCount } = element;
    const repetition = nesting === 0 ? Repetition.Required : checkCount(stated, Repetition.Repeated, 'a repetition');
    const definition = parent.definition + Number(repetition !== Repetition.Required);
    const depth = parent.depth + Number(repetition === Repetition.Repeated);
    const length = checkCount(childCount ?? 0, elements.length, "the number of a group's fields");
    const children = Array.from({ length }, () => takeField({ definition, depth }, nesting + 1));
    const isLeaf = nesting > 0 && length === 0 && physical !== undefined;
    return {
      definition,
      depth,
      name: bytesOf(name).toString(),
      repetition,
      annotation: annotationOf(element)?.name,
      children: children.filter(({ leaves }) => leaves.length > 0),
      leaves: isLeaf
        ? [Object.assign(leafTypeOf(element), { definition, depth, index: leafCount++ })]
        : children.flatMap(({ leaves }) => leaves),
    };
  }

  const root = takeField({ definition: 0, depth: 0 }, 0);
  if (next < elements.length) throw new Error('its schema goes on after its end');
  return root;
}

/** A struct gives a column for each field, and a list or a map one column of JSON. */
function parquetColumnsOf({ children }: Field, outerPath: readonly string[] = []): ParquetColumn[] {
  return children.flatMap((field): ParquetColumn[] => {
    const { name, annotation, repetition, leaves } = field;
    const path = [...outerPath, name];
    if (repetition === Repetition.Repeated || annotation === 'LIST' || annotation === 'MAP') {
      return [{ field, path, type: { kind: 'json' }, typeName: annotation === 'MAP' ? 'MAP' : 'LIST' }];
    }
    if (field.children.length > 0) return parquetColumnsOf(field, path);
    const [{ type, typeName }] = leaves;
    return [{ field, path, type, typeName, isUntyped: typeName === UNTYPED }];
  });
}

/** Wrapped elements lie in one stretch, with their lengths between them. */
function bytesOfAll(elements: readonly Wrapped<SchemaElement>[]): Buffer | undefined {
  const [first, last] = [elements[0], elements.at(-1)];
  if (!(first instanceof Uint8Array && last instanceof Uint8Array)) return undefined;
  return Buffer.from(first.buffer, first.byteOffset, last.byteOffset + last.length - first.byteOffset);
}

/** The files of a folder mostly have one schema, so that `likely` need not be worked out again. */
export function schemaOf(elements: readonly Wrapped<SchemaElement>[], likely?: Schema): Schema {
  const bytes = bytesOfAll(elements);
  if (bytes && likely?.bytes?.equals(bytes)) return likely;
  const root = rootOf(elements.map(unwrapped));
  const stored = parquetColumnsOf(root);
  return { bytes, root, stored, columns: tableColumns(stored) };
}
