import { rangeError, unusableError } from '../errors.js';
import { formula, magnitudes, maskFormula, times } from '../kernels/formula.js';
import {
  checkPrecision,
  IN_FLOAT32,
  IN_FLOAT64,
  PRECISION_OPTIONS,
  type Precision,
  type PrecisionOptions,
} from '../kernels/precision.js';
import {
  copySource,
  ElementType,
  type FloatArray,
  isHalf,
  newSource,
  Operator,
  type Source,
} from '../kernels/source.js';
import { finish } from '../kernels/steps.js';
import { checkOptions } from '../options.js';
import { type Argument, checkPaired, kindError, lengthOf, numbers, numbersOf, toArgument } from './arguments.js';
import type { ArrayResult } from './column.js';
import { blankRows, compare, membership, millisecondsBetween, type Relation } from './comparisons.js';
import { type Addend, asDouble, signedSum } from './differences.js';
import { checkOut, FLOAT_TYPES, materialize, type Stored } from './output.js';
import { describeInput, describeMask, toSource } from './source.js';
import type { Input, Joined, Mask, Nullability, NullabilityOf, TextInput, TimeInput } from './types.js';
import { View } from './view.js';

const GREATEST_DEPTH = 1000;
const MASK_TYPES = [ElementType.Uint8, ...FLOAT_TYPES];
const EVALUATE_OPTIONS = ['out'];
const OPERAND = 'the operand';
const SELF = 'the expression';

/** What an expression gives: doubles, a mask, or the results of Float32 steps. */
export type Kind = 'value' | 'mask' | 'float32';
export type ArrayOf<K extends Kind> = { value: Float64Array; mask: Uint8Array; float32: Float32Array }[K];
/** The kind of a step of arithmetic. */
type Stepped<K extends Kind> = K extends 'float32' ? 'float32' : 'value';
type With<N extends Nullability, I, K extends Kind> = Expression<Joined<N, NullabilityOf<I>>, K>;
type Numeric = Input | readonly (boolean | null | undefined)[] | number | bigint;
type Timely = Numeric | TimeInput | Date;
/** A string is compared with text, or as a decimal with decimals. */
type Comparable = Timely | string;

/** A lazy, element-wise computation. It runs in one pass over memory when it is reduced, scanned or evaluated. */
export class Expression<N extends Nullability = Nullability, K extends Kind = 'value' | 'mask'> extends View<
  N extends 'never' ? number : number | null
