import { TEXT_SLACK, type Unread } from '../../kernels/native/text.js';
import type { Bytes, Seekable } from '../bytes.js';
import { isUtf8File, textOf } from './decode.js';

/** Some UTF-8, and how many bytes of the input have been read with it. */
type Piece = readonly [text: Buffer, bytesRead: number];

const NO_BYTES: Buffer = Buffer.alloc(0);

async function* storedPieces(bytes: Bytes): AsyncIterator<Piece> {
  let bytesRead = 0;
  for await (const piece of bytes.pieces()) {
    bytesRead += piece.length;
    yield [piece, bytesRead];
  }
}

async function* decodedPieces(bytes: Bytes, encoding: string | undefined): AsyncIterator<Piece> {
  for await (const { text, bytesRead } of textOf(bytes, encoding)) yield [Buffer.from(text), bytesRead];
}

/** The next bytes of a file or stream, as UTF-8, in one buffer that is used again and again. */
export class TextWindow {
  /** The offset in the text of the first byte that is not yet consumed. */
  position = 0;
  /** How many bytes from there on are held. */
  held = 0;
  /** Whether they reach the end of the input. */
  holdsEnd = false;
  private buffer = NO_BYTES;
  private start = 0;
  private piece = NO_BYTES;
  private bytesRead = 0;

  private constructor(
    private readonly size: number | undefined,
    private readonly file: Seekable | undefined,
    private readonly pieces: AsyncIterator<Piece>,
  ) {}

  static async open(bytes: Bytes, encoding: string | undefined): Promise<TextWindow> {
    if (!(await isUtf8File(bytes, encoding)))
      return new TextWindow(bytes.size, undefined, decodedPieces(bytes, encoding));
    const file = bytes.descriptor === undefined ? undefined : await bytes.seekable();
    const window = new TextWindow(bytes.size, file, storedPieces(bytes));
    const byteOrderMark = Buffer.from('\ufeff');
    await window.fill(byteOrderMark.length);
    if (window.view(byteOrderMark.length).equals(byteOrderMark)) window.consume(byteOrderMark.length);
    return window;
  }

  /** The bytes from `position` on, of which only the first `held` mean anything. */
  get text(): Buffer {
    return this.buffer.subarray(this.start);
  }

  /** The share of the input that has been read, if its size is known. */
  get progress(): number | undefined {
    return this.size && Math.min(1, (this.file ? this.position + this.held : this.bytesRead) / this.size);
  }

  /** Of a stream: its bytes up to `length` from `position`. In another encoding than UTF-8, that is an estimate. */
  streamedBefore(length: number): number {
    return this.bytesRead - this.piece.length - (this.held - length);
  }

  /** At most `length` of the bytes that are held. */
  view(length: number): Buffer {
    return this.buffer.subarray(this.start, this.start + Math.min(length, this.held));
  }

  consume(length: number): void {
    this.start += length;
    this.position += length;
    this.held -= length;
  }

  /** Holds at least `length` bytes, or all that are left. */
  async fill(length: number): Promise<void> {
    const { file } = this;
    if (this.holdsEnd || this.held >= length) return;
    if (file) {
      const wanted = Math.min(length, file.size - this.position);
      this.reserve(wanted);
      file.readInto(this.text.subarray(this.held, wanted), this.position + this.held);
      this.held = wanted;
      this.holdsEnd = wanted < length;
      return;
    }
    while (this.held < length && !this.holdsEnd) {
      const count = Math.min(this.piece.length, length - this.held);
      this.reserve(this.held + count);
      this.held += this.piece.copy(this.buffer, this.start + this.held, 0, count);
      this.piece = this.piece.subarray(count);
      if (this.held === length) return;
      const next = await this.pieces.next();
      if (next.done) this.holdsEnd = true;
      else [this.piece, this.bytesRead] = next.value;
    }
  }

  /** Makes room for `length` bytes, if a kernel could read the missing ones itself. Its caller then sets `held`. */
  leaveUnread(length: number): Unread | undefined {
    const { file, held, position } = this;
    if (file?.descriptor === undefined || held >= length || position + length > file.size) return undefined;
    this.reserve(length);
    return { descriptor: file.descriptor, position: position + held, from: held };
  }

  async close(): Promise<void> {
    await this.pieces.return?.();
  }

  private reserve(length: number): void {
    const needed = length + TEXT_SLACK;
    if (this.start + needed <= this.buffer.length) return;
    // Moving more than has been consumed would take quadratic time.
    const canMove = needed <= this.buffer.length && this.held <= this.start;
    const buffer = canMove ? this.buffer : Buffer.allocUnsafeSlow(Math.max(needed, 2 * this.held + TEXT_SLACK));
    this.buffer.copy(buffer, 0, this.start, this.start + this.held);
    this.buffer = buffer;
    this.start = 0;
  }
}
