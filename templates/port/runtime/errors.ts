// Exceptions, with `repr` and `str`. They share a module because they need each other: an
// exception prints its arguments, and printing an int that is too large is an error.

function textOf(args: unknown[]): string {
  return args.length > 1 ? repr(args, { tuple: [] }) : args.map((each) => str(each)).join("");
}

export class BaseException extends Error {
  args: any[];

  constructor(...args: unknown[]) {
    super(textOf(args));
    this.args = args;
    this.name = new.target.name;
  }

  toString(): string {
    return textOf(this.args);
  }

  repr(): string {
    return `${this.constructor.name}(${this.args.map((each) => repr(each)).join(", ")})`;
  }
}

/** Left uncaught, it ends the program quietly. Unlike `process.exit`, it lets `finally` run. */
export class SystemExit extends BaseException {
  readonly code: any;

  constructor(code: unknown = null) {
    super(code);
    this.code = code;
    process.once("uncaughtExceptionMonitor", (error) => {
      if (error !== this) return;
      if (typeof code === "string") console.error("%s", code);
      process.exit(typeof code === "string" ? 1 : Number(code));
    });
  }
}

export class KeyboardInterrupt extends BaseException {}

export class Exception extends BaseException {}

export class ArithmeticError extends Exception {}

export class OverflowError extends ArithmeticError {}

export class ZeroDivisionError extends ArithmeticError {}

export class AssertionError extends Exception {}

export class AttributeError extends Exception {}

export class EOFError extends Exception {}

export class LookupError extends Exception {}

export class IndexError extends LookupError {}

export class KeyError extends LookupError {
  toString(): string {
    return this.args.length === 1 ? repr(this.args[0]) : super.toString();
  }
}

export class RuntimeError extends Exception {}

export class NotImplementedError extends RuntimeError {}

export class StopIteration extends Exception {}

export class TypeError extends Exception {}

export class ValueError extends Exception {}

export class UnicodeError extends ValueError {}

export class UnicodeDecodeError extends UnicodeError {}

export class OSError extends Exception {
  reason = "";
}

export class FileExistsError extends OSError {}

export class FileNotFoundError extends OSError {}

export class IsADirectoryError extends OSError {}

export class NotADirectoryError extends OSError {}

export class PermissionError extends OSError {}

export class TimeoutError extends OSError {}

/** The port cannot do what Python does here. No `except` catches it, since Python would go on. */
export class PortError extends Error {
  constructor(message: string) {
    super(message);
    this.name = "PortError";
    console.error("%s", `PortError: ${message}`); // a `finally` that returns would hide it
  }
}

type ErrorClass = abstract new (...args: any[]) => Error;

/** The test of an `except` clause. JavaScript's own errors count as the nearest of Python's. */
export function matches<C extends ErrorClass[]>(
  error: unknown,
  ...classes: C
): error is InstanceType<C[number]> {
  if (error instanceof PortError) return false;
  const isOwn = error instanceof BaseException;
  const nearest = error instanceof globalThis.TypeError ? [TypeError, AttributeError] : [Exception];
  const candidates = isOwn ? [error] : nearest.map((each) => new each());
  return classes.some((each) => candidates.some((candidate) => candidate instanceof each));
}

export function causedBy<E extends Error>(error: E, cause: unknown): E {
  return Object.assign(error, { cause });
}

/** It is a little below 2**53, so that adding a small constant, as in `i + 1`, needs no check. */
export const MAX_INT = 9e15;

export function tooLarge(value: number | bigint): never {
  throw new PortError(`an int of about ${value} is too large to calculate with`);
}

/** Python's ints have no limit, and a wrong digit would go unnoticed. */
export function exact(value: number): number {
  return Number.isFinite(value) && Math.abs(value) > MAX_INT ? tooLarge(value) : value + 0;
}

/** A float such as 1.0 in a value of type `any`, where a plain 1 is an int. */
export class WholeFloat {
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }

  valueOf(): number {
    return this.value;
  }
}

/** The arrays that are tuples, among values of type `any`. */
export const TUPLES = new WeakSet<unknown[]>();

