// One column of a table: a leaf, or the leaves of a list.

import { inputOf } from '../stored/inputs.js';
import { NESTED_VALUE_BYTES } from '../stored/json.js';
import { type BatchColumn, Detail } from '../table.js';
import { type Chunk, chunkOf, type RowGroup } from './footer.js';
import { BatchMemory, LeafReader } from './leaf-reader.js';
import { NestedReader } from './nested.js';
import { PageQueue } from './pages.js';
import { placedSize } from './plain.js';
import type { Field, ParquetColumn } from './schema.js';

const LEAST_VALUE_BYTES = 4;

export interface ReadPlan {
  readonly root: Field;
  readonly groups: readonly RowGroup[];
  /** How much of each leaf to decompress before it is needed. */
  readonly bytesAhead: number;
  /** Whether a batch may overwrite the one before. */
  readonly transient: boolean;
  readonly details: boolean;
}

/** The definition levels of the `count` structs between `outer` and a field, from the outermost. */
function levelsAround(field: Field, outer: Field, count: number): number[] {
  if (count === 0) return [];
  const inner = outer.children.findLast(({ leaves }) => leaves[0].index <= field.leaves[0].index) as Field;
  return [inner.definition, ...levelsAround(field, inner, count - 1)];
}

export class ColumnReader {
  private readonly leaves: readonly LeafReader[];
  /** For each leaf, by row group. */
  private readonly chunks: readonly (readonly Chunk[])[];
  private readonly nested: NestedReader | undefined;
  private readonly memory: BatchMemory | undefined;
  /** Empty unless the nulls of its structs are asked for. */
  private readonly structLevels: readonly number[];

  constructor({ field, type, path }: ParquetColumn, { root, groups, bytesAhead, transient, details }: ReadPlan) {
    this.structLevels = details ? levelsAround(field, root, path.length - 1) : [];
    this.chunks = field.leaves.map((leaf) => groups.map((group) => chunkOf(group, leaf)));
    this.leaves = field.leaves.map((leaf, l) => new LeafReader(leaf, new PageQueue(leaf, this.chunks[l], bytesAhead)));
    this.nested = type.kind === 'json' ? new NestedReader(field, this.leaves) : undefined;
    this.memory = transient ? new BatchMemory('transient') : undefined;
  }

  /** Begins the row groups from `first` up to `end`, and returns about how many bytes all of them would take. */
  startGroups(first: number, end: number): number {
    let bytes = 0;
    const entries = this.chunks.map((ofLeaf, l) => {
      const valueBytes = this.nested
        ? NESTED_VALUE_BYTES
        : Math.max(placedSize(this.leaves[l].leaf), LEAST_VALUE_BYTES);
      const chunks = ofLeaf.slice(first, end);
      for (const chunk of chunks) bytes += Math.max(chunk.decodedSize, chunk.entries * valueBytes);
      return chunks.reduce((total, chunk) => total + chunk.entries, 0);
    });
    this.nested?.startGroup(entries);
    return bytes;
  }

  async read(length: number): Promise<BatchColumn> {
    const { structLevels, memory = new BatchMemory() } = this;
    const definitions = structLevels.length > 0 ? new Uint32Array(length) : undefined;
    const levels = definitions && { definitions, repetitions: new Uint32Array() };
    const values = inputOf(
      await (this.nested?.read(length, definitions) ?? this.leaves[0].read(length, memory, levels)),
    );
    if (!definitions) return { values };
    const details = new Uint8Array(length).map((_, row) => {
      const outermost = structLevels.findIndex((level) => level > definitions[row]);
      return outermost < 0 ? Detail.None : Detail.InNullStructs + structLevels.length - outermost;
    });
    return { values, details };
  }

  endGroups(): void {
    this.nested?.endGroup();
  }
}
