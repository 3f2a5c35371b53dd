const QUIET_MS = 400;
const REDRAW_MS = 100;
const BAR_WIDTH = 24;

/** A progress bar on standard error. It shows only on a terminal, and only once reading has taken a while. */
export class Progress {
  private nextDraw = Date.now() + QUIET_MS;
  private rows = 0;
  private drawn = false;

  advance(rows: number, share?: number): void {
    this.rows += rows;
    if (Date.now() < this.nextDraw || !process.stderr.isTTY) return;
    this.nextDraw = Date.now() + REDRAW_MS;
    const bar =
      share === undefined
        ? ''
        : `[${'#'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '-')}] ${Math.floor(share * 100)}%  `;
    this.clear();
    process.stderr.write(`${bar}${this.rows.toLocaleString('en-US')} rows`);
    this.drawn = true;
  }

  clear(): void {
    if (!this.drawn) return;
    process.stderr.cursorTo(0);
    process.stderr.clearLine(0);
  }
}
