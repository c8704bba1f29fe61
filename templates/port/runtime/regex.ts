import { Exception, IndexError, PortError } from "./errors.js";
import { SPACE, slice } from "./text.js";
import { len } from "./values.js";

export class PatternError extends Exception {}

export const IGNORECASE = 2;

export const MULTILINE = 8;

export const DOTALL = 16;

export const VERBOSE = 64;

export const ASCII = 256;

export function escapePattern(text: string): string {
  return text.replace(/[()[\]{}?*+\-|^$\\.&~# \t-\r]/g, "\\$&");
}

const ESCAPE = String.raw`\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|0[0-7]{0,2}|[1-3][0-7]{2}|[1-9]\d?|[^])`;

/** The character that an escape stands for. */
function unescaped(escape: string): string {
  const body = escape.slice(1);
  if (/^[xuU]./.test(body)) return String.fromCodePoint(parseInt(body.slice(1), 16));
  if (/^[0-7]+$/.test(body)) return String.fromCodePoint(parseInt(body, 8));
  const named = "\x07\b\f\n\r\t\v"["abfnrtv".indexOf(body)];
  if (!named && /[A-Za-z]/.test(body)) throw new PatternError(`bad escape ${escape}`);
  return named ?? body;
}

function literal(token: string): string {
  const character = token.startsWith("\\") ? unescaped(token) : token;
  return /\w/.test(character) ? character : `\\u{${character.codePointAt(0)!.toString(16)}}`;
}

/** What \d, \s or \w covers, for use in a character class. */
function category(letter: string, flags: number): string {
  const unicode = { d: String.raw`\p{Nd}`, s: SPACE, w: String.raw`\p{L}\p{N}_` };
  const ascii = { d: "0-9", s: String.raw`\t-\r `, w: "A-Za-z0-9_" };
  return (flags & ASCII ? ascii : unicode)[letter.toLowerCase() as "d" | "s" | "w"];
}

function characterClass(source: string, flags: number): string {
  const isNegated = source[1] === "^";
  const member = `(?:${ESCAPE}|[^])`;
  const items = new RegExp(String.raw`\\([dswDSW])|(${member})(?:-(${member}))?`, "gu");
  const others: string[] = [];
  const inside = source.slice(isNegated ? 2 : 1, -1).replace(items, (_, letter, first, last) => {
    if (!letter) return last ? `${literal(first)}-${literal(last)}` : literal(first);
    if (/[dsw]/.test(letter)) return category(letter, flags);
    others.push(`[^${category(letter, flags)}]`);
    return "";
  });
  if (!others.length) return `[${isNegated ? "^" : ""}${inside}]`;
  return `(?:(?${isNegated ? "!" : "="}${[`[${inside}]`, ...others].join("|")})[^])`;
}

const TOKEN = new RegExp(
  String.raw`${ESCAPE}|\[\^?\]?(?:\\[^]|[^\]\\])*\]|\(\?#[^)]*\)|\(\?P=\w+\)|\(\?(?:P<\w+>|<?[=!]|:)|\{(?:\d+|\d*,\d*)\}|[^]`,
  "gu",
);

/** Python's dialect in JavaScript's, for the flag "u". */
function translated(pattern: string, flags: number): string {
  const word = `[${category("w", flags)}]`;
  const anchors: Record<string, string> = {
    ".": flags & DOTALL ? "[^]" : "[^\\n]",
    "^": flags & MULTILINE ? "(?<=^|\\n)" : "^",
    $: flags & MULTILINE ? "(?=\\n|$)" : "(?=\\n?$)",
    "\\A": "^",
    "\\Z": "$",
    "\\b": `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`,
    "\\B": `(?:(?<=${word})(?=${word})|(?<!${word})(?!${word})(?!^$))`,
  };
  let inComment = false;
  return pattern.replace(TOKEN, (token) => {
    inComment = Boolean(flags & VERBOSE) && (token === "#" || (inComment && !token.includes("\n")));
    if (inComment || token.startsWith("(?#") || (flags & VERBOSE && /^[\t-\r ]$/.test(token)))
      return "";
    if (token in anchors) return anchors[token];
    if (/^\\[dswDSW]$/.test(token)) return characterClass(`[${token}]`, flags);
    if (/^\\[1-9]\d?$/.test(token)) return `(?:${token})`;
    if (/^\[./s.test(token)) return characterClass(token, flags);
    if (/^\{./.test(token)) return token.replace("{,", "{0,");
    if (/^[()|*+?]/.test(token))
      return token.replace(/^\(\?P=(\w+)\)/, "\\k<$1>").replace("?P", "?");
    return literal(token);
  });
}

export class Match {
  private readonly native: RegExpExecArray;
  private readonly names: Map<string, number>;

  constructor(native: RegExpExecArray, names: Map<string, number>) {
    this.native = native;
    this.names = names;
  }

  private numberOf(group: number | string): number {
    const index = typeof group === "string" ? (this.names.get(group) ?? -1) : group;
    if (index < 0 || index >= this.native.length) throw new IndexError("no such group");
    return index;
  }

  /** Null for a group that took no part. */
  group(group: number | string = 0): string {
    return this.native[this.numberOf(group)] ?? null;
  }

  pick(...groups: Array<number | string>): string[] {
    return groups.map((each) => this.group(each));
  }

  groups(): string[] {
    return this.native.slice(1).map((text) => text ?? null);
  }

  groupDict(): Map<string, string> {
    return new Map([...this.names.keys()].map((name) => [name, this.group(name)]));
  }

  span(group: number | string = 0): [number, number] {
    const offsets = this.native.indices![this.numberOf(group)];
    const points = (offset: number) => len(this.native.input.slice(0, offset));
    return offsets ? [points(offsets[0]), points(offsets[1])] : [-1, -1];
  }

  expand(template: string): string {
    const references = new RegExp(String.raw`\\g<(\w+)>|${ESCAPE}`, "g");
    return template.replace(references, (escape, name: string | undefined) => {
      const group = name ?? escape.match(/^\\([1-9]\d?)$/)?.[1];
      if (group) return this.group(/^\d+$/.test(group) ? Number(group) : group) ?? "";
      if (/^\\[xuU]/.test(escape)) throw new PatternError(`bad escape ${escape.slice(0, 2)}`);
      return /^\\[\w\\]/.test(escape) && escape !== "\\_" ? unescaped(escape) : escape;
    });
  }
}

export class Pattern {
  readonly pattern: string;
  private readonly source: string;
  private readonly mode: string;
  private readonly names = new Map<string, number>();
  private readonly compiled = new Map<string, RegExp>();

  constructor(pattern: string, flags: number) {
    const letters = { i: IGNORECASE, m: MULTILINE, s: DOTALL, x: VERBOSE, a: ASCII, u: 0 };
    const body = pattern.replace(/^\(\?([imsxau]+)\)/, (_, inline: string) => {
      for (const letter of inline) flags |= letters[letter as keyof typeof letters];
      return "";
    });
    this.pattern = pattern;
    this.source = translated(body, flags);
    this.mode = flags & IGNORECASE ? "dui" : "du";
    [...this.source.matchAll(/\((?:\?<(\w+)>|(?!\?))/g)].forEach(([, name], index) => {
      if (name) this.names.set(name, index + 1);
    });
    this.run("", 0, "g");
  }

  private run(text: string, offset: number, mode: "g" | "y", ending = ""): RegExpExecArray | null {
    let native = this.compiled.get(mode + ending);
    try {
      native ??= new RegExp(`(?:${this.source})${ending}`, this.mode + mode);
    } catch {
      // Atomic and conditional groups, flags for one group, and possessive quantifiers.
      if (/\(\?[>(]|\(\?[a-z-]+:|[*+?}]\+/.test(this.pattern)) {
        throw new PortError(`the pattern has no equal here: ${this.pattern}`);
      }
      throw new PatternError(`the pattern is invalid: ${this.pattern}`);
    }
    this.compiled.set(mode + ending, native);
    native.lastIndex = offset;
    const result = native.exec(text);
    // The engine can find an empty match between the halves of one character.
    const isSplit = result && result.index > 0 && text.codePointAt(result.index - 1)! > 0xffff;
    return isSplit ? this.run(text, result.index + 1, mode, ending) : result;
  }

  private wrapped(native: RegExpExecArray | null): Match | null {
    return native && new Match(native, this.names);
  }

  /** After an empty match, Python looks for another one at the same place. */
  private longer(text: string, offset: number): RegExpExecArray | null {
    if (!/\||[*?}]\?/.test(this.pattern)) return null;
    const ending = `(?<!^[^]{${len(text.slice(0, offset))}})`;
    const native = this.run(text, offset, "y", ending);
    this.compiled.delete(`y${ending}`);
    return native;
  }

  private *scan(text: string, limit = 0): Iterable<RegExpExecArray> {
    let native = this.run(text, 0, "g");
    for (let seen = 0; native && (limit === 0 || seen < limit); seen++) {
      yield native;
      const end = native.index + native[0].length;
      const after = end + (text.codePointAt(end)! > 0xffff ? 2 : 1);
      native = native[0]
        ? this.run(text, end, "g")
        : (this.longer(text, end) ?? this.run(text, after, "g"));
    }
  }

  search(text: string, start = 0): Match | null {
    return this.wrapped(this.run(text, start && slice(text, 0, start).length, "g"));
  }

  match(text: string, start = 0): Match | null {
    return this.wrapped(this.run(text, start && slice(text, 0, start).length, "y"));
  }

  fullMatch(text: string): Match | null {
    return this.wrapped(this.run(text, 0, "y", "$"));
  }

  matches(text: string): Match[] {
    return Array.from(this.scan(text), (native) => new Match(native, this.names));
  }

  findAll<T>(text: string): T[] {
    return Array.from(this.scan(text), ([whole, ...groups]) => {
      const texts = groups.map((each) => each ?? "");
      return (texts.length > 1 ? texts : (texts[0] ?? whole)) as T;
    });
  }

  split(text: string, limit = 0): string[] {
    const parts: string[] = [];
    let done = 0;
    for (const native of this.scan(text, limit)) {
      parts.push(text.slice(done, native.index), ...new Match(native, this.names).groups());
      done = native.index + native[0].length;
    }
    return [...parts, text.slice(done)];
  }

  subCounting(
    replacement: string | ((match: Match) => string),
    text: string,
    limit = 0,
  ): [string, number] {
    let [result, done, total] = ["", 0, 0];
    for (const native of this.scan(text, limit)) {
      const match = new Match(native, this.names);
      result += text.slice(done, native.index);
      result += typeof replacement === "string" ? match.expand(replacement) : replacement(match);
      done = native.index + native[0].length;
      total++;
    }
    return [result + text.slice(done), total];
  }

  sub(replacement: string | ((match: Match) => string), text: string, limit = 0): string {
    return this.subCounting(replacement, text, limit)[0];
  }
}

const PATTERNS = new Map<string, Pattern>();

/** A regular expression in Python's dialect, where \w, \d and \b cover every script. */
export function re(pattern: string | Pattern, flags = 0): Pattern {
  if (typeof pattern !== "string") return pattern;
  if (PATTERNS.size > 512) PATTERNS.clear();
  const key = `${flags} ${pattern}`;
  if (!PATTERNS.has(key)) PATTERNS.set(key, new Pattern(pattern, flags));
  return PATTERNS.get(key)!;
}
