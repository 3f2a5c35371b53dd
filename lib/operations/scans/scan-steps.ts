// `scan` and `cumsum` as steps, for the synchronous functions and the promises alike. Each checks its arguments at once.

import { rangeError, typeError } from '../../errors.js';
import { elementTypeOf } from '../../input/arrays.js';
import { Complex } from '../../input/complex.js';
import { checkOut, deliver, FLOAT_TYPES, givesColumn, isStreamed } from '../../input/output.js';
import { Overlap, overlapWith } from '../../input/overlap.js';
import { toSource } from '../../input/source.js';
import { allocate } from '../../kernels/allocate.js';
import { type Scan, ScanOperator } from '../../kernels/interface/scans.js';
import { bytesFor } from '../../kernels/rows/bitmap.js';
import { exactDecimalScan, integerScan, runningScan, treeScan } from '../../kernels/sliced/scans.js';
import {
  ElementType,
  holdsUnits,
  isBigInteger,
  isInteger,
  isSingle,
  type NumberArray,
  type Source,
} from '../../kernels/source.js';
import { andThen, type Steps } from '../../kernels/steps.js';
import { checkChoice, checkOptions, listOf } from '../../options.js';
import { findOrder, inputFor } from '../../orders/table.js';
import { tree } from '../../orders/tree.js';
import { totalsFitDoubles } from '../../recipes/integers.js';
import type { CumsumRecipe } from '../../recipes/recipe.js';
import { skipsNaN } from '../reductions/request.js';
import { runningTotalSteps } from '../windows/slide.js';
import { monoidScanSteps } from './monoid.js';
import { checkExclusive, checkHeads, type UncheckedOptions } from './options.js';
import { canLeaveRange, redoOutOfRange } from './overflow.js';

const SCAN_OPTIONS = ['exclusive', 'heads', 'nan', 'out'];
const CUMSUM_OPTIONS = ['order', 'heads', 'nan', 'out'];
// By ScanOperator.
const OPERATOR_NAMES = ['add', 'mul', 'min', 'max'];
const SCAN_RECIPE: CumsumRecipe = { ...tree.cumsum, redoesOverflow: true };

/** A scan with its arguments settled. */
interface Request {
  readonly x: Source;
  readonly heads: Source | undefined;
  readonly operator: ScanOperator;
  readonly recipe: CumsumRecipe;
  readonly exclusive: boolean;
  readonly type: ElementType;
  readonly out: NumberArray | undefined;
}

/** A request with a place for its outputs. */
interface Job extends Scan, Request {
  /** What `canLeaveRange` has said, if it had to be asked beforehand. */
  readonly canLeave: boolean | undefined;
}

function overflowError({ x }: Scan): RangeError {
  const expected = `within the range of a ${x.type === ElementType.Uint64 ? 'BigUint64Array' : 'BigInt64Array'}`;
  return rangeError('ERR_SAMEBITS_OVERFLOW', 'every running total of values', expected, 'one outside it');
}

/** Gives true if a step may have left the range of doubles. */
function compute(job: Job): Steps<unknown> {
  const { x, operator, recipe } = job;
  if (operator !== ScanOperator.Add) return treeScan(job, operator);
  if (x.decimal !== undefined) return exactDecimalScan(job);
  if (isInteger(x)) return totalsFitDoubles(x, x.length) ? treeScan(job, operator) : integerScan(job, overflowError);
  if (recipe.isTree) return treeScan(job, operator);
  return runningScan(job, recipe.single === 'steps' && isSingle(x), recipe.initial ?? 0);
}

/** Finds a bad element among the heads, or an overflow, before `out` is written. */
function* computeOnceSafe(job: Job): Steps<unknown> {
  yield* givesColumn(job.heads);
  if (job.type > ElementType.Float32) yield* compute({ ...job, values: undefined });
  return yield* compute(job);
}

/** The outputs, with those redone that a step out of range has spoilt. */
function* mended(job: Job): Steps<NumberArray> {
  const { x, operator, canLeave } = job;
  if (!(canLeave ?? (yield* canLeaveRange(x, operator)))) return job.values as NumberArray;
  // Floats do not show which those are, since a double that stands may round to 0 or an infinity.
  const type = ElementType.Float64;
  const doubles = job.type === type ? job : { ...job, type, values: allocate(type, x.length), streaming: false };
  if (doubles !== job) yield* compute(doubles);
  yield* redoOutOfRange(doubles, operator);
  return doubles.values as NumberArray;
}

