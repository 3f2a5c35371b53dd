// The files of some paths, or a stream, read as one table.

import { statSync } from 'node:fs';
import { describe } from '../errors.js';
import { type ByteStream, fileBytes, streamBytes } from './bytes.js';
import { findColumn, isUnnamed, listNames, looseName } from './column-names.js';
import { PARSED_KINDS } from './convert.js';
import { HeldNumbers } from './held-numbers.js';
import { SharedNotation } from './notation.js';
import { Pace } from './pace.js';
import { inFile, Part, type PartOrigin, type PartRequest } from './part.js';
import { listFiles, partitionOf } from './paths.js';
import { ReadError } from './read-error.js';
import { checkingSpare, spareColumns } from './spare-columns.js';
import {
  type ColumnRequest,
  columnWith,
  type FileOptions,
  type Kind,
  type Note,
  type ReadRequest,
  type Table,
  type TableBatch,
  type TableColumn,
} from './table.js';

/** A file whose numbers are on course to take more is read twice. */
export const holding = { mostBytes: 96 << 20 };
/** Its course is unknown, and unpacking it takes memory too. */
const SHARE_FOR_GZIP = 2 / 3;
/** Each keeps its file open. */
const MOST_JOINED_PARTS = 32;

export interface FileNote extends Note {
  /** Absent for a stream. */
  readonly file?: string;
}

export interface FileBatch extends TableBatch {
  /** Absent for a stream, and for rows of several files. */
  readonly file?: string;
  /** Those of its whole file. */
  readonly arrowChunks?: readonly number[];
}

/** Some columns, which can be read any number of times. */
export interface Repeatable {
  batches(more?: Pick<ReadRequest, 'joinsChunks'>): AsyncIterable<FileBatch>;
  /** The chunks in which the engine of this order would hold the rows. Parts that do not state theirs are read. */
  chunkLengths(order: unknown): Promise<number[]>;
}

async function originsOf(input: readonly string[] | ByteStream, signal?: AbortSignal): Promise<PartOrigin[]> {
  if (Symbol.asyncIterator in input) return [{ partition: new Map(), open: () => streamBytes(input, signal) }];
  return (await listFiles(input)).map((file) => ({ file, partition: partitionOf(file), open: () => fileBytes(file) }));
}

/** What a reading of a column gives. It must be the same in every part. */
function kindRead({ kind }: TableColumn, { as }: ColumnRequest): Kind {
  return kind === 'cells' || kind === 'text' ? (PARSED_KINDS[as] ?? 'text') : kind;
}

/** Columns with no name may come and go: see spare-columns.ts. */
function namesLacking(these: Part, those: Part): string[] {
  const names = these.columns.map(({ name }) => name);
  return names.filter((name) => !isUnnamed(name) && findColumn(those, name) === undefined);
}

function isOnDisk({ file }: PartOrigin): boolean {
  return file !== undefined && statSync(file).isFile();
}

/** A column of the table, and the file whose type it has. */
interface Model {
  readonly column: TableColumn;
  readonly file?: string;
}

/** The first part's columns. One that has no type there, and may be asked for, takes that of the next part with one. */
async function modelsOf(
  first: Part,
  later: readonly PartOrigin[],
  options: FileOptions,
  names: readonly string[],
): Promise<Model[]> {
  const models = first.columns.map((column): Model => ({ column, file: first.origin.file }));
  const asked = new Set(names.map(looseName));
  const isWanting = ({ column }: Model) => column.isUntyped && (asked.size === 0 || asked.has(looseName(column.name)));
  for (const origin of later) {
    if (!models.some(isWanting)) break;
    const part = isOnDisk(origin) ? await Part.open(origin, options, names, first) : undefined;
    if (!part) continue;
    part.bytes.close();
    for (const [at, model] of models.entries()) {
      const index = isWanting(model) ? findColumn(part, model.column.name) : undefined;
      if (index !== undefined)
        models[at] = { column: columnWith(part.columns[index], { name: model.column.name }), file: origin.file };
    }
  }
  return models;
}

export class Dataset implements Table {
  readonly columns: readonly TableColumn[];
  readonly advice?: string;
  /** Hears of each batch before the caller gets it. */
  onBatch?: (batch: TableBatch) => void;
  private readonly pace: Pace;
  private readonly notesByPart = new Map<PartOrigin, readonly Note[]>();

