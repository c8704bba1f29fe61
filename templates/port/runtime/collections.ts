import {
  IndexError,
  KeyError,
  StopIteration,
  ValueError,
  repr,
  type Shape,
} from "./errors.js";
import { compare, equal, truthy } from "./values.js";

function position(items: unknown[], index: number, complaint: string): number {
  if (index >= items.length || index < -items.length) throw new IndexError(complaint);
  return index < 0 ? index + items.length : index;
}

export function at<T>(items: T[], index: number): T {
  return items[position(items, index, "list index out of range")];
}

export function setAt<T>(items: T[], index: number, value: T): void {
  items[position(items, index, "list assignment index out of range")] = value;
}

export function pop<T>(items: T[], index = -1): T {
  const complaint = items.length ? "pop index out of range" : "pop from empty list";
  return items.splice(position(items, index, complaint), 1)[0];
}

/** `push(...more)` overflows the stack on a long list. */
export function extend<T>(items: T[], more: T[]): void {
  for (const each of more.slice()) items.push(each);
}

export function setSlice<T>(items: T[], replacement: T[], start = 0, stop = items.length): void {
  const [first, last] = [start, stop].map((bound) => items.slice(0, bound).length);
  const tail = [...replacement, ...items.slice(Math.max(first, last))];
  items.length = first;
  extend(items, tail);
}

export function stride<T>(items: T[], step: number, start?: number, stop?: number): T[] {
  if (step === 0) throw new ValueError("slice step cannot be zero");
  const mirrored = (bound?: number) => (bound === undefined ? bound : -bound - 1);
  const span =
    step > 0
      ? items.slice(start, stop)
      : [...items].reverse().slice(mirrored(start), mirrored(stop));
  return span.filter((_, index) => index % step === 0);
}

export function repeatItems<T>(items: T[], times: number): T[] {
  return Array.from(
    { length: items.length * Math.max(0, times) },
    (_, i) => items[i % items.length],
  );
}

export function indexOfItem(items: unknown[], wanted: unknown): number {
  const index = items.findIndex((each) => equal(each, wanted));
  if (index < 0) throw new ValueError(`${repr(wanted)} is not in list`);
  return index;
}

export function remove(items: unknown[], wanted: unknown): void {
  const index = items.findIndex((each) => equal(each, wanted));
  if (index < 0) throw new ValueError("list.remove(x): x not in list");
  items.splice(index, 1);
}

export function countItems(items: unknown[], wanted: unknown): number {
  return items.filter((each) => equal(each, wanted)).length;
}

export function onlyTrue<T>(items: T[]): Array<NonNullable<T>> {
  return items.filter(truthy) as Array<NonNullable<T>>;
}

type Several<T, N, Items extends T[] = []> = Items["length"] extends N
  ? Items
  : Several<T, N, [...Items, T]>;

/** Exactly so many items, or with `hasRest` at least so many. */
export function unpack<T, N extends number, Rest = false>(
  items: T[],
  wanted: N,
  hasRest?: Rest,
): Rest extends false ? Several<T, N> : [...Several<T, N>, ...T[]] {
  if (items.length < wanted) {
    const expected = `expected ${hasRest ? "at least " : ""}${wanted}, got ${items.length}`;
    throw new ValueError(`not enough values to unpack (${expected})`);
  }
  if (items.length > wanted && !hasRest)
    throw new ValueError(`too many values to unpack (expected ${wanted})`);
  return items as any;
}

interface Order<T> {
  key?: (value: T) => unknown;
  reverse?: boolean;
}

export function sorted<T>(items: Iterable<T>, { key, reverse }: Order<T> = {}): T[] {
  const keyed = Array.from(items, (each): [unknown, T] => [key ? key(each) : each, each]);
  keyed.sort(([a], [b]) => (reverse ? compare(b, a) : compare(a, b)));
  return keyed.map(([, each]) => each);
}

export function sort<T>(items: T[], order: Order<T> = {}): void {
  sorted(items, order).forEach((each, index) => (items[index] = each));
}

export function min<T, D = never>(
  items: Iterable<T>,
  options: Order<T> & { otherwise?: D } = {},
): T | D {
  let best: [unknown, T] | undefined;
  for (const each of items) {
    const rank = options.key ? options.key(each) : each;
    if (!best || compare(rank, best[0]) * (options.reverse ? -1 : 1) < 0) best = [rank, each];
  }
  if (best || "otherwise" in options) return best ? best[1] : options.otherwise!;
  throw new ValueError(`${options.reverse ? "max" : "min"}() arg is an empty sequence`);
}

export function max<T, D = never>(
  items: Iterable<T>,
  options: Order<T> & { otherwise?: D } = {},
): T | D {
  return min(items, { ...options, reverse: true });
}

export function any(values: Iterable<unknown>): boolean {
  for (const value of values) if (truthy(value)) return true;
  return false;
}

export function all(values: Iterable<unknown>): boolean {
  for (const value of values) if (!truthy(value)) return false;
  return true;
}

