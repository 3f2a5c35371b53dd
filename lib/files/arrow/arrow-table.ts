import type { DictionaryBatch } from 'apache-arrow/fb/dictionary-batch';
import type { RecordBatch } from 'apache-arrow/fb/record-batch';
import type { Schema } from 'apache-arrow/fb/schema';
import { isSet } from '../../kernels/rows/bitmap.js';
import type { Bytes } from '../bytes.js';
import { damaged, ReadError } from '../read-error.js';
import { ahead } from '../stored/codecs.js';
import { inColumn } from '../stored/faults.js';
import { inputOf, tableColumns } from '../stored/inputs.js';
import { NESTED_VALUE_BYTES } from '../stored/json.js';
import { rowsOfBatch, type Vector, withNulls } from '../stored/vector.js';
import {
  type BatchColumn,
  type ColumnRequest,
  Detail,
  type Note,
  type ReadRequest,
  type Table,
  type TableBatch,
  type TableColumn,
} from '../table.js';
import { BatchMemory } from '../text/batch-memory.js';
import { arraysOf, lengthOf, loadArray, loadValidity, type StoredArray } from './arrays.js';
import { indexedFile, type MessageOrEnd, MessageType, pipedStream, savedStream } from './messages.js';
import { type Classes, loadClasses } from './metadata.js';
import { type ArrowColumn, arrowColumnsOf, type Field, fieldsOf } from './schema.js';
import { validityOf, vectorOf } from './vectors.js';

/** Those of a file can be counted through without their bodies, and those of a pipe cannot. */
type Messages =
  { readonly saved: () => Iterable<MessageOrEnd> } | { readonly piped: () => AsyncIterable<MessageOrEnd> };

const NO_END: Note = { text: 'The Arrow stream has no end marker, so it may have been cut short.' };

/** A column in one record batch. */
interface PlacedColumn {
  readonly array: StoredArray;
  readonly structs: readonly StoredArray[];
}

interface LoadedBatch {
  readonly length: number;
  readonly columns: readonly PlacedColumn[];
  /** The share of the file before its end. */
  readonly progress: number | undefined;
}

function place(arrays: readonly StoredArray[], { positions }: ArrowColumn): PlacedColumn {
  const path: StoredArray[] = [];
  for (const position of positions) path.push((path.at(-1)?.children ?? arrays)[position]);
  return { array: path.pop() as StoredArray, structs: path };
}

function asTicks(vector: Vector): Vector {
  if (vector.type.kind !== 'duration') return vector;
  return { ...vector, type: { kind: 'integer', size: 8, isSigned: true }, dictionary: vector.dictionary?.map(asTicks) };
}

function readColumn(
  { array, structs }: PlacedColumn,
  start: number,
  length: number,
  request: Pick<ReadRequest, 'details'> & Pick<ColumnRequest, 'durations'>,
  memory: BatchMemory | undefined,
): BatchColumn {
  const validities = structs.map((struct) => validityOf(struct, start, length));
  const vector = validities.reduce(withNulls, vectorOf(array, start, length, memory));
  const values = inputOf(request.durations === 'ticks' ? asTicks(vector) : vector);
  if (!request.details || !validities.some(Boolean)) return { values };
  const details = new Uint8Array(length).map((_, row) => {
    const outermost = validities.findIndex((validity) => validity && !isSet(validity, row));
    return outermost < 0 ? Detail.None : Detail.InNullStructs + structs.length - outermost;
  });
  return { values, details };
}

function decodedSize({ buffers, children, field }: StoredArray): number {
  const own = buffers.reduce((total, { size }) => total + size, 0);
  const perValue = field.type.kind === 'json' ? NESTED_VALUE_BYTES : 0;
  return children.reduce((total, child) => total + decodedSize(child) + perValue * child.length, own);
}

/** The field of each dictionary's entries, by its id. */
function entryFields(fields: readonly Field[]): [number, Field][] {
  return fields.flatMap(({ layout, children }): [number, Field][] =>
    layout.name === 'dictionary'
      ? [[layout.id, layout.entries], ...entryFields([layout.entries])]
      : entryFields(children),
  );
}

class ArrowTable implements Table {
  readonly columns: readonly TableColumn[];
  notes: readonly Note[] = [];
  private readonly fields: readonly Field[];
  private readonly stored: readonly ArrowColumn[];
  private lengths: readonly number[] | undefined;

  constructor(
    private readonly classes: Classes,
    schema: Schema | null | undefined,
    private readonly messages: Messages,
  ) {
    if (!schema) throw new Error('it has no schema');
    this.fields = fieldsOf(schema, classes);
    this.stored = arrowColumnsOf(this.fields);
    this.columns = tableColumns(this.stored);
  }