  private constructor(
    private readonly origins: readonly PartOrigin[],
    /** The first part that is not empty. It stays open, and the others are opened as they are needed. */
    private readonly first: Part,
    private readonly models: readonly Model[],
    private readonly options: FileOptions,
    private readonly names: readonly string[],
  ) {
    this.pace = new Pace(options.signal);
    this.columns = models.map(({ column }) => column);
    this.advice = first.table.advice;
  }

  /** `names` are the columns that will be asked for, if they are known. The caller closes the dataset. */
  static async open(
    input: readonly string[] | ByteStream,
    options: FileOptions,
    names: readonly string[],
  ): Promise<Dataset> {
    options.signal?.throwIfAborted();
    const origins = await originsOf(input, options.signal);
    for (const [at, origin] of origins.entries()) {
      const first = await Part.open(origin, options, names);
      if (!first) continue;
      try {
        return new Dataset(
          origins,
          first,
          await modelsOf(first, origins.slice(at + 1), options, names),
          options,
          names,
        );
      } catch (error) {
        first.bytes.close();
        throw error;
      }
    }
    throw new ReadError('The input is empty.', { file: origins.length === 1 ? origins[0].file : undefined });
  }

  get notes(): FileNote[] {
    return [...this.notesByPart].flatMap(([{ file }, notes]) => notes.map((note) => ({ file, ...note })));
  }

  /** In the order of reading. A stream has no name. */
  get files(): (string | undefined)[] {
    return this.origins.map(({ file }) => file);
  }

  get hasSeveralFiles(): boolean {
    return this.origins.length > 1;
  }

  /** A text file is one chunk. */
  get isOneChunk(): boolean {
    return !this.hasSeveralFiles && this.columns[0]?.kind === 'cells';
  }

  /** Whether every part is a file on a disk, or else the one part is held in memory, as a table with an index is. */
  private get canReadTwice(): boolean {
    if (!this.hasSeveralFiles && this.first.table.chunks) return true;
    return this.origins.every(isOnDisk);
  }

  /** Each file starts a chunk, unless short ones may be joined. */
  async *batches(request: ReadRequest): AsyncIterable<FileBatch> {
    const notations = request.columns.map(({ index }) => new SharedNotation(this.columns[index].name));
    const joins = (part: Part): boolean => part.canJoin(this.first, this.requestFor(part, request));
    for await (const [part, at] of this.parts(request.joinsChunks ? joins : undefined)) {
      const share = (part.members.length || 1) / this.origins.length;
      let isFirst = true;
      const [{ file }, { arrowChunks }] = [part.origin, part.table];
      const own = this.requestFor(part, request);
      // A caller that takes all columns would not know that it had missed these.
      const spare = this.names.length === 0 ? spareColumns(part, this.first) : [];
      for await (const batch of this.paced(spare.length > 0 ? checkingSpare(part, own, spare) : part.batches(own))) {
        for (const [c, { notation }] of batch.columns.entries()) if (notation) notations[c].check(notation, file);
        const progress = batch.progress === undefined ? undefined : at / this.origins.length + batch.progress * share;
        const { length, columns, startsChunk, positions } = batch;
        const placed: FileBatch = {
          length,
          columns,
          startsChunk: startsChunk || isFirst,
          progress,
          positions,
          file,
          arrowChunks,
        };
        this.onBatch?.(placed);
        yield placed;
        isFirst = false;
      }
      this.notesByPart.set(part.origin, part.table.notes);
    }
  }

  /** For a caller that must know the rows' number before it reads them. A pipe's columns are held in memory for that. */
  async repeatable(columns: readonly ColumnRequest[], more?: Pick<ReadRequest, 'details'>): Promise<Repeatable> {
    if (this.canReadTwice) {
      return {
        batches: (joining) => this.batches({ ...more, ...joining, columns, transient: true }),
        chunkLengths: (order) => this.chunkLengths(order),
      };
    }
    const held: TableBatch[] = [];
    for await (const batch of this.batches({ ...more, columns })) held.push(batch);
    return this.replayOf(held);
  }

