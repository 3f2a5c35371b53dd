const HALF_WIDTH = 10;

/** A scale in ulps with the exact sum at its middle. */
export class NumberLine {
  /** Ulps from the middle to either end. */
  private readonly reach: number;

  constructor(offsets: readonly number[]) {
    this.reach = Math.max(1, ...offsets.filter(Number.isFinite).map(Math.abs));
  }

  heading(): string {
    const [left, right] = [formatUlps(-this.reach), formatUlps(this.reach)];
    return `${left.padEnd(HALF_WIDTH)}0${right.padStart(HALF_WIDTH)}`;
  }

  /** The line with `mark` at an offset, or with an arrow at the end beyond which it lies. */
  draw(offset: number, mark: string): string {
    const cells = [...`${'-'.repeat(HALF_WIDTH)}|${'-'.repeat(HALF_WIDTH)}`];
    if (Math.abs(offset) > this.reach) cells[offset < 0 ? 0 : cells.length - 1] = offset < 0 ? '<' : '>';
    else if (!Number.isNaN(offset)) {
      // Rounding away from the middle keeps it for results that equal the exact sum.
      cells[HALF_WIDTH + Math.sign(offset) * Math.ceil((Math.abs(offset) / this.reach) * HALF_WIDTH)] = mark;
    }
    return cells.join('');
  }
}

export function formatUlps(ulps: number): string {
  if (Number.isNaN(ulps)) return '';
  return (ulps > 0 ? '+' : '') + (Math.abs(ulps) < 1e6 ? String(ulps) : ulps.toExponential(1).replace('e+', 'e'));
}