export function* range(first: number, stop?: number, step = 1): Iterable<number> {
  if (step === 0) throw new ValueError("range() arg 3 must not be zero");
  const [start, end] = stop === undefined ? [0, first] : [first, stop];
  for (let value = start; step > 0 ? value < end : value > end; value += step) yield value;
}

export function* enumerate<T>(items: Iterable<T>, start = 0): Iterable<[number, T]> {
  for (const each of items) yield [start++, each];
}

export function* zip<T extends unknown[]>(
  sources: [...{ [K in keyof T]: Iterable<T[K]> }],
  strict = false,
): Iterable<T> {
  const iterators = sources.map((source) => source[Symbol.iterator]());
  for (;;) {
    const steps = iterators.map((iterator) => iterator.next());
    if (steps.some((step) => step.done)) {
      if (strict && !steps.every((step) => step.done))
        throw new ValueError("zip() arguments differ in length");
      return;
    }
    yield steps.map((step) => step.value) as T;
  }
}

/** A generator expression. `expand` gives the values, if any, for one item. */
export function* generate<T, U>(items: Iterable<T>, expand: (each: T) => U[]): Iterable<U> {
  for (const each of items) yield* expand(each);
}

/** Leaving a loop over it does not close it, so that the next one goes on from there. */
export function iter<T>(items: Iterable<T>): Iterable<T> {
  const iterator = items[Symbol.iterator]();
  return { [Symbol.iterator]: () => ({ next: () => iterator.next() }) };
}

export function next<T>(items: Iterable<T>): T {
  const step = items[Symbol.iterator]().next();
  if (step.done) throw new StopIteration();
  return step.value;
}

export function nextOr<T, D>(items: Iterable<T>, otherwise: D): T | D {
  const step = items[Symbol.iterator]().next();
  return step.done ? otherwise : step.value;
}

export function item<K, V>(map: Map<K, V> & { missing?: (key: K) => V }, key: K): V {
  if (map.has(key)) return map.get(key)!;
  if (!map.missing) throw new KeyError(key);
  return map.missing(key);
}

export function popKeyOr<K, V, D>(map: Map<K, V>, key: K, otherwise: D): V | D {
  const value = map.get(key);
  return map.delete(key) ? value! : otherwise;
}

export function popKey<K, V>(map: Map<K, V>, key: K): V {
  if (!map.has(key)) throw new KeyError(key);
  return popKeyOr(map, key, null)!;
}

export function setDefault<K, V>(map: Map<K, V>, key: K, value: V): V {
  if (!map.has(key)) map.set(key, value);
  return map.get(key)!;
}

export function update<K, V>(map: Map<K, V> & { isCounter?: true }, pairs: Iterable<[K, V]>): void {
  for (const [key, value] of pairs) {
    map.set(key, map.isCounter ? ((Number(map.get(key) ?? 0) + Number(value)) as V) : value);
  }
}

export function paired<T>(pairs: Iterable<T[]>): Map<T, T> {
  return new Map(Array.from(pairs, (pair) => unpack(pair, 2)));
}

/** Of the same class, so that a Counter stays one. */
export function copyMap<K, V>(map: Map<K, V>): Map<K, V> {
  const copy = Object.setPrototypeOf(new Map(map), Object.getPrototypeOf(map));
  return Object.assign(copy, map);
}

export class DefaultMap<K, V> extends Map<K, V> {
  factory: () => V;

  constructor(factory: () => V) {
    super();
    this.factory = factory;
  }

  missing(key: K): V {
    return setDefault(this, key, this.factory());
  }
}

export function countInto<K>(counts: Map<K, number>, items: Iterable<K>): void {
  for (const each of items) counts.set(each, (counts.get(each) ?? 0) + 1);
}

export function mostCommon<K>(counts: Map<K, number>, limit?: number): Array<[K, number]> {
  return [...counts].sort(([, a], [, b]) => b - a).slice(0, limit);
}

export class Counter<K> extends Map<K, number> {
  readonly isCounter = true;

  constructor(items: Map<K, number> | Iterable<K> = []) {
    super(items instanceof Map ? items : []);
    if (!(items instanceof Map)) countInto(this, items);
  }

  missing(): number {
    return 0;
  }

  repr(shape?: Shape): string {
    return `Counter(${this.size ? repr(new Map(mostCommon(this)), shape) : ""})`;
  }
}

export function addAll<T>(set: Set<T>, items: Iterable<T>): void {
  for (const each of items) set.add(each);
}

export function deleteAll(set: Set<unknown>, items: Iterable<unknown>): void {
  for (const each of items) set.delete(each);
}

export function removeMember<T>(set: Set<T>, wanted: T): void {
  if (!set.delete(wanted)) throw new KeyError(wanted);
}

export function intersection<T>(set: Set<T>, items: Iterable<unknown>): Set<T> {
  const other = new Set(items);
  return new Set([...set].filter((each) => other.has(each)));
}

export function difference<T>(items: Iterable<T>, without: Iterable<unknown>): Set<T> {
  const set = new Set(items);
  deleteAll(set, without);
  return set;
}

export function symmetricDifference<T>(a: Set<T>, b: Set<T>): Set<T> {
  return new Set([...difference(a, b), ...difference(b, a)]);
}
