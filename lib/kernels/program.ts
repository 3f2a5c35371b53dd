// Compiles a formula to the steps that both interpreters run.

import type { FormulaOperand } from './formula.js';
import { type CompilerNote, type Formula, Operator, type Program, type Source } from './source.js';

export const CONSTANT_SLOT = -1;
const MOST_OPERANDS = 4;

/** The operands of a Linear step. */
interface LinearTerms {
  count: number;
  readonly operands: FormulaOperand[];
  readonly factors: number[];
}

let compilations = 0;

// Compilations do not nest, so they share these. Here and below, −0 makes an array one of doubles from the start. V8
// would otherwise convert each new one when it meets its first fraction, which takes longer than all the rest.
const words = [-0];
const freeRegisters: number[] = [];

class Compiler implements Program {
  readonly columns: Source[];
  readonly steps: number[];
  stepCount = 0;
  operationCount = 0;
  private readonly compilation = ++compilations;
  private wordCount = 0;
  private columnCount = 0;
  private freeCount = 0;
  private registerCount = 0;
  private readonly load: Operator;

  constructor(root: Source, load = Operator.Load) {
    this.load = load;
    this.countReads(root);
    this.columns = new Array(this.columnCount);
    this.columnCount = 0;
    this.compile(root);
    this.steps = words.slice(0, this.wordCount);
  }

  private countReads(source: Source): void {
    if (source.note?.compilation === this.compilation) {
      source.note.reads++;
      return;
    }
    source.note = { compilation: this.compilation, reads: 1, register: -1 };
    if (source.formula === undefined) {
      this.columnCount++;
      return;
    }
    this.operationCount++;
    const { operands } = source.formula;
    for (let k = 0; k < operands.length; k++) {
      const operand = operands[k];
      if (typeof operand !== 'number') this.countReads(operand);
    }
  }

  /** The operand's formula, if it is Linear and nothing else needs its value. */
  private fusible(operand: FormulaOperand): Formula | undefined {
    if (typeof operand === 'number' || operand.formula?.operator !== Operator.Linear) return undefined;
    const note = operand.note as CompilerNote;
    return note.reads === 1 && note.register < 0 ? operand.formula : undefined;
  }

  /** Flattens scalings, and sums on the left. Neither moves a bracket or drops a rounding. */
  private addTerms(linear: Formula, room: number, terms: LinearTerms): void {
    const count = linear.operands.length;
    for (let k = 0; k < count; k++) {
      let operand = linear.operands[k];
      let factor = (linear.factors as number[])[k];
      const inner = this.fusible(operand);
      const innerRoom = room - (count - 1);
      if (inner?.operands.length === 1 && (Math.abs(factor) === 1 || Math.abs((inner.factors as number[])[0]) === 1)) {
        operand = inner.operands[0];
        factor *= (inner.factors as number[])[0];
      } else if (inner !== undefined && k === 0 && factor === 1 && inner.operands.length <= innerRoom) {
        this.addTerms(inner, innerRoom, terms);
        continue;
      }
      terms.operands[terms.count] = operand;
      terms.factors[terms.count++] = factor;
    }
  }

  private compile(source: Source): void {
    const note = source.note as CompilerNote;
    if (note.register >= 0) return;
    const { formula } = source;
    if (formula === undefined) {
      note.register = this.emitLoad(source);
    } else if (formula.operator === Operator.Linear) {
      const terms = { count: 0, operands: [source, source, source, source], factors: [-0, -0, -0, -0] };
      this.addTerms(formula, MOST_OPERANDS, terms);
      note.register = this.emit(Operator.Linear, terms.count, terms.operands, terms.factors);
    } else {
      note.register = this.emit(formula.operator, formula.operands.length, formula.operands, undefined);
    }
  }

  private emitLoad(column: Source): number {
    const targetAt = this.beginStep(this.load, 1);
    this.putOperand(this.columnCount, 0);
    this.columns[this.columnCount++] = column;
    return this.endStep(targetAt);
  }

  private emit(
    operator: Operator,
    count: number,
    operands: readonly FormulaOperand[],
    factors: number[] | undefined,
  ): number {
    for (let k = 0; k < count; k++) {
      const operand = operands[k];
      if (typeof operand !== 'number') this.compile(operand);
    }
    const targetAt = this.beginStep(operator, count);
    for (let k = 0; k < count; k++) {
      const operand = operands[k];
      const factor = factors === undefined ? 1 : factors[k];
      if (typeof operand === 'number') {
        this.putOperand(CONSTANT_SLOT, factor * operand);
        continue;
      }
      const note = operand.note as CompilerNote;
      this.putOperand(note.register, factor);
      // Steps work row by row, so the target may be an operand that is not needed again.
      if (--note.reads === 0) freeRegisters[this.freeCount++] = note.register;
    }
    return this.endStep(targetAt);
  }

  /** Gives the place of the target, which is chosen once the operands have been put. */
  private beginStep(operator: Operator, count: number): number {
    const at = this.wordCount;
    words[at] = operator;
    words[at + 1] = 0;
    words[at + 2] = count;
    this.wordCount = at + 3;
    return at + 1;
  }

  private putOperand(slot: number, number: number): void {
    words[this.wordCount++] = slot;
    words[this.wordCount++] = number;
  }

  private endStep(targetAt: number): number {
    const target = this.freeCount > 0 ? freeRegisters[--this.freeCount] : this.registerCount++;
    words[targetAt] = target;
    this.stepCount++;
    return target;
  }
}

/** The program that yields a source's rows. For stored rows it is a single Load. */
export function programOf(source: Source): Program {
  if (source.formula === undefined) return new Compiler(source);
  const { inLanes } = source.formula;
  source.formula.program ??= inLanes === undefined ? new Compiler(source) : new Compiler(inLanes, Operator.LoadSingle);
  return source.formula.program;
}

/** The stored sources that a source reads. */
export function storedSourcesOf(source: Source): readonly Source[] {
  return source.formula === undefined ? [source] : programOf(source).columns;
}