> {
  /** For the compiler alone. */
  declare readonly types?: { nullability: N; kind: K };
  /** The rows as they were given, before they are rounded to doubles. */
  readonly #operand: Argument;
  readonly #depth: number;
  readonly #precision: Precision;

  /** @internal */
  constructor(operand: Argument, depth: number, precision = IN_FLOAT64) {
    if (depth > GREATEST_DEPTH) throw depthError(depth);
    super(rowsOf(operand, precision));
    this.#operand = operand;
    this.#depth = depth;
    this.#precision = precision;
  }

  /** @internal */
  override get source(): Source {
    if (typeof numbersOf(this.#operand, SELF) === 'object') return super.source;
    throw unusableError('ERR_SAMEBITS_TYPE', SELF, 'one with an input among its operands', 'a constant');
  }

  /** @internal */
  static where(mask: unknown, a: unknown, b: unknown): Expression {
    const condition = describeMask(mask, 'mask');
    const self = mask instanceof Expression ? mask : new Expression(numbers(condition), 0);
    const [x, y] = [self.#pairWith(a, 'a'), self.#pairWith(b, 'b')];
    checkPaired('b', y, 'a', x);
    const chosen = formula(Operator.Where, [condition, asDouble(numbersOf(x, 'a')), asDouble(numbersOf(y, 'b'))]);
    return new Expression(numbers(chosen), 1 + Math.max(self.#depth, Expression.#depthOf(a), Expression.#depthOf(b)));
  }

  /** @internal */
  static withPrecision(start: Expression<Nullability, Kind>, precision: Precision): Expression<Nullability, Kind> {
    const values = numbersOf(start.#operand, 'values');
    if (precision === start.#precision) return start;
    const operand =
      typeof values === 'object' && precision === IN_FLOAT64 ? times(values, 1) : precision.operand(values);
    return new Expression(numbers(operand), start.#depth, precision);
  }

  static #depthOf(input: unknown): number {
    return input instanceof Expression ? input.#depth : 0;
  }

  #pairWith(other: unknown, name = OPERAND): Argument {
    const operand = other instanceof Expression ? other.#operand : toArgument(other, name);
    checkPaired(name, operand, SELF, this.#operand);
    return this.#precision === IN_FLOAT64 ? operand : numbers(this.#precision.operand(numbersOf(operand, name)));
  }

  /** The expression one step above this one and `other`, the argument that an operand came from. */
  #derive<Result>(value: Source | number, other?: unknown, precision = IN_FLOAT64): Result {
    return new Expression(numbers(value), 1 + Math.max(this.#depth, Expression.#depthOf(other)), precision) as Result;
  }

  /** `build` gets at least one source. Constants alone are worked out at once, as a single row. */
  #compute<Result>(build: (a: Addend, b: Addend) => Source, operand: Argument, other?: unknown): Result {
    const a = numbersOf(this.#operand, SELF);
    const b = numbersOf(operand, OPERAND);
    const precision = this.#precision;
    if (typeof a === 'object' || typeof b === 'object')
      return this.#derive(precision.step(build(a, b)), other, precision);
    const row = build(describeInput([a], SELF), b);
    const [value] = finish(materialize(row, ElementType.Float64, undefined)) as Float64Array;
    return this.#derive(precision.operand(value), undefined, precision);
  }

  #unary<Result>(build: (x: Source) => Source): Result {
    return this.#compute((x) => build(x as Source), numbers(0));
  }

  #binary<Result>(operator: Operator, other: unknown): Result {
    return this.#compute((a, b) => formula(operator, [asDouble(a), asDouble(b)]), this.#pairWith(other), other);
  }

  #compare<Result>(relation: Relation, other: unknown): Result {
    const isFlag = typeof other === 'boolean' && (relation === 'eq' || relation === 'ne');
    const operand = this.#pairWith(isFlag ? Number(other) : other);
    return this.#derive(compare(this.#operand, relation, operand, OPERAND), other);
  }

  #asMask(): Source {
    if (this.source.type === ElementType.Uint8) return this.source;
    throw unusableError('ERR_SAMEBITS_TYPE', SELF, 'a comparison, such as expr(flags).ne(0)', 'one that gives values');
  }

  #connect<Result>(operator: Operator, other: unknown): Result {
    const operands = [this.#asMask(), describeMask(other, OPERAND)];
    checkPaired(OPERAND, numbers(operands[1]), SELF, this.#operand);
    return this.#derive(maskFormula(operator, operands), other);
  }

  /** `this + other`. Integers are not rounded first. */
  add<I extends Numeric>(other: I): With<N, I, Stepped<K>> {
    return this.#compute(sum, this.#pairWith(other), other);
  }

  /** `this - other`. Integers are not rounded first, and times give the milliseconds between them. */
  sub<I extends Timely>(other: I): With<N, I, Stepped<K>> {
    const [own, operand] = [this.#operand, this.#pairWith(other)];
    if (own.kind !== 'times' && operand.kind !== 'times') return this.#compute(difference, operand, other);
    const blank = blankRows(own, operand);
    if (blank !== undefined) return this.#derive(blank, other);
    if (own.kind !== 'times') throw kindError(OPERAND, 'a number or numbers, like the expression', operand);
    if (operand.kind !== 'times') throw kindError(OPERAND, 'a Date, dates or times, like the expression', operand);
    const areConstant = typeof own.value === 'number' && typeof operand.value === 'number';
    return this.#derive(
      areConstant ? Number(own.value) - Number(operand.value) : millisecondsBetween(own, operand),
      other,
    );
  }

  /** `this * other` */
  mul<I extends Numeric>(other: I): With<N, I, Stepped<K>> {
    return this.#compute(product, this.#pairWith(other), other);
  }

  /** `this / other` */
  div<I extends Numeric>(other: I): With<N, I, Stepped<K>> {
    return this.#binary(Operator.Divide, other);
  }

  /** `Math.min(this, other)` */
  min<I extends Numeric>(other: I): With<N, I, Stepped<K>> {
    return this.#binary(Operator.Min, other);
  }

  /** `Math.max(this, other)` */
  max<I extends Numeric>(other: I): With<N, I, Stepped<K>> {
    return this.#binary(Operator.Max, other);
  }

  /** `-this` */
  neg(): Expression<N, Stepped<K>> {
    return this.#unary((x) => times(x, -1));
  }

  /** `Math.abs(this)` */
  abs(): Expression<N, Stepped<K>> {
    return this.#unary(magnitudes);
  }

  /** `Math.sqrt(this)` */
  sqrt(): Expression<N, Stepped<K>> {
    return this.#unary((x) => formula(Operator.Sqrt, [x]));
  }

  /** `this < other` */
  lt<I extends Comparable>(other: I): With<N, I, 'mask'> {
    return this.#compare('lt', other);
  }

  /** `this <= other` */
  le<I extends Comparable>(other: I): With<N, I, 'mask'> {
    return this.#compare('le', other);
  }

  /** `this > other` */
  gt<I extends Comparable>(other: I): With<N, I, 'mask'> {
    return this.#compare('gt', other);
  }

  /** `this >= other` */
  ge<I extends Comparable>(other: I): With<N, I, 'mask'> {
    return this.#compare('ge', other);
  }

  /** `this === other` */
  eq<I extends Comparable | boolean>(other: I): With<N, I, 'mask'> {
    return this.#compare('eq', other);
  }

  /** `this !== other` */
  ne<I extends Comparable | boolean>(other: I): With<N, I, 'mask'> {
    return this.#compare('ne', other);
  }

  /** Set where the row equals one of `values`. */
  isIn(values: readonly (string | number | bigint | Date)[]): Expression<N, 'mask'> {
    const isRounded = this.#precision === IN_FLOAT32 && Array.isArray(values);
    const listed = isRounded ? values.map((value) => (typeof value === 'number' ? Math.fround(value) : value)) : values;
    return this.#derive(membership(this.#operand, listed));
  }

  /** Set where both masks are. As in SQL, null and false is false. */
  and<M extends Mask>(this: Expression<N, 'mask'>, other: M): With<N, M, 'mask'> {
    return this.#connect(Operator.And, other);
  }

  /** Set where either mask is. As in SQL, null or true is true. */
  or<M extends Mask>(this: Expression<N, 'mask'>, other: M): With<N, M, 'mask'> {
    return this.#connect(Operator.Or, other);
  }

  /** Set where the mask is unset, and null where it is null. */
  not(this: Expression<N, 'mask'>): Expression<N, 'mask'> {
    return this.#derive(maskFormula(Operator.Equal, [this.#asMask(), 0]));
  }

  /** Computes the values, into `out` if it is given. A mask gives a `Uint8Array` of ones and zeros. */
  evaluate(options?: { out?: undefined }): ArrayResult<N, ArrayOf<K>>;
  evaluate<Out extends FloatArray | (K extends 'mask' ? Uint8Array : never)>(options: {
    out: Out;
  }): ArrayResult<N, Out>;
  evaluate(options?: { out?: unknown }): unknown {
    const { out } = checkOptions(options, EVALUATE_OPTIONS);
    const x = toSource(this, SELF);
    const types = x.type === ElementType.Uint8 ? MASK_TYPES : FLOAT_TYPES;
    return finish(materialize(x, x.type, checkOut(out, types, x.length) as Stored | undefined));
  }

  /** Computes all the values, and gives them with `null` for nulls. */
  override [Symbol.iterator](): IterableIterator<N extends 'never' ? number : number | null> {
    return (this.evaluate() as Iterable<unknown>)[Symbol.iterator]() as IterableIterator<never>;
  }
}

/** Text, which can only be compared with strings. */
export interface TextExpression<N extends Nullability = Nullability> {
  readonly length: number;
  eq(text: string): Expression<N, 'mask'>;
  ne(text: string): Expression<N, 'mask'>;
  isIn(texts: readonly string[]): Expression<N, 'mask'>;
}

/** Dates or timestamps, which can be compared and subtracted. */
export type TimeExpression<N extends Nullability = Nullability> = Pick<
  Expression<N, 'value'>,
  'length' | 'sub' | 'isIn' | Relation
>;

function depthError(depth: number): RangeError {
  return rangeError('ERR_SAMEBITS_LIMIT', 'the depth of an expression', `at most ${GREATEST_DEPTH}`, depth);
}

const sum = (a: Addend, b: Addend): Source => signedSum(a, 1, b);
const difference = (a: Addend, b: Addend): Source => signedSum(a, -1, b);

function product(a: Addend, b: Addend): Source {
  return typeof a === 'object' ? times(a, asDouble(b)) : times(b as Source, Number(a));
}

/** An expression's values have its own precision and one chunk, whatever its operand's are. Times and text give only a length. */
function rowsOf(operand: Argument, precision: Precision): Source {
  if (operand.kind !== 'numbers' || typeof operand.value !== 'object')
    return newSource(ElementType.Float64, lengthOf(operand), []);
  const source = operand.value;
  if (source.formula !== undefined) return source;
  if (source.type !== ElementType.Float64 || isHalf(source)) return precision.step(times(source, 1));
  if (source.chunks === undefined && source.panelLength === 0 && source.decimal === undefined) return source;
  const doubles = copySource(source);
  doubles.chunks = undefined;
  doubles.panelLength = 0;
  doubles.decimal = undefined;
  return doubles;
}

function startFrom(values: unknown): Expression {
  const isOperand = typeof values === 'number' || typeof values === 'bigint' || (typeof values === 'object' && values);
  return new Expression(isOperand ? toArgument(values, 'values') : numbers(describeInput(values, 'values')), 0);
}

type Doubles<I> = Expression<NullabilityOf<I>, 'value'>;

/** Starts an expression. Its values are the doubles that the same JavaScript loop gives. */
export function expr<M extends Expression<Nullability, Kind>>(values: M): M;
export function expr<I extends Numeric>(values: I, options?: { precision?: 'float64' }): Doubles<I>;
/** Starts an expression that rounds every operand and every step to Float32. */
export function expr<I extends Numeric>(
  values: I,
  options: { precision: 'float32' },
): Expression<NullabilityOf<I>, 'float32'>;
export function expr<I extends Numeric>(
  values: I,
  options: PrecisionOptions,
): Doubles<I> | Expression<NullabilityOf<I>, 'float32'>;
export function expr<I extends TextInput>(values: I): TextExpression<NullabilityOf<I>>;
export function expr<I extends TimeInput | Date>(values: I): TimeExpression<NullabilityOf<I>>;
export function expr(values: unknown, options?: PrecisionOptions): unknown {
  // `map` passes an index, which is no mistake of the caller's.
  const { precision } = checkOptions(typeof options === 'number' ? undefined : options, PRECISION_OPTIONS);
  const start = values instanceof Expression ? values : startFrom(values);
  return precision === undefined ? start : Expression.withPrecision(start, checkPrecision(precision));
}

/** `a` where the mask is set, and `b` where it is unset or null. A row is null only if the chosen operand is. */
export function where<M extends Mask, A extends Numeric, B extends Numeric>(
  mask: M,
  a: A,
  b: B,
): Expression<Joined<NullabilityOf<M>, Joined<NullabilityOf<A>, NullabilityOf<B>>>, 'value'> {
  return Expression.where(mask, a, b) as Expression<never, 'value'>;
}