/** A dict with literal keys, which the port holds as a plain object. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value?.constructor === Object;
}

export function entriesOf(value: unknown): Array<[any, any]> | null {
  if (value instanceof Map) return [...value];
  return isRecord(value) ? Object.entries(value) : null;
}

export function typeName(value: any): string {
  if (value === null || value === undefined) return "NoneType";
  if (typeof value === "number") return Number.isInteger(value) ? "int" : "float";
  if (TUPLES.has(value)) return "tuple";
  const names: Record<string, string> = {
    String: "str",
    Boolean: "bool",
    BigInt: "int",
    WholeFloat: "float",
    Array: "list",
    Map: "dict",
    Object: "dict",
    Set: "set",
    Buffer: "bytes",
  };
  return names[value.constructor.name] ?? value.constructor.name;
}

/** What a value does not show: which of its numbers are floats, and which arrays are tuples. */
export type Shape =
  | "float"
  | { float?: true; each?: Shape; keys?: Shape; tuple?: Shape[]; fields?: Record<string, Shape> };

/** The fields of a dataclass, each with its name in Python and its shape. */
export type Fields = Record<string, [string, Shape?]>;

export function shapeOf(shape: Shape | undefined, key: any): Shape | undefined {
  return typeof shape === "object"
    ? (shape.tuple?.[key] ?? shape.fields?.[key] ?? shape.each)
    : undefined;
}

export function isFloating(value: number, shape?: Shape): boolean {
  return !Number.isInteger(value) || shape === "float" || shape?.float === true;
}

function signOf(value: number): string {
  return value < 0 || Object.is(value, -0) ? "-" : "";
}

export function exponential(digits: string, exponent: number): string {
  const sign = exponent < 0 ? "-" : "+";
  return `${digits}e${sign}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

export function numberText(value: number, shape?: Shape): string {
  if (!isFloating(value, shape)) return String(exact(value));
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : `${signOf(value)}inf`;
  const [digits, exponent] = value.toExponential().split("e");
  if (+exponent < -4 || +exponent >= 16) return exponential(digits, +exponent);
  return signOf(value) + Math.abs(value) + (Number.isInteger(value) ? ".0" : "");
}

function quoted(text: string, unprintable: RegExp): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replaceAll("\\", "\\\\").replaceAll(quote, `\\${quote}`);
  const named: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
  const inside = escaped.replace(unprintable, (character) => {
    const code = character.codePointAt(0)!;
    const [letter, width] = code < 0x100 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
    return named[character] ?? `\\${letter}${code.toString(16).padStart(width, "0")}`;
  });
  return quote + inside + quote;
}

export function repr(value: any, shape?: Shape): string {
  if (value === null || value === undefined) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "number") return numberText(value, shape);
  if (typeof value === "bigint") return String(value);
  if (value instanceof WholeFloat) return numberText(value.value, "float");
  if (typeof value === "string") return quoted(value, /(?! )[\p{C}\p{Z}]/gu);
  if (Buffer.isBuffer(value)) return `b${quoted(value.toString("latin1"), /[^ -~]/g)}`;
  if (typeof value.repr === "function") return value.repr(shape);
  const hints = typeof shape === "object" ? shape : {};
  const entries = entriesOf(value)?.map(
    ([key, each]) => `${repr(key, hints.keys)}: ${repr(each, shapeOf(shape, key))}`,
  );
  if (entries) return `{${entries.join(", ")}}`;
  if (Array.isArray(value) || value instanceof Set) {
    const items = [...value].map((each, index) => repr(each, shapeOf(shape, index)));
    if (value instanceof Set) return items.length ? `{${items.join(", ")}}` : "set()";
    if (!hints.tuple && !TUPLES.has(value)) return `[${items.join(", ")}]`;
    return `(${items.join(", ")}${items.length === 1 ? "," : ""})`;
  }
  if (!value.constructor.fields) return `<${typeName(value)} object>`;
  const fields = Object.entries(value.constructor.fields as Fields).map(
    ([key, [name, inner]]) => `${name}=${repr(value[key], inner)}`,
  );
  return `${typeName(value)}(${fields.join(", ")})`;
}

export function str(value: any, shape?: Shape): string {
  if (typeof value === "string") return value;
  if (value instanceof Error && value.toString === Error.prototype.toString) return value.message;
  const isPlain =
    typeof value !== "object" || !value || Array.isArray(value) || Buffer.isBuffer(value);
  return isPlain || value.toString === Object.prototype.toString
    ? repr(value, shape)
    : value.toString();
}
