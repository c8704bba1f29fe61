import {
  TypeError,
  ValueError,
  WholeFloat,
  entriesOf,
  exponential,
  isFloating,
  numberText,
  shapeOf,
  str,
  tooLarge,
  typeName,
  type Fields,
  type Shape,
} from "./errors.js";
import { scaled } from "./numbers.js";
import { pad, slice } from "./text.js";
import { boxed, isTuple, tuple } from "./untyped.js";
import { len } from "./values.js";

/** `dataclasses.asdict`. The values of the copy are of type `any`. */
export function asDict(value: any, shape?: Shape): any {
  if (typeof value === "number") return isFloating(value, shape) ? boxed(value) : value;
  if (Array.isArray(value)) {
    const items = value.map((each, index) => asDict(each, shapeOf(shape, index)));
    return isTuple(value) || (typeof shape === "object" && shape.tuple) ? tuple(items) : items;
  }
  const fields = Object.entries((value?.constructor.fields ?? {}) as Fields);
  if (fields.length) {
    return new Map(fields.map(([key, [name, inner]]) => [name, asDict(value[key], inner)]));
  }
  const entries = entriesOf(value);
  if (!entries) return value;
  return new Map(entries.map(([key, each]) => [key, asDict(each, shapeOf(shape, key))]));
}

export function texts(...values: Array<[unknown, Shape?]>): string[] {
  return values.map(([value, shape]) => str(value, shape));
}

function fixed(value: number, precision: number): string {
  const digits = String(scaled(value, precision)).padStart(precision + 1, "0");
  return precision ? `${digits.slice(0, -precision)}.${digits.slice(-precision)}` : digits;
}

/** So many significant digits, as d.ddd and a power of ten. */
function scientific(value: number, precision: number): [string, number] {
  let exponent = Number(value.toExponential().split("e")[1]);
  if (value !== 0 && String(scaled(value, precision - exponent)).length <= precision) exponent--;
  if (String(scaled(value, precision - exponent)).length > precision + 1) exponent++;
  const digits = String(scaled(value, precision - exponent)).padEnd(precision + 1, "0");
  return [precision ? `${digits[0]}.${digits.slice(1)}` : digits, exponent];
}

function floatDigits(value: number, type: string, given?: number): string {
  const precision = given ?? 6;
  if (type === "%") return `${floatDigits(value * 100, "f", precision)}%`;
  if (!Number.isFinite(value) || (!type && given === undefined)) return numberText(value, "float");
  if (type === "f") return fixed(value, precision);
  if (type === "e") return exponential(...scientific(value, precision));
  const significant = Math.max(precision, 1);
  const [digits, exponent] = scientific(value, significant - 1);
  const trimmed = (text: string) => (text.includes(".") ? text.replace(/\.?0*$/, "") : text);
  if (exponent < -4 || exponent >= significant - Number(!type))
    return exponential(trimmed(digits), exponent);
  const text = trimmed(fixed(value, significant - 1 - exponent));
  return type || text.includes(".") ? text : `${text}.0`;
}

function grouped(digits: string, separator: string, size: number, width: number): string {
  const [, whole, rest] = digits.match(size === 4 ? /^(\w*)(.*)$/ : /^(\d*)(.*)$/)!;
  for (let padded = whole; ; padded = `0${padded}`) {
    const text = padded.replace(new RegExp(`\\B(?=(?:\\w{${size}})+$)`, "g"), separator) + rest;
    if (text.length >= width || !whole) return text;
  }
}

const SPEC = /^(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d+)?([,_])?(?:\.(\d+))?([bdeEfFgGosxX%])?$/su;

export function format(value: any, spec: string, shape?: Shape): string {
  if (!spec) return str(value, shape);
  if (value instanceof WholeFloat) return format(value.value, spec, "float");
  if (typeof value === "bigint") tooLarge(value);
  if (typeof value?.format === "function") return value.format(spec);
  if (typeof value === "object") {
    if (value?.value !== undefined) return format(str(value), spec);
    throw new TypeError(`unsupported format string passed to ${typeName(value)}.__format__`);
  }
  const parts = spec.match(SPEC);
  if (!parts) throw new ValueError(`Invalid format specifier '${spec}'`);
  const [
    ,
    given,
    align,
    sign = "-",
    alternate,
    zero,
    width = "0",
    separator = "",
    places,
    type = "",
  ] = parts;
  const [fill, precision] = [given ?? zero ?? " ", places === undefined ? undefined : +places];
  const isText = typeof value === "string";
  const isWhole = !isText && !isFloating(+value, shape) && /^[bdoxX]?$/.test(type);
  if (isText ? !"s".includes(type) : !isWhole && /[bdosxX]/.test(type)) {
    const name = isText ? "str" : isFloating(+value, shape) ? "float" : "int";
    throw new ValueError(`Unknown format code '${type}' for object of type '${name}'`);
  }
  if (isText) return pad(slice(value, 0, precision), align ?? "<", +width, fill);

  const radix = { b: 2, o: 8, x: 16 }[type.toLowerCase()] ?? 10;
  const amount = Math.abs(value);
  let digits = isWhole
    ? BigInt(amount).toString(radix)
    : floatDigits(amount, type.toLowerCase(), precision);
  if (/[A-Z]/.test(type)) digits = digits.toUpperCase();
  const isNegative = value < 0 || (Object.is(value, -0) && !isWhole);
  const head =
    (isNegative ? "-" : sign.replace("-", "")) + (alternate && radix !== 10 ? `0${type}` : "");
  const side = align ?? (zero ? "=" : ">");
  const room = +width - len(head);
  digits = grouped(
    digits,
    separator,
    radix === 10 ? 3 : 4,
    side === "=" && fill === "0" ? room : 0,
  );
  return side === "="
    ? head + pad(digits, ">", room, fill)
    : pad(head + digits, side, +width, fill);
}
