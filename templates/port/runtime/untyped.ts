// Values of type `any`, such as parsed JSON. No type tells what they are, so each shows it itself:
// a whole float is a WholeFloat, an int beyond MAX_INT is a bigint, and a tuple is among TUPLES.

import { at, extend, item, pop, popKey, repeatItems, setAt } from "./collections.js";
import { PortError, TUPLES, TypeError, WholeFloat, exact, typeName } from "./errors.js";
import { bitOr, floatFloorDivide, floatModulo } from "./numbers.js";
import { charAt, repeat, slice } from "./text.js";
import { list, number } from "./values.js";

/** One box for each number, since a Map or a Set goes by identity. */
const BOXES = new Map<number, WholeFloat>();

/** A float as a value of type `any`. Whatever else it is given stays as it is. */
export function boxed(value: any): any {
  if (!Number.isInteger(value)) return value;
  if (Object.is(value, -0)) return new WholeFloat(value);
  if (!BOXES.has(value)) BOXES.set(value, new WholeFloat(value));
  return BOXES.get(value);
}

/** A tuple as a value of type `any`. Whatever else it is given stays as it is. */
export function tuple(value: any): any {
  if (Array.isArray(value)) TUPLES.add(value);
  return value;
}

export function isInt(value: unknown): boolean {
  return typeof value === "boolean" || typeName(value) === "int";
}

export function isFloat(value: unknown): boolean {
  return typeName(value) === "float";
}

export function isTuple(value: unknown): value is any[] {
  return Array.isArray(value) && TUPLES.has(value);
}

export function isList(value: unknown): value is any[] {
  return Array.isArray(value) && !TUPLES.has(value);
}

/** For a position or a count, which Python does not take as a float. */
export function index(value: unknown): number {
  if (isInt(value)) return number(value);
  throw new TypeError(`'${typeName(value)}' object cannot be interpreted as an integer`);
}

/** A new array, of the same kind as the one that it was made from. */
function like(original: unknown[], items: unknown[]): any {
  return TUPLES.has(original) ? tuple(items) : items;
}

/** The result is a float if an operand is one, and otherwise an int. */
export function calculate(operation: (...numbers: number[]) => number, ...operands: any[]): any {
  const other = operands.find((each) => each instanceof Set || each?.order !== undefined);
  if (other) throw new PortError(`to calculate with a ${typeName(other)}, annotate its type`);
  const result = operation(...operands.map(number));
  return operands.some(isFloat) ? boxed(result) : exact(result);
}

export function add(a: any, b: any): any {
  if (Array.isArray(a) && Array.isArray(b)) return like(a, [...a, ...b]);
  if (typeof a === "string" && typeof b === "string") return a + b;
  return a?.plus ? a.plus(b) : calculate((x, y) => x + y, a, b);
}

export function addInPlace(a: any, b: any): any {
  if (!isList(a)) return add(a, b);
  extend(a, list(b));
  return a;
}

export function subtract(a: any, b: any): any {
  return calculate((x, y) => x - y, a, b);
}

export function multiply(a: any, b: any): any {
  for (const [sequence, times] of [
    [a, b],
    [b, a],
  ]) {
    if (!isInt(times)) continue;
    if (typeof sequence === "string") return repeat(sequence, number(times));
    if (Array.isArray(sequence)) return like(sequence, repeatItems(sequence, number(times)));
  }
  return calculate((x, y) => x * y, a, b);
}

export function multiplyInPlace(a: any, b: any): any {
  const product = multiply(a, b);
  if (!isList(a)) return product;
  a.length = 0;
  extend(a, product);
  return a;
}

export function remainder(a: any, b: any): any {
  if (typeof a === "string") throw new PortError("% on text needs the text written out");
  return calculate(floatModulo, a, b);
}

export function divideWithRest(a: any, b: any): [any, any] {
  return [calculate(floatFloorDivide, a, b), calculate(floatModulo, a, b)];
}

export function bitwise(operation: (a: number, b: number) => number, a: any, b: any): any {
  if (a instanceof Set) throw new PortError("to calculate with a set, annotate its type");
  const result = operation(index(a), index(b));
  return typeof a === "boolean" && typeof b === "boolean" ? Boolean(result) : result;
}

export function union(a: any, b: any): any {
  return a instanceof Map && b instanceof Map ? new Map([...a, ...b]) : bitwise(bitOr, a, b);
}

export function lookUp(container: any, key: any): any {
  if (container instanceof Map) return item(container, key);
  if (typeof container === "string") return charAt(container, index(key));
  if (Array.isArray(container)) return at(container, index(key));
  throw new TypeError(`'${typeName(container)}' object is not subscriptable`);
}

export function store(container: any, key: any, value: unknown): void {
  if (container instanceof Map) container.set(key, value);
  else if (isList(container)) setAt(container, index(key), value);
  else throw new TypeError(`'${typeName(container)}' object does not support item assignment`);
}

export function erase(container: any, key: any): void {
  if (container instanceof Map) popKey(container, key);
  else pop(container, index(key));
}

export function section(container: any, start?: number, stop?: number): any {
  return typeof container === "string"
    ? slice(container, start, stop)
    : like(container, container.slice(start, stop));
}
