import {
  KeyError,
  TypeError,
  ValueError,
  WholeFloat,
  entriesOf,
  isRecord,
  repr,
  tooLarge,
  typeName,
} from "./errors.js";

export function unboxed(value: any): any {
  return value instanceof WholeFloat ? value.value : value;
}

export function truthy(value: any): boolean {
  if (typeof value === "number") return value !== 0;
  if (value instanceof WholeFloat) return value.value !== 0;
  if (Array.isArray(value) || value instanceof Uint8Array) return value.length > 0;
  if (value instanceof Map || value instanceof Set) return value.size > 0;
  return isRecord(value) ? Object.keys(value).length > 0 : Boolean(value) && !value.isZero;
}

export function or<A, B>(first: A, second: () => B): NonNullable<A> | B {
  return truthy(first) ? first! : second();
}

export function and<A, B>(first: A, second: () => B): A | B {
  return truthy(first) ? second() : first;
}

/** Unlike `??`, it keeps a null that is there. */
export function either<A, B>(found: A | undefined, otherwise: B): A | B {
  return found === undefined ? otherwise : found;
}

export function field<R, K extends keyof R>(record: R, key: K): Exclude<R[K], undefined> {
  if (record[key] === undefined) throw new KeyError(key);
  return record[key] as Exclude<R[K], undefined>;
}

export function len(value: any): number {
  if (typeof value === "string") {
    return value.length - (value.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
  }
  const size = isRecord(value) ? Object.keys(value).length : (value?.size ?? value?.length);
  if (size === undefined) throw new TypeError(`object of type '${typeName(value)}' has no len()`);
  return size;
}

export function list<T>(value: any): T[] {
  if (value?.[Symbol.iterator] === undefined) {
    throw new TypeError(`'${typeName(value)}' object is not iterable`);
  }
  return [...(value instanceof Map ? value.keys() : value)];
}

function isNumeric(value: unknown): boolean {
  return ["number", "boolean", "bigint"].includes(typeof value) || value instanceof WholeFloat;
}

/** For a value whose type is not known before it runs. */
export function number(value: unknown): number {
  if (!isNumeric(value)) throw new TypeError(`must be real number, not ${typeName(value)}`);
  return typeof value === "bigint" ? tooLarge(value) : Number(value);
}

export function equal(a: any, b: any): boolean {
  if (isNumeric(a) && isNumeric(b)) return a <= b && a >= b; // === tells 1 from true, and from 1n
  if (a === b || typeof a !== "object" || typeof b !== "object" || !a || !b) return a === b;
  const [first, second] = [entriesOf(a), entriesOf(b)];
  if (first && second) {
    const other = new Map(second);
    const isShared = ([key, value]: [unknown, unknown]) =>
      other.has(key) && equal(value, other.get(key));
    return first.length === other.size && first.every(isShared);
  }
  if (a.constructor !== b.constructor) return false;
  if (a instanceof Set) return a.size === b.size && [...a].every((each) => b.has(each));
  if (Array.isArray(a)) return a.length === b.length && a.every((each, i) => equal(each, b[i]));
  const fields = Object.keys(a.constructor.fields ?? {});
  return a.equals?.(b) ?? (fields.length > 0 && fields.every((name) => equal(a[name], b[name])));
}

/** Negative, zero or positive. Text is ordered by code point. */
export function compare(a: any, b: any): number {
  if (isNumeric(a) && isNumeric(b)) return a < b ? -1 : a > b ? 1 : a <= b ? 0 : NaN;
  if (typeof a === "string" && typeof b === "string") {
    let index = 0;
    while (index < a.length && a[index] === b[index]) index++;
    return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
  }
  if (Array.isArray(a) && Array.isArray(b)) {
    const index = a.findIndex((each, i) => i < b.length && !equal(each, b[i]));
    return index < 0 ? a.length - b.length : compare(a[index], b[index]);
  }
  if (a?.constructor.isOrdered && a.constructor === b?.constructor) {
    return compare(
      ...([a, b].map((each) => Object.keys(a.constructor.fields).map((name) => each[name])) as [
        any,
        any,
      ]),
    );
  }
  if (a?.order !== undefined && a.constructor === b?.constructor) return compare(a.order, b.order);
  throw new TypeError(
    `'<' not supported between instances of '${typeName(a)}' and '${typeName(b)}'`,
  );
}

export function contains(container: any, wanted: any): boolean {
  if (container instanceof Map || container instanceof Set) return container.has(wanted);
  if (typeof container !== "string") return list(container).some((each) => equal(each, wanted));
  if (typeof wanted !== "string")
    throw new TypeError("'in <string>' requires string as left operand");
  return container.includes(wanted);
}

/** The arguments of a dataclass: the required fields, and any of the others. */
export type Init<T, Required extends keyof T> = Pick<T, Required> & Partial<T>;

export class Enum<V> {
  readonly name: string;
  readonly value: V;

  constructor(name: string, value: V) {
    this.name = name;
    this.value = value;
  }

  toString(): string {
    return `${this.constructor.name}.${this.name}`;
  }

  repr(): string {
    return `<${this}: ${repr(this.value)}>`;
  }
}

export function members<E>(enumeration: new (...args: any[]) => E): E[] {
  return Object.values(enumeration).filter((each) => each instanceof enumeration);
}

export function member<E extends Enum<unknown>>(
  enumeration: new (...args: any[]) => E,
  value: unknown,
): E {
  const found = members(enumeration).find((each) => each === value || equal(each.value, value));
  if (!found) throw new ValueError(`${repr(value)} is not a valid ${enumeration.name}`);
  return found;
}
