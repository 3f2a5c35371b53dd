import { closeSync, createReadStream, fstatSync, openSync, readSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import { Failure, messageOf } from '../failure.js';

/** Text parses fastest in pieces whose rows die young. */
const PIECE_BYTES = 1 << 16;
/** How much of a pipe is kept so that it can be read again. */
const REPLAY_BYTES = 1 << 24;
const LONGEST_READ = 1 << 30;

/** The bytes of a file or a pipe. */
export interface Source {
  /** Known for a file, and not for a pipe. */
  readonly size?: number;
  /** The bytes from the start. A pipe can be read again only while `canReplay`. */
  pieces(): AsyncIterable<Buffer> | Iterable<Buffer>;
  readonly canReplay: boolean;
  /** The same bytes with random access. For a pipe, that holds them all in memory. */
  seekable(): Promise<Seekable>;
  close(): void;
}

export interface Seekable {
  readonly size: number;
  /** A copy of a range, at the start of a buffer of its own. */
  slice(start: number, end: number): Buffer<ArrayBuffer>;
}

function allocateRange(start: number, end: number, size: number): Buffer<ArrayBuffer> {
  if (!(start >= 0 && start <= end && end <= size)) throw new Error(`it refers to bytes ${start} to ${end} of ${size}`);
  return Buffer.allocUnsafeSlow(end - start);
}

class FileSource implements Source, Seekable {
  readonly canReplay = true;

  constructor(
    private readonly descriptor: number,
    readonly size: number,
  ) {}

  *pieces(): Iterable<Buffer> {
    for (let start = 0; start < this.size; start += PIECE_BYTES) {
      yield this.slice(start, Math.min(start + PIECE_BYTES, this.size));
    }
  }

  async seekable(): Promise<Seekable> {
    return this;
  }

  slice(start: number, end: number): Buffer<ArrayBuffer> {
    const bytes = allocateRange(start, end, this.size);
    for (let filled = 0; filled < bytes.length; ) {
      const wanted = Math.min(bytes.length - filled, LONGEST_READ);
      const got = readSync(this.descriptor, bytes, filled, wanted, start + filled);
      if (got === 0) throw new Failure('The file shrank while it was being read.');
      filled += got;
    }
    return bytes;
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

class PipeSource implements Source {
  private readonly rest: AsyncIterator<Buffer>;
  private kept: Buffer[] = [];
  private bytesRead = 0;

  constructor(private readonly stream: Readable) {
    this.rest = stream[Symbol.asyncIterator]();
  }

  get canReplay(): boolean {
    return this.bytesRead <= REPLAY_BYTES;
  }

  async *pieces(): AsyncIterable<Buffer> {
    yield* this.kept;
    for (let next = await this.rest.next(); !next.done; next = await this.rest.next()) {
      this.bytesRead += next.value.length;
      if (this.canReplay) this.kept.push(next.value);
      else this.kept = [];
      yield next.value;
    }
  }

  async seekable(): Promise<Seekable> {
    const pieces: Buffer[] = [];
    for await (const piece of this.pieces()) pieces.push(piece);
    const whole = Buffer.concat(pieces);
    return {
      size: whole.length,
      slice(start, end) {
        const bytes = allocateRange(start, end, whole.length);
        whole.copy(bytes, 0, start, end);
        return bytes;
      },
    };
  }

  close(): void {
    this.stream.destroy();
  }
}

/** Opens a path, or standard input for `-`. */
export function openSource(path: string): Source {
  if (path === '-') return new PipeSource(process.stdin);
  let descriptor: number;
  try {
    descriptor = openSync(path, 'r');
  } catch (error) {
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
    throw new Failure(`Cannot open ${path}: ${reason}.`);
  }
  const stats = fstatSync(descriptor);
  if (stats.isDirectory()) throw new Failure(`Cannot read ${path}: it is a directory.`);
  if (stats.isFile()) return new FileSource(descriptor, stats.size);
  return new PipeSource(createReadStream(path, { fd: descriptor }));
}

/** The first `length` bytes, or all of them if there are fewer. */
export async function headOf(source: Source, length: number): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let total = 0;
  for await (const piece of source.pieces()) {
    pieces.push(piece);
    total += piece.length;
    if (total >= length) break;
  }
  return Buffer.concat(pieces, Math.min(total, length));
}