  get chunks(): readonly number[] | undefined {
    if (!('saved' in this.messages)) return undefined;
    try {
      this.lengths ??= Array.from(this.messages.saved(), (message) =>
        message && isOfType(message, MessageType.RecordBatch)
          ? lengthOf(message.metadata.header(new this.classes.RecordBatch()))
          : 0,
      ).filter((length) => length > 0);
    } catch (error) {
      throw damaged('Arrow', error);
    }
    return this.lengths;
  }

  async *batches(request: ReadRequest): AsyncIterable<TableBatch> {
    const memory = request.transient ? new BatchMemory('transient') : undefined;
    const loaded = this.load(request.columns.map(({ index }) => this.stored[index]));
    try {
      for (let next = await loaded.next(); !next.done; ) {
        const { length: rows, columns: placed, progress } = next.value;
        const following = ahead(loaded.next());
        const step = rowsOfBatch(placed.reduce((total, { array }) => total + decodedSize(array), 0) / rows);
        for (let start = 0; start < rows; start += step) {
          const length = Math.min(step, rows - start);
          memory?.beginBatch();
          const columns: BatchColumn[] = [];
          for (const [c, column] of placed.entries()) {
            const { index, durations } = request.columns[c];
            const { name } = this.columns[index];
            const wanted = { details: request.details, durations };
            columns.push(await inColumn('Arrow', name, () => readColumn(column, start, length, wanted, memory)));
          }
          yield { length, columns, startsChunk: start === 0, progress };
        }
        next = await following;
      }
    } catch (error) {
      throw damaged('Arrow', error);
    }
  }

  /** The record batches, with the buffers of these columns decompressed. */
  private async *load(wanted: readonly ArrowColumn[]): AsyncGenerator<LoadedBatch> {
    const { classes, messages } = this;
    const dictionaries = new Map<number, readonly StoredArray[]>();
    const entries = new Map(entryFields(this.fields));
    let isOpen = false;
    for await (const message of 'saved' in messages ? messages.saved() : messages.piped()) {
      if (isOpen && isOfType(message, MessageType.Schema)) this.notes = [NO_END];
      isOpen = message !== undefined;
      if (message === undefined) continue;
      const { metadata, bodyStart, bodySize, file } = message;
      if (isOfType(message, MessageType.Schema)) {
        this.checkSameSchema(metadata.header(new classes.Schema()));
        dictionaries.clear();
      } else if (isOfType(message, MessageType.Dictionary)) {
        const batch: DictionaryBatch = metadata.header(new classes.DictionaryBatch());
        const id = Number(batch.id());
        const [field, data] = [entries.get(id), batch.data()];
        if (field === undefined || data === null) throw new Error('a dictionary belongs to no column');
        const before = (batch.isDelta() && dictionaries.get(id)) || [];
        dictionaries.set(id, [...before, ...arraysOf(message, data, [field], dictionaries)]);
      } else if (isOfType(message, MessageType.RecordBatch)) {
        const batch: RecordBatch = metadata.header(new classes.RecordBatch());
        const arrays = arraysOf(message, batch, this.fields, dictionaries);
        const columns = wanted.map((column) => place(arrays, column));
        await Promise.all(columns.flatMap(({ array, structs }) => [loadArray(array), ...structs.map(loadValidity)]));
        const progress = 'saved' in messages ? (bodyStart + bodySize) / file.size : undefined;
        yield { length: lengthOf(batch), columns, progress };
      } else throw new Error('a message is of no known type');
    }
    if (isOpen) this.notes = [NO_END];
  }

  private checkSameSchema(schema: Schema): void {
    if (JSON.stringify(fieldsOf(schema, this.classes)) === JSON.stringify(this.fields)) return;
    throw new ReadError('This is several Arrow streams joined into one, and their columns differ.');
  }
}

function isOfType(message: MessageOrEnd, type: MessageType): boolean {
  return (message?.metadata.headerType() as number) === type;
}

export async function openArrow(bytes: Bytes, format: 'file' | 'stream'): Promise<Table> {
  const classes = loadClasses();
  const file = format === 'file' || bytes.size !== undefined ? await bytes.seekable() : undefined;
  try {
    if (format === 'file' && file) {
      const { schema, messages } = indexedFile(file, classes);
      return new ArrowTable(classes, schema, { saved: messages });
    }
    const saved = file && (() => savedStream(file, classes));
    const piped = () => pipedStream(bytes, classes);
    const first: MessageOrEnd = (await (saved ?? piped)().next()).value;
    const schema = first && isOfType(first, MessageType.Schema) ? first.metadata.header(new classes.Schema()) : null;
    return new ArrowTable(classes, schema, saved ? { saved } : { piped });
  } catch (error) {
    throw damaged('Arrow', error);
  }
}
