import { rangeError, typeError, unusableError } from '../errors.js';
import { formula, magnitudes, minus, type Operand, plus, times } from '../kernels/formula.js';
import { copySource, ElementType, type FloatArray, Operator, type Source } from '../kernels/source.js';
import { finish } from '../kernels/steps.js';
import { checkOptions } from '../options.js';
import { holdsHalves } from './arrow.js';
import { Matrix } from './matrix.js';
import { checkOut, FLOAT_TYPES, materialize, type Stored } from './output.js';
import { checkLength, checkSameShape, describeInput, describeMask, toSource } from './source.js';
import type { ArrayResult, Input, Joined, Mask, Nullability, NullabilityOf } from './types.js';
import { View } from './view.js';

const GREATEST_DEPTH = 1000;
const MASK_TYPES = [ElementType.Uint8, ...FLOAT_TYPES];

type Kind = 'value' | 'mask';
type With<N extends Nullability, I, K extends Kind = 'value'> = Expression<Joined<N, NullabilityOf<I>>, K>;

/** A lazy, element-wise computation. It runs in one pass over memory when it is reduced, scanned or evaluated. */
export class Expression<N extends Nullability = Nullability, K extends Kind = Kind> extends View<
  N extends 'never' ? number : number | null
> {
  /** For the compiler alone. */
  declare readonly types?: { nullability: N; kind: K };
  readonly #depth: number;
  /** A matrix among the operands, whose shape any other must have. */
  readonly #matrix: Matrix | undefined;

  /** @internal */
  constructor(source: Source, depth: number, matrix: Matrix | undefined) {
    if (depth > GREATEST_DEPTH)
      throw rangeError('ERR_SAMEBITS_LIMIT', 'the depth of an expression', `at most ${GREATEST_DEPTH}`, depth);
    super(source);
    this.#depth = depth;
    this.#matrix = matrix;
  }

  /** @internal The expression one step above this one and `other`, the argument that an operand came from. */
  derive<Result>(source: Source, other?: unknown, isAbove = true): Result {
    const isExpression = other instanceof Expression;
    const matrix = isExpression ? other.#matrix : other instanceof Matrix ? other : undefined;
    checkSameShape('the operand', matrix, this.#matrix);
    const depth = Math.max(this.#depth + (isAbove ? 1 : 0), isExpression ? other.#depth + 1 : 0);
    return new Expression(source, depth, this.#matrix ?? matrix) as Result;
  }

  /** @internal */
  operand(other: unknown, name = 'the operand', describe = describeInput): Operand {
    if (describe === describeInput) {
      if (typeof other === 'number') return other;
      if (typeof other !== 'object' || other === null) throw typeError(name, 'a number or an input', other);
    }
    const source = describe(other, name);
    checkLength(name, source.length, 'the expression', this.length);
    return source;
  }

  #compare<Result>(operator: Operator, other: unknown, swapped = false): Result {
    const operand = this.operand(other);
    return this.derive(maskFormula(operator, swapped ? [operand, this.source] : [this.source, operand]), other);
  }

  #asMask(): Source {
    if (this.source.type === ElementType.Uint8) return this.source;
    const expected = 'a comparison, such as expr(flags).ne(0)';
    throw unusableError('ERR_SAMEBITS_TYPE', 'the expression', expected, 'one that gives values');
  }

  #connect<Result>(operator: Operator, other: unknown): Result {
    const operands = [this.#asMask(), this.operand(other, 'the operand', describeMask)];
    return this.derive(maskFormula(operator, operands), other);
  }

  /** `this + other` */
  add<I extends Input | number>(other: I): With<N, I> {
    return this.derive(plus(this.source, this.operand(other)), other);
  }

  /** `this - other` */
  sub<I extends Input | number>(other: I): With<N, I> {
    return this.derive(minus(this.source, this.operand(other)), other);
  }

  /** `this * other` */
  mul<I extends Input | number>(other: I): With<N, I> {
    return this.derive(times(this.source, this.operand(other)), other);
  }

  /** `this / other` */
  div<I extends Input | number>(other: I): With<N, I> {
    return this.derive(formula(Operator.Divide, [this.source, this.operand(other)]), other);
  }

  /** `Math.min(this, other)` */
  min<I extends Input | number>(other: I): With<N, I> {
    return this.derive(formula(Operator.Min, [this.source, this.operand(other)]), other);
  }

  /** `Math.max(this, other)` */
  max<I extends Input | number>(other: I): With<N, I> {
    return this.derive(formula(Operator.Max, [this.source, this.operand(other)]), other);
  }

  /** `-this` */
  neg(): Expression<N, 'value'> {
    return this.derive(times(this.source, -1));
  }

  /** `Math.abs(this)` */
  abs(): Expression<N, 'value'> {
    return this.derive(magnitudes(this.source));
  }

  /** `Math.sqrt(this)` */
  sqrt(): Expression<N, 'value'> {
    return this.derive(formula(Operator.Sqrt, [this.source]));
  }

  /** `this < other` */
  lt<I extends Input | number>(other: I): With<N, I, 'mask'> {
    return this.#compare(Operator.Less, other);
  }

  /** `this <= other` */
  le<I extends Input | number>(other: I): With<N, I, 'mask'> {
    return this.#compare(Operator.LessOrEqual, other);
  }

  /** `this > other` */
  gt<I extends Input | number>(other: I): With<N, I, 'mask'> {
    return this.#compare(Operator.Less, other, true);
  }

  /** `this >= other` */
  ge<I extends Input | number>(other: I): With<N, I, 'mask'> {
    return this.#compare(Operator.LessOrEqual, other, true);
  }

  /** `this === other` */
  eq<I extends Input | number>(other: I): With<N, I, 'mask'> {
    return this.#compare(Operator.Equal, other);
  }

  /** `this !== other` */
  ne<I extends Input | number>(other: I): With<N, I, 'mask'> {
    return this.#compare(Operator.NotEqual, other);
  }

  /** Set where both masks are. */
  and<M extends Mask>(this: Expression<N, 'mask'>, other: M): With<N, M, 'mask'> {
    return this.#connect(Operator.And, other);
  }

  /** Set where either mask is. */
  or<M extends Mask>(this: Expression<N, 'mask'>, other: M): With<N, M, 'mask'> {
    return this.#connect(Operator.Or, other);
  }

  /** Set where the mask is present and unset. */
  not(this: Expression<N, 'mask'>): Expression<N, 'mask'> {
    return this.derive(maskFormula(Operator.Equal, [this.#asMask(), 0]));
  }

  /** Computes the values, into `out` if it is given. A mask gives a `Uint8Array` of ones and zeros. */
  evaluate(options?: { out?: undefined }): ArrayResult<N, K extends 'mask' ? Uint8Array : Float64Array>;
  evaluate<Out extends FloatArray | (K extends 'mask' ? Uint8Array : never)>(options: {
    out: Out;
  }): ArrayResult<N, Out>;
  evaluate(options?: { out?: unknown }): unknown {
    const { out } = checkOptions(options, ['out']);
    const x = toSource(this, 'the expression');
    const types = x.type === ElementType.Uint8 ? MASK_TYPES : FLOAT_TYPES;
    return finish(materialize(x, types[0], checkOut(out, types, x.length) as Stored | undefined));
  }

  /** Computes all the values, and gives them with `null` for nulls. */
  override [Symbol.iterator](): IterableIterator<N extends 'never' ? number : number | null> {
    return (this.evaluate() as Iterable<unknown>)[Symbol.iterator]() as IterableIterator<never>;
  }
}

function maskFormula(operator: Operator, operands: readonly Operand[]): Source {
  const mask = formula(operator, operands);
  mask.type = ElementType.Uint8;
  return mask;
}

/** An expression's values are doubles in one chunk, whatever its operand's are. */
function asDoubles(source: Source): Source {
  if (source.type !== ElementType.Float64 || holdsHalves(source)) return times(source, 1);
  if (source.chunks === undefined && source.panelLength === 0 && source.decimal === undefined) return source;
  const doubles = copySource(source);
  doubles.chunks = undefined;
  doubles.panelLength = 0;
  doubles.decimal = undefined;
  return doubles;
}

/** Starts an expression. Its values are the doubles that the same JavaScript loop gives. */
export function expr<M extends Expression>(values: M): M;
export function expr<I extends Input>(values: I): Expression<NullabilityOf<I>, 'value'>;
export function expr(values: Input): Expression {
  if (values instanceof Expression) return values;
  return new Expression(asDoubles(describeInput(values, 'values')), 0, values instanceof Matrix ? values : undefined);
}

/** `a` where the mask is set, and `b` where it is unset or null. A row is null only if the chosen operand is. */
export function where<M extends Mask, A extends Input | number, B extends Input | number>(
  mask: M,
  a: A,
  b: B,
): Expression<Joined<NullabilityOf<M>, Joined<NullabilityOf<A>, NullabilityOf<B>>>, 'value'> {
  const condition = mask instanceof Expression ? mask : new Expression(describeMask(mask, 'mask'), 0, undefined);
  const operands = [
    mask === condition ? describeMask(mask, 'mask') : condition.source,
    condition.operand(a, 'a'),
    condition.operand(b, 'b'),
  ];
  const chosen = formula(Operator.Where, operands);
  return condition.derive<Expression>(chosen, a).derive(chosen, b, false);
}
