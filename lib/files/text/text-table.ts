// CSV, TSV and the like as a table.

import type { Bytes } from '../bytes.js';
import { distinctNames, requireColumn } from '../column-names.js';
import { ReadError } from '../read-error.js';
import type { BatchColumn, ColumnRequest, Note, ReadRequest, Table, TableBatch, TextOptions } from '../table.js';
import { BatchMemory } from './batch-memory.js';
import { columnReader, readsNumbers } from './cell-reader.js';
import type { ColumnReader, ColumnSetting } from './column-reader.js';
import { type Habits, MarkEvidence, witnessedMark } from './decimal-mark.js';
import { encodingAdvice } from './decode.js';
import { findLayout, layoutLike, type TextLayout } from './layout.js';
import type { DelimitedColumn } from './mark-evidence.js';
import { NO_DELIMITER } from './records.js';
import { RowStream } from './row-stream.js';
import type { Rows } from './rows.js';
import { Sample } from './sample.js';
import { areBooleans, isCode, seemsOfValues, valuesAmong } from './seems.js';
import { spellingOf } from './spelling.js';
import { TOTAL_LABELS, TotalRows } from './total-rows.js';
import { TextWindow } from './window.js';

const DELIMITER_KINDS: Record<string, Habits['delimiter']> = {
  ',': 'comma',
  [NO_DELIMITER]: 'comma',
  ';': 'semicolon',
};

/** Raises the error of the earliest line, which then does not depend on where batches are cut. */
function readColumns(readers: readonly ColumnReader[], rows: Rows): BatchColumn[] {
  let first: ReadError | undefined;
  const columns = readers.map((reader) => {
    try {
      return reader.read(rows);
    } catch (error) {
      if (!(error instanceof ReadError)) throw error;
      if (!first || (error.line as number) < (first.line as number)) first = error;
      return {};
    }
  });
  if (first) throw first;
  return columns;
}

function once<Value>(find: () => Value): () => Value {
  let found: { value: Value } | undefined;
  return () => {
    found ??= { value: find() };
    return found.value;
  };
}

/** Not an object literal: V8 keeps those with getters, and with them each file's sample, until a full collection. */
class SampledColumn implements DelimitedColumn {
  readonly kind = 'cells';
  readonly type = 'text';
  private readonly seemsOnce = once(() => seemsOfValues(this.sample()));

  constructor(
    readonly name: string,
    readonly delimiter: string,
    private readonly sample: () => readonly string[],
    private readonly habits: Habits,
    private readonly options: TextOptions,
  ) {}

  get seems(): DelimitedColumn['seems'] {
    return this.seemsOnce();
  }

  get seemsBoolean(): boolean {
    return areBooleans(this.sample());
  }

  get holdsCodes(): boolean {
    return this.sample().some(isCode);
  }

  markEvidence(): MarkEvidence {
    return new MarkEvidence(this.options.decimalMark, this.habits, this.sample());
  }
}

class TextTable implements Table {
  readonly columns: DelimitedColumn[];
  readonly advice: string | undefined;
  notes: readonly Note[];
  private readonly habits: Habits;
  /** The columns that were watched to the end, which a later read need not watch again. */
  private readonly freeOfTotals = new Set<number>();
  private readonly samples: Sample<string>[] = [];

  constructor(
    private readonly bytes: Bytes,
    /** The one that found the layout serves the first read. */
    private unusedWindow: TextWindow | undefined,
    readonly layout: TextLayout,
    private readonly options: TextOptions,
  ) {
    const { names, dialect, titles } = layout;
    this.advice =
      encodingAdvice(names.join())?.trim() ??
      (names.length === 1 ? 'If the file has more, name its separator with --delimiter.' : undefined);
    this.notes = titles;
    this.habits = {
      delimiter: DELIMITER_KINDS[dialect.delimiter] ?? 'other',
      hasDecimalCommas: once(() => names.some((_, index) => this.hasDecimalCommas(index))),
    };
    this.columns = distinctNames(names.map((name) => name.toWellFormed())).map(
      (name, index) =>
        new SampledColumn(name, dialect.delimiter, () => this.sampleOf(index).all(), this.habits, options),
    );
  }

  async *batches(request: ReadRequest): AsyncIterable<TableBatch> {
    const { options, layout, habits } = this;
    const window = this.unusedWindow ?? (await TextWindow.open(this.bytes, options.encoding));
    this.unusedWindow = undefined;
    const watched = request.columns.filter(
      ({ index, refusesTotals }) => refusesTotals && !options.keepTotals && !this.freeOfTotals.has(index),
    );
    const watches = watched.length > 0 || (!options.keepTotals && request.columns.some(readsNumbers));
    const namesIn = new Set(options.namesIn?.map((name) => requireColumn(this, name)));
    const totals = watches ? new TotalRows(this.columns, namesIn) : undefined;
    const memory = new BatchMemory(request.transient ? 'transient' : 'kept');
    const readerOf = (column: ColumnRequest, more?: Pick<ColumnSetting, 'onlyWatches'>): ColumnReader => {
      const { name } = this.columns[column.index];
      const sample = this.sampleOf(column.index);
      return columnReader({ name, request: column, options, memory, habits, totals, sample, ...more });
    };
    const readers = [
      ...request.columns.map((column) => readerOf(column)),
      ...watched.map(({ index }) => readerOf({ index, as: 'number', optional: true }, { onlyWatches: true })),
    ];
    const stream = new RowStream(window, layout, options.skipFooter ?? 0, totals ? TOTAL_LABELS : []);
    try {
      for await (const rows of stream.rows(readers.length)) {
        memory.beginBatch();
        totals?.begin(rows);
        const columns = readColumns(readers, rows).slice(0, request.columns.length);
        const positions = request.positions ? rows.positions() : undefined;
        yield { length: rows.length, columns, startsChunk: false, progress: window.progress, positions };
      }
    } finally {
      await window.close();
    }
    for (const reader of readers) reader.end();
    for (const { index } of watched) this.freeOfTotals.add(index);
    this.notes = [...layout.titles, ...stream.footer];
  }

  private sampleOf(index: number): Sample<string> {
    const { sample } = this.layout;
    const cellAt = (row: number): string | undefined => sample.at(row) && (sample.at(row)?.cells[index] ?? '');
    this.samples[index] ??= new Sample(valuesAmong(cellAt, this.options));
    return this.samples[index];
  }

  private hasDecimalCommas(index: number): boolean {
    const spellings = this.sampleOf(index).all().map(spellingOf);
    return spellings.every(Boolean) && spellings.some((spelling) => spelling && witnessedMark(spelling) === ',');
  }
}

/** Opens CSV, TSV and the like. `names` are columns that the header is expected to hold. */
export async function openText(
  bytes: Bytes,
  options: TextOptions,
  names: readonly string[],
  sibling?: Table,
): Promise<Table> {
  const window = await TextWindow.open(bytes, options.encoding);
  const shared = sibling instanceof TextTable ? await layoutLike(sibling.layout, window, options) : undefined;
  return new TextTable(bytes, window, shared ?? (await findLayout(window, options, names)), options);
}
