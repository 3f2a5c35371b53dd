// One file of a dataset, with the columns of its `key=value` folders, and its name in every error.

import type { Bytes } from './bytes.js';
import { findColumn } from './column-names.js';
import { checkReading, isParsed, repeatedCell, textParser } from './convert.js';
import { openTable } from './formats.js';
import { ReadError } from './read-error.js';
import type { BatchColumn, ColumnRequest, FileOptions, ReadRequest, Table, TableBatch, TableColumn } from './table.js';

/** A writer of text leaves an empty file for a part with no rows. In these formats, it has failed. */
const NEVER_EMPTY = /\.(parquet|pq|arrow|arrows|feather|ipc|xlsx|gz)$/i;
/** A longer file fills batches of its own. */
const MOST_JOINED_ROWS = 1 << 16;

export interface PartOrigin {
  /** Absent for a stream. */
  readonly file?: string;
  readonly partition: ReadonlyMap<string, string | null>;
  open(): Bytes;
}

export interface PartColumn extends ColumnRequest {
  /** For a column that has no type here: the one whose type its nulls take. */
  readonly model?: TableColumn;
}

export interface PartRequest extends ReadRequest {
  readonly columns: readonly PartColumn[];
}

/** The same error, with the name of the file. */
export function inFile(error: unknown, file?: string): unknown {
  if (!(error instanceof ReadError) || error.file !== undefined || file === undefined) return error;
  return new ReadError(error.reason, { file, line: error.line, column: error.column });
}

function pathColumn(name: string, cell: string | null): TableColumn {
  return { name, kind: 'cells', type: 'text', seems: cell === null ? undefined : 'text', isFromPath: true };
}

function nullsLike(
  { name, nulls }: TableColumn,
  wanted: ColumnRequest,
  options: FileOptions,
): (length: number) => BatchColumn {
  return nulls ? (length) => ({ values: nulls(length) }) : repeatedCell(name, null, wanted, options);
}

export class Part {
  readonly columns: readonly TableColumn[];

  private constructor(
    readonly origin: PartOrigin,
    readonly bytes: Bytes,
    readonly table: Table,
    private readonly options: FileOptions,
    /** The parts that were joined into this one, if any were. */
    readonly members: readonly Part[] = [],
  ) {
    // Some writers also keep the keys in the files.
    const added = [...origin.partition].filter(([name]) => findColumn(table, name) === undefined);
    // Parts that share a list also share its index of names.
    this.columns =
      added.length === 0 ? table.columns : [...table.columns, ...added.map(([name, cell]) => pathColumn(name, cell))];
  }

  /** Gives `undefined` for an empty file. */
  static async open(
    origin: PartOrigin,
    options: FileOptions,
    names: readonly string[],
    sibling?: Part,
  ): Promise<Part | undefined> {
    const bytes = origin.open();
    let part: Part | undefined;
    try {
      const ownNames = names.filter((name) => !origin.partition.has(name));
      const table = await openTable(bytes, options, ownNames, sibling?.table);
      if (!table && NEVER_EMPTY.test(origin.file ?? '')) throw new ReadError('The file is empty.');
      part = table && new Part(origin, bytes, table, options);
      return part;
    } catch (error) {
      throw inFile(error, origin.file);
    } finally {
      if (!part) bytes.close();
    }
  }

  /** Parts that share their columns, as one that has no file's name. `canJoin` must hold for each. */
  static joined(parts: readonly Part[]): Part {
    const [{ origin, bytes, table, options }] = parts;
    const joined = parts.length > 1 && table.joined?.(parts.map((part) => part.table));
    return joined ? new Part({ ...origin, file: undefined }, bytes, joined, options, parts) : parts[0];
  }

  /** Whether it is short, stores its columns as `first` does, and gives those requested as they are stored. */
  canJoin(first: Part, { columns }: PartRequest): boolean {
    const { table } = this;
    if (!table.joined || table.columns !== first.table.columns) return false;
    const rows = table.chunks?.reduce((total, length) => total + length, 0) ?? Infinity;
    const isAsStored = ({ index, as }: PartColumn): boolean =>
      index < table.columns.length &&
      !!table.canJoin?.(index) &&
      !(table.columns[index].kind === 'text' && isParsed(as));
    return rows <= MOST_JOINED_ROWS && columns.every(isAsStored);
  }

  async *batches(request: PartRequest): AsyncIterable<TableBatch> {
    const own: ColumnRequest[] = [];
    const ends: (() => void)[] = [];
    const makerOf = (wanted: PartColumn): ((batch: TableBatch) => BatchColumn) => {
      const { model } = wanted;
      const column = model ?? this.columns[wanted.index];
      checkReading(column, wanted.as);
      if (column.isFromPath && !model) {
        const repeat = repeatedCell(column.name, this.origin.partition.get(column.name) ?? null, wanted, this.options);
        return (batch) => repeat(batch.length);
      }
      const at = own.push(wanted) - 1;
      if (model) {
        const nulls = nullsLike(model, wanted, this.options);
        return (batch) => ({ ...nulls(batch.length), details: batch.columns[at].details });
      }
      if (column.kind !== 'text' || !isParsed(wanted.as)) return (batch) => batch.columns[at];
      const parser = textParser(column.name, wanted, this.options);
      ends.push(parser.end);
      return (batch) => parser.read(batch.columns[at].values as Iterable<string | null>);
    };
    try {
      const makers = request.columns.map(makerOf);
      for await (const batch of this.table.batches({ ...request, columns: own })) {
        yield { ...batch, columns: makers.map((make) => make(batch)) };
      }
      for (const end of ends) end();
    } catch (error) {
      // The member that is at fault fails alone too, and then has a name.
      for (const member of this.members) for await (const _ of member.batches(request));
      throw inFile(error, this.origin.file);
    }
  }
}
