// The stored bytes of a leaf's pages, in few reads and in memory that is used again.

import type { Seekable } from '../bytes.js';
import { Reusable } from '../stored/reusable.js';
import { NO_BYTES } from '../stored/vector.js';

export class ChunkBytes {
  /** The memory of the reads whose bytes may still be needed, from the oldest. */
  private readonly used: Reusable[] = [];
  private readonly spare: Reusable[] = [];
  private held: Uint8Array = NO_BYTES;
  private file: Seekable | undefined;
  private start = 0;

  /** That of the bytes which were taken last. */
  get memory(): Reusable {
    return this.used[this.used.length - 1];
  }

  /** `length` bytes of a file. If they have to be read, so are those that follow, up to `wanted` in all. */
  take(file: Seekable, start: number, length: number, wanted: number): Uint8Array {
    if (file !== this.file || start < this.start || start + length > this.start + this.held.length) {
      const memory = this.spare.shift() ?? new Reusable({ willVary: true });
      this.used.push(memory);
      this.held = memory.take(Math.max(length, Math.min(wanted, file.size - start)));
      this.file = file;
      this.start = start;
      file.readInto(this.held, start);
    }
    return this.held.subarray(start - this.start, start - this.start + length);
  }

  /** Gives up all that was read before `memory` was. */
  releaseUpTo(memory: Reusable): void {
    while (this.used[0] !== memory) this.spare.push(this.used.shift() as Reusable);
  }
}
