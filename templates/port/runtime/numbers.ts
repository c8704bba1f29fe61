import {
  OverflowError,
  TypeError,
  ValueError,
  ZeroDivisionError,
  exact,
  repr,
  tooLarge,
  typeName,
} from "./errors.js";
import { strip } from "./text.js";
import { number } from "./values.js";

export function divide(a: number, b: number): number {
  if (b === 0) throw new ZeroDivisionError("division by zero");
  return a / b;
}

export function modulo(a: number, b: number): number {
  if (b === 0) throw new ZeroDivisionError("integer modulo by zero");
  const rest = a % b;
  return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest + 0;
}

export function floorDivide(a: number, b: number): number {
  if (b === 0) throw new ZeroDivisionError("integer division or modulo by zero");
  const rest = a % b;
  return 0 - Math.round((rest - a) / b + Number(rest !== 0 && rest < 0 !== b < 0));
}

/** A float's zero has a sign. */
export function floatModulo(a: number, b: number): number {
  return modulo(a, b) || Math.abs(a % b) * Math.sign(b);
}

export function floatFloorDivide(a: number, b: number): number {
  return floorDivide(a, b) || (a / b) * 0;
}

export function divmod(a: number, b: number): [number, number] {
  return [floorDivide(a, b), modulo(a, b)];
}

export function squareRoot(value: number): number {
  if (value < 0) throw new ValueError("math domain error");
  return Math.sqrt(value);
}

export function bitAnd(a: number, b: number): number {
  return exact(Number(BigInt(a) & BigInt(b)));
}

export function bitOr(a: number, b: number): number {
  return exact(Number(BigInt(a) | BigInt(b)));
}

export function bitXor(a: number, b: number): number {
  return exact(Number(BigInt(a) ^ BigInt(b)));
}

export function sum(values: Iterable<unknown>, start = 0): number {
  let total = start;
  for (const value of values) total = exact(total + number(value));
  return total;
}

export function floatSum(values: Iterable<unknown>, start = 0): number {
  let total = start;
  for (const value of values) total += number(value);
  return total;
}

/** |value| × 10^digits, rounded half to even from its exact binary value. */
export function scaled(value: number, digits: number): bigint {
  let [whole, denominator] = [Math.abs(value), 1n];
  for (; !Number.isInteger(whole); whole *= 2) denominator *= 2n;
  const numerator = BigInt(whole) * 10n ** BigInt(Math.max(digits, 0));
  denominator *= 10n ** BigInt(Math.max(-digits, 0));
  const [quotient, twice] = [numerator / denominator, (numerator % denominator) * 2n];
  return quotient + BigInt(twice > denominator || (twice === denominator && quotient % 2n === 1n));
}

export function round(value: number, digits?: number): number {
  if (!Number.isFinite(value)) return digits === undefined ? int(value) : value;
  const rounded = Number(`${scaled(value, digits ?? 0)}e${-(digits ?? 0)}`);
  const signed = value < 0 || Object.is(value, -0) ? -rounded : rounded;
  return digits === undefined ? exact(signed) : signed;
}

/** Without space around it or "_" in it, and with the digits of any script as ASCII. */
function numeral(text: string): string {
  const ascii = strip(text).replace(/(?![0-9])\p{Nd}/gu, (digit) => {
    let zero = digit.codePointAt(0)!;
    while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
    return String((digit.codePointAt(0)! - zero) % 10);
  });
  return ascii.toLowerCase();
}

export function int(value: unknown, base = 10): number {
  if (["int", "float", "bool"].includes(typeName(value))) {
    const whole = Math.trunc(number(value));
    if (Number.isNaN(whole)) throw new ValueError("cannot convert float NaN to integer");
    if (!Number.isFinite(whole)) throw new OverflowError("cannot convert float infinity to integer");
    return exact(whole);
  }
  if (typeof value !== "string") {
    const expected = "a string, a bytes-like object or a real number";
    throw new TypeError(`int() argument must be ${expected}, not '${typeName(value)}'`);
  }
  const prefix = { 2: "(?:0b_?)?", 8: "(?:0o_?)?", 16: "(?:0x_?)?" }[base] ?? "";
  const digit = `[${"0123456789abcdefghijklmnopqrstuvwxyz".slice(0, base)}]`;
  const parts = numeral(value).match(`^([-+]?)${prefix}(${digit}(?:_?${digit})*)$`);
  if (!parts) throw new ValueError(`invalid literal for int() with base ${base}: ${repr(value)}`);
  const parsed = parseInt(parts[1] + parts[2].replaceAll("_", ""), base);
  return Number.isFinite(parsed) ? exact(parsed) : tooLarge(parsed);
}

export function float(value: unknown): number {
  if (["int", "float", "bool"].includes(typeName(value))) return Number(value);
  if (typeof value !== "string") {
    const expected = "a string or a real number";
    throw new TypeError(`float() argument must be ${expected}, not '${typeName(value)}'`);
  }
  const text = numeral(value).replace(/(?<=\d)_(?=\d)/g, "");
  if (!/^[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|infinity|nan)$/.test(text)) {
    throw new ValueError(`could not convert string to float: ${repr(value)}`);
  }
  return Number(text.replace(/inf.*/, "Infinity"));
}