  /** The same for a caller that will ask for the lengths. A few numbers are held, which is quicker than counting rows. */
  async counted(columns: readonly ColumnRequest[]): Promise<Repeatable> {
    const mustCount = this.isOneChunk && this.canReadTwice;
    if (!mustCount || columns.some(({ as, optional }) => as !== 'number' || optional)) return this.repeatable(columns);
    const held = new HeldNumbers<FileBatch>();
    for await (const batch of this.batches({ columns, transient: true })) {
      held.add(batch);
      if (held.size > holding.mostBytes * (batch.progress || SHARE_FOR_GZIP)) return this.repeatable(columns);
    }
    return this.replayOf(held.batches());
  }

  close(): void {
    this.first.bytes.close();
  }

  private replayOf(held: readonly TableBatch[]): Repeatable {
    return { batches: () => this.paced(held), chunkLengths: () => chunkLengthsOf(held) };
  }

  private async chunkLengths(order: unknown): Promise<number[]> {
    const all: (readonly number[])[] = [];
    for await (const [part] of this.parts()) {
      const stated = (order === 'arrow' && part.table.arrowChunks) || part.table.chunks;
      all.push(stated ?? (await chunkLengthsOf(this.paced(part.batches({ columns: [], transient: true })))));
    }
    return all.flat().filter((length) => length > 0);
  }

  /** Neighbours for which `joins` holds come as one part, since each reading and each batch has a fixed cost. */
  private async *parts(joins?: (part: Part) => boolean): AsyncIterable<[part: Part, position: number]> {
    const open: [part: Part, position: number][] = [];
    const close = (count: number): void => {
      for (const [part] of open.splice(0, count)) if (part !== this.first) part.bytes.close();
    };
    function* give(count: number): Iterable<[Part, number]> {
      if (count > 0) yield [Part.joined(open.slice(0, count).map(([part]) => part)), open[0][1]];
      close(count);
    }
    try {
      for (const [at, origin] of this.origins.entries()) {
        this.options.signal?.throwIfAborted();
        const part =
          origin === this.first.origin ? this.first : await Part.open(origin, this.options, this.names, this.first);
        if (!part) {
          this.notesByPart.set(origin, [{ text: 'The file is empty.' }]);
          continue;
        }
        open.push([part, at]);
        const isAlone = !joins?.(part);
        if (isAlone) yield* give(open.length - 1);
        if (isAlone || open.length === MOST_JOINED_PARTS) yield* give(open.length);
      }
      yield* give(open.length);
    } finally {
      close(open.length);
    }
  }

  private async *paced(batches: AsyncIterable<TableBatch> | Iterable<TableBatch>): AsyncIterable<TableBatch> {
    for await (const batch of batches) {
      await this.pace.keep();
      yield batch;
    }
  }

  /** The same request in a part's own positions, once it is known that the part has the columns of the first. */
  private requestFor(part: Part, request: ReadRequest): PartRequest {
    const { first } = this;
    const differ = (how: string, file = first.origin.file): ReadError =>
      new ReadError(`Its columns differ from those of ${file}: ${how}.`);
    try {
      if (part.columns !== first.columns && !first.table.mayHaveMoreColumns && !part.table.mayHaveMoreColumns) {
        const [lacking, extra] = [namesLacking(first, part), namesLacking(part, first)];
        const ways = [lacking.length && `lacks ${listNames(lacking)}`, extra.length && `adds ${listNames(extra)}`];
        if (ways.some(Boolean)) throw differ(`it ${ways.filter(Boolean).join(', and ')}`);
      }
      const columns = request.columns.map((wanted) => {
        const { column: model, file } = this.models[wanted.index];
        const index = part === first ? wanted.index : findColumn(part, model.name);
        if (index === undefined) throw differ(`it lacks ${describe(model.name)}`);
        const column = part.columns[index];
        if (column.isUntyped && column !== model) return { ...wanted, index, model };
        if (kindRead(column, wanted) === kindRead(model, wanted)) return { ...wanted, index };
        throw differ(`${describe(model.name)} has the type ${column.type}, and not ${model.type}`, file);
      });
      return { ...request, columns };
    } catch (error) {
      throw inFile(error, part.origin.file);
    }
  }
}

async function chunkLengthsOf(batches: AsyncIterable<TableBatch> | Iterable<TableBatch>): Promise<number[]> {
  const lengths: number[] = [];
  for await (const { length, startsChunk } of batches) {
    if (startsChunk || lengths.length === 0) lengths.push(length);
    else lengths[lengths.length - 1] += length;
  }
  return lengths;
}