function deliverOutputs(outputs: NumberArray, { validity, out, x }: Job): Steps<unknown> {
  return deliver(outputs, validity, out, x);
}

function conclude(leftRange: unknown, job: Job): Steps<unknown> {
  if (leftRange && job.recipe.redoesOverflow) return andThen(mended(job), deliverOutputs, job);
  return deliverOutputs(job.values as NumberArray, job);
}

function runInto(request: Request, isColumn: boolean, overlap: Overlap, canLeave?: boolean): Steps<unknown> {
  const { x, heads, operator, recipe, exclusive, type, out } = request;
  const values = overlap === Overlap.Other ? allocate(type, x.length) : (out as NumberArray);
  const validity = isColumn ? new Uint8Array(bytesFor(x.length)) : undefined;
  const blank = isColumn ? 0 : recipe.fillsSkipped ? undefined : Number.NaN;
  const streaming = isStreamed(type, x.length, overlap);
  const job = { x, heads, operator, recipe, exclusive, type, out, blank, values, validity, streaming, canLeave };
  const canFail = values === out && (heads?.nullable || type > ElementType.Float32);
  return andThen(canFail ? computeOnceSafe(job) : compute(job), conclude, job);
}

/** An output can be redone only from an input that is still there. */
function runInPlaceIfSafe(request: Request, isColumn: boolean): Steps<unknown> {
  return andThen(canLeaveRange(request.x, request.operator), (canLeave) =>
    runInto(request, isColumn, canLeave ? Overlap.Other : Overlap.InPlace, canLeave),
  );
}

function run(isColumn: boolean, request: Request): Steps<unknown> {
  const overlap = overlapWith(request.out, request.x, request.heads);
  if (overlap === Overlap.InPlace && request.recipe.redoesOverflow) return runInPlaceIfSafe(request, isColumn);
  return runInto(request, isColumn, overlap);
}

function begin(
  x: Source,
  operator: ScanOperator,
  recipe: CumsumRecipe,
  exclusive: boolean,
  heads: unknown,
  given: unknown,
): Steps<unknown> {
  const keepsType = isSingle(x) ? recipe.single !== undefined : isBigInteger(x) && operator === ScanOperator.Add;
  const out = checkOut(given, keepsType ? [x.type] : recipe.asWindows ? [ElementType.Float64] : FLOAT_TYPES, x.length);
  const type = out !== undefined ? (elementTypeOf(out) as ElementType) : keepsType ? x.type : ElementType.Float64;
  const request = { x, heads: checkHeads(heads, x), operator, recipe, exclusive, type, out };
  return andThen(givesColumn(x), run, request);
}

function checkOperator(operator: unknown): ScanOperator {
  if (typeof operator !== 'string')
    throw typeError('operator', `one of ${listOf(OPERATOR_NAMES)}, or a monoid`, operator);
  return OPERATOR_NAMES.indexOf(checkChoice('operator', operator, OPERATOR_NAMES));
}

export function scanSteps(values: unknown, operator: unknown, options: UncheckedOptions): Steps<unknown> {
  if (typeof operator === 'object' && operator !== null) return monoidScanSteps(values, operator, options);
  const index = checkOperator(operator);
  const { exclusive, heads, nan, out } = checkOptions(options, SCAN_OPTIONS);
  const x = inputFor(tree, 'cumsum', toSource(values, 'values'), skipsNaN(nan));
  return begin(x, index, SCAN_RECIPE, checkExclusive(exclusive), heads, out);
}

export function cumsumSteps(values: unknown, options: UncheckedOptions): Steps<unknown> {
  if (values instanceof Complex) return values.operations.cumsum(values, options);
  const { order: name, heads, nan, out } = checkOptions(options, CUMSUM_OPTIONS);
  const order = findOrder('cumsum', name);
  const x = inputFor(order, 'cumsum', toSource(values, 'values'), skipsNaN(nan));
  const { asWindows } = order.cumsum;
  if (asWindows && !holdsUnits(x)) return runningTotalSteps(x, asWindows, { heads: checkHeads(heads, x), out });
  return begin(x, ScanOperator.Add, order.cumsum, false, heads, out);
}
