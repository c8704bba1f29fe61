import { sorted } from "./collections.js";
import {
  MAX_INT,
  TypeError,
  ValueError,
  WholeFloat,
  entriesOf,
  repr,
  shapeOf,
  str,
  typeName,
  type Shape,
} from "./errors.js";
import { boxed } from "./untyped.js";
import { len } from "./values.js";

export class JSONDecodeError extends ValueError {
  reason: string;
  line: number;

  constructor(reason: string, text: string, offset: number) {
    const lines = text.slice(0, offset).split("\n");
    const column = len(lines[lines.length - 1]) + 1;
    super(`${reason}: line ${lines.length} column ${column} (char ${len(text.slice(0, offset))})`);
    this.reason = reason;
    this.line = lines.length;
  }
}

function parseNumber(text: string): unknown {
  if (!/^-?\d+$/.test(text)) return boxed(Number(text));
  return Math.abs(Number(text)) > MAX_INT ? BigInt(text) : Number(text) + 0;
}

/** Objects become Maps, since `JSON.parse` would move keys such as "1" to the front. */
export function parseJson(text: string): any {
  let offset = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = offset;
    const token = pattern.exec(text)?.[0];
    offset += token?.length ?? 0;
    return token;
  };
  const sees = (pattern: RegExp) => (take(/[ \t\n\r]*/y), take(pattern));
  const fail = (reason: string): never => {
    throw new JSONDecodeError(reason, text, offset);
  };
  const readText = (): string | undefined => {
    const token = sees(/"[^"\\\0-\x1f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\0-\x1f]*)*"/y);
    if (!token && text[offset] === '"') fail("Unterminated string starting at");
    return token && JSON.parse(token);
  };
  const readInto = <C extends object>(container: C, end: RegExp, readOne: () => unknown): C => {
    if (sees(end)) return container;
    do readOne();
    while (sees(/,/y));
    return sees(end) ? container : fail("Expecting ',' delimiter");
  };
  const read = (): unknown => {
    const [items, map] = [[] as unknown[], new Map<string, unknown>()];
    const digits = sees(/-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|NaN|-?Infinity/y);
    if (digits) return parseNumber(digits);
    if (take(/\[/y)) return readInto(items, /\]/y, () => items.push(read()));
    if (take(/\{/y)) {
      return readInto(map, /\}/y, () => {
        const key = readText() ?? fail("Expecting property name enclosed in double quotes");
        map.set(key, sees(/:/y) ? read() : fail("Expecting ':' delimiter"));
      });
    }
    const word = take(/true|false|null/y);
    return word ? JSON.parse(word) : (readText() ?? fail("Expecting value"));
  };
  const value = read();
  return sees(/$/y) === undefined ? fail("Extra data") : value;
}

interface JsonOptions {
  indent?: number | string | null;
  ensureAscii?: boolean;
  sortKeys?: boolean;
  separators?: [string, string];
  /** What to do with a value that JSON has no form for. */
  otherwise?: "str";
  shape?: Shape;
}

export function toJson(whole: unknown, options: JsonOptions = {}): string {
  const { indent = null, ensureAscii = true } = options;
  const [comma, colon] = options.separators ?? [indent === null ? ", " : ",", ": "];
  const step = typeof indent === "number" ? " ".repeat(indent) : indent;

  const write = (value: any, shape: Shape | undefined, margin: string): string => {
    if (typeof value === "number" && Number.isFinite(value)) return repr(value, shape);
    if (value instanceof WholeFloat) return repr(value);
    if (typeof value === "string") {
      const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
      return ensureAscii ? JSON.stringify(value).replace(/[^ -~]/g, escape) : JSON.stringify(value);
    }
    if (typeof value !== "object" || value === null) return String(value);
    const entries = Array.isArray(value) ? [...value.entries()] : entriesOf(value);
    if (!entries && options.otherwise) return write(str(value), undefined, margin);
    if (!entries) throw new TypeError(`Object of type ${typeName(value)} is not JSON serializable`);
    const [isList, inner] = [Array.isArray(value), step === null ? "" : margin + step];
    const ordered = options.sortKeys ? sorted(entries, { key: ([key]) => key }) : entries;
    const lines = ordered.map(([key, each]) => {
      const own = shapeOf(shape, key);
      const name =
        typeof key === "string" ? key : write(key, (shape as { keys?: Shape })?.keys, "");
      return inner + (isList ? "" : write(name, undefined, "") + colon) + write(each, own, inner);
    });
    const inside = lines.length ? lines.join(comma) + margin : "";
    return isList ? `[${inside}]` : `{${inside}}`;
  };
  return write(whole, options.shape, step === null ? "" : "\n");
}
