import { PortError, TypeError, ValueError, repr } from "./errors.js";
import { modulo, round } from "./numbers.js";

const DAY = 86_400_000_000n;

function floored(a: bigint, b: bigint): bigint {
  return a / b - BigInt(a % b < 0n);
}

function padded(value: number, width = 2): string {
  return String(value).padStart(width, "0");
}

export class TimeDelta {
  readonly microseconds: bigint;

  constructor(microseconds: bigint) {
    this.microseconds = microseconds;
  }

  static of(parts: Record<string, number> = {}): TimeDelta {
    const seconds = { weeks: 604_800, days: 86_400, hours: 3600, minutes: 60, seconds: 1 };
    const sizes: Record<string, number> = { milliseconds: 1000, microseconds: 1 };
    let [whole, fraction] = [0n, 0];
    for (const [unit, amount] of Object.entries(parts)) {
      const size = sizes[unit] ?? seconds[unit as keyof typeof seconds] * 1e6;
      whole += BigInt(Math.trunc(amount)) * BigInt(size);
      fraction += (amount % 1) * size;
    }
    return new TimeDelta(whole + BigInt(round(fraction)));
  }

  get days(): number {
    return Number(floored(this.microseconds, DAY));
  }

  get seconds(): number {
    return modulo(Number(floored(this.microseconds, 1_000_000n)), 86_400);
  }

  get isZero(): boolean {
    return this.microseconds === 0n;
  }

  get order(): number[] {
    return [this.days, this.seconds, modulo(Number(this.microseconds % 1_000_000n), 1e6)];
  }

  totalSeconds(): number {
    return Number(this.microseconds) / 1e6;
  }

  plus(other: TimeDelta): TimeDelta {
    return new TimeDelta(this.microseconds + other.microseconds);
  }

  minus(other: TimeDelta): TimeDelta {
    return new TimeDelta(this.microseconds - other.microseconds);
  }

  times(factor: number): TimeDelta {
    if (Number.isInteger(factor)) return new TimeDelta(this.microseconds * BigInt(factor));
    return new TimeDelta(BigInt(round(Number(this.microseconds) * factor)));
  }

  equals(other: TimeDelta): boolean {
    return this.microseconds === other.microseconds;
  }

  valueOf(): bigint {
    return this.microseconds;
  }

  toString(): string {
    const [days, seconds, fraction] = this.order;
    const minutes = Math.floor(seconds / 60);
    const time = `${Math.floor(minutes / 60)}:${padded(minutes % 60)}:${padded(seconds % 60)}`;
    const head = days ? `${days} day${Math.abs(days) === 1 ? "" : "s"}, ` : "";
    return head + time + (fraction ? `.${padded(fraction, 6)}` : "");
  }

  repr(): string {
    const named = ["days", "seconds", "microseconds"].map((unit, i) => `${unit}=${this.order[i]}`);
    return `datetime.timedelta(${named.filter((each) => !each.endsWith("=0")).join(", ") || 0})`;
  }
}

const MONTHS =
  "January February March April May June July August September October November December";

/** What a clock on the wall shows, as microseconds since it showed the start of 1970. */
class Moment {
  readonly wall: bigint;
  /** Minutes ahead of UTC, if that is known. */
  readonly offset: number | null;
  private readonly clock: Date;

  constructor(wall: bigint, offset: number | null = null) {
    this.wall = wall;
    this.offset = offset;
    this.clock = new Date(Number(floored(wall, 1000n)));
  }

  protected static wallOf([
    year,
    month,
    day,
    hour = 0,
    minute = 0,
    second = 0,
    microsecond = 0,
  ]: number[]): bigint {
    const limits = { year: [year, 1, 9999], month: [month, 1, 12], hour: [hour, 0, 23] };
    const more = {
      minute: [minute, 0, 59],
      second: [second, 0, 59],
      microsecond: [microsecond, 0, 999_999],
    };
    for (const [name, [value, low, high]] of Object.entries({ ...limits, ...more })) {
      if (value < low || value > high) throw new ValueError(`${name} must be in ${low}..${high}`);
    }
    const clock = new Date(Date.UTC(2000, 0, 1, hour, minute, second));
    clock.setUTCFullYear(year, month - 1, day);
    if (clock.getUTCDate() !== day) throw new ValueError("day is out of range for month");
    return BigInt(clock.getTime()) * 1000n + BigInt(microsecond);
  }

  get year(): number {
    return this.clock.getUTCFullYear();
  }

  get month(): number {
    return this.clock.getUTCMonth() + 1;
  }

  get day(): number {
    return this.clock.getUTCDate();
  }

  get hour(): number {
    return this.clock.getUTCHours();
  }

  get minute(): number {
    return this.clock.getUTCMinutes();
  }

  get second(): number {
    return this.clock.getUTCSeconds();
  }

  get microsecond(): number {
    return modulo(Number(this.wall % 1_000_000n), 1e6);
  }

  get order(): number[] {
    return new TimeDelta(this.valueOf()).order;
  }

  weekday(): number {
    return (this.clock.getUTCDay() + 6) % 7;
  }

  since(other: this): TimeDelta {
    if ((this.offset === null) !== (other.offset === null)) {
      throw new TypeError("can't subtract offset-naive and offset-aware datetimes");
    }
    return new TimeDelta(this.valueOf() - other.valueOf());
  }

  equals(other: this): boolean {
    return this.valueOf() === other.valueOf() && (this.offset === null) === (other.offset === null);
  }

  valueOf(): bigint {
    return this.wall - BigInt((this.offset ?? 0) * 60e6);
  }

  protected zone(separator: string): string {
    if (this.offset === null) return "";
    const minutes = Math.abs(this.offset);
    return (
      (this.offset < 0 ? "-" : "+") +
      padded(Math.floor(minutes / 60)) +
      separator +
      padded(minutes % 60)
    );
  }

  format(template: string): string {
    const day = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ")[
      this.weekday()
    ];
    const month = MONTHS.split(" ")[this.month - 1];
    const ordinal = Number((this.wall - Moment.wallOf([this.year, 1, 1])) / DAY) + 1;
    const numbers = {
      y: this.year % 100,
      m: this.month,
      d: this.day,
      H: this.hour,
      M: this.minute,
    };
    const fields: Record<string, string> = {
      ...Object.fromEntries(Object.entries(numbers).map(([code, value]) => [code, padded(value)])),
      ...{ Y: String(this.year), S: padded(this.second), I: padded(this.hour % 12 || 12) },
      ...{ f: padded(this.microsecond, 6), j: padded(ordinal, 3), p: this.hour < 12 ? "AM" : "PM" },
      ...{ A: day, a: day.slice(0, 3), B: month, b: month.slice(0, 3), z: this.zone(""), "%": "%" },
    };
    return template.replace(/%(.)/gs, (directive, code: string) => {
      if (fields[code] === undefined) throw new PortError(`${directive} has no equal here`);
      return fields[code];
    });
  }
}

export class CalendarDate extends Moment {
  static of(year: number, month: number, day: number): CalendarDate {
    return new CalendarDate(Moment.wallOf([year, month, day]));
  }

  /** In the local time zone. */
  static today(): CalendarDate {
    const now = new Date();
    return CalendarDate.of(now.getFullYear(), now.getMonth() + 1, now.getDate());
  }

  static fromIso(text: string): CalendarDate {
    if (typeof text !== "string") throw new TypeError("fromisoformat: argument must be str");
    const parts = text.match(/^(\d{4})(-?)(\d\d)\2(\d\d)$/);
    if (!parts) throw new ValueError(`Invalid isoformat string: ${repr(text)}`);
    return CalendarDate.of(+parts[1], +parts[3], +parts[4]);
  }

  with({ year = this.year, month = this.month, day = this.day } = {}): CalendarDate {
    return CalendarDate.of(year, month, day);
  }

  plus(delta: TimeDelta): CalendarDate {
    return new CalendarDate(this.wall + BigInt(delta.days) * DAY);
  }

  minus(delta: TimeDelta): CalendarDate {
    return new CalendarDate(this.wall - BigInt(delta.days) * DAY);
  }

  toIso(): string {
    return `${padded(this.year, 4)}-${padded(this.month)}-${padded(this.day)}`;
  }

  toString(): string {
    return this.toIso();
  }

  repr(): string {
    return `datetime.date(${this.year}, ${this.month}, ${this.day})`;
  }
}

export class DateTime extends Moment {
  static of(...parts: Array<number | null | undefined>): DateTime {
    return new DateTime(Moment.wallOf(parts.slice(0, 7) as number[]), parts[7]);
  }

  static now(offset?: number): DateTime {
    return DateTime.fromTimestamp(Date.now() / 1000, offset);
  }

  /** Without an offset, in the local time zone. */
  static fromTimestamp(seconds: number, offset?: number): DateTime {
    const minutes = offset ?? -new Date(seconds * 1000).getTimezoneOffset();
    return new DateTime(TimeDelta.of({ seconds, minutes }).microseconds, offset);
  }

  static fromIso(text: string): DateTime {
    const time = String.raw`(\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)?(Z|([-+])(\d\d)(?::?(\d\d))?)?`;
    const parts = text.match(String.raw`^(\d{4}-\d\d-\d\d|\d{8})(?:.${time})?$`);
    if (!parts) throw new ValueError(`Invalid isoformat string: ${repr(text)}`);
    const [
      ,
      date,
      hour = 0,
      minute = 0,
      second = 0,
      fraction = "",
      zone,
      sign,
      hours = 0,
      minutes = 0,
    ] = parts;
    const midnight = CalendarDate.fromIso(date);
    const offset = zone ? (sign === "-" ? -1 : 1) * (+hours * 60 + +minutes) : null;
    return DateTime.of(
      midnight.year,
      midnight.month,
      midnight.day,
      +hour,
      +minute,
      +second,
      +fraction.padEnd(6, "0").slice(0, 6),
      offset,
    );
  }

  with(changes: Record<string, number | null> = {}): DateTime {
    const names = [
      "year",
      "month",
      "day",
      "hour",
      "minute",
      "second",
      "microsecond",
      "offset",
    ] as const;
    return DateTime.of(...names.map((name) => (name in changes ? changes[name] : this[name])));
  }

  date(): CalendarDate {
    return CalendarDate.of(this.year, this.month, this.day);
  }

  timestamp(): number {
    if (this.offset !== null) return Number(this.valueOf()) / 1e6;
    const local = new Date(
      this.year,
      this.month - 1,
      this.day,
      this.hour,
      this.minute,
      this.second,
    );
    return local.getTime() / 1000 + this.microsecond / 1e6;
  }

  plus(delta: TimeDelta): DateTime {
    return new DateTime(this.wall + delta.microseconds, this.offset);
  }

  minus(delta: TimeDelta): DateTime {
    return new DateTime(this.wall - delta.microseconds, this.offset);
  }

  toIso(separator = "T", precision = ""): string {
    const length =
      { minutes: 5, seconds: 8, milliseconds: 12 }[precision] ?? (this.microsecond ? 15 : 8);
    return `${this.date()}${separator}${this.format("%H:%M:%S.%f").slice(0, length)}${this.zone(":")}`;
  }

  toString(): string {
    return this.toIso(" ");
  }

  repr(): string {
    const parts = [
      this.year,
      this.month,
      this.day,
      this.hour,
      this.minute,
      this.second,
      this.microsecond,
    ];
    const shown = parts.slice(0, this.microsecond ? 7 : this.second ? 6 : 5).join(", ");
    return `datetime.datetime(${shown}${this.offset === 0 ? ", tzinfo=datetime.timezone.utc" : ""})`;
  }
}

export function parseTime(text: string, template: string): DateTime {
  const fields: Record<string, string> = {
    Y: String.raw`\d{4}`,
    m: "1[0-2]|0?[1-9]",
    d: String.raw`3[01]|[12]\d|0?[1-9]`,
    H: String.raw`2[0-3]|[01]?\d`,
    M: String.raw`[0-5]?\d`,
    S: String.raw`[0-5]?\d`,
    f: String.raw`\d{1,6}`,
  };
  const pattern = template.replace(/%(.)|\s+|[^\w]/gs, (token, code?: string) => {
    if (code && code !== "%" && !fields[code]) throw new PortError(`${token} has no equal here`);
    if (code) return code === "%" ? "%" : `(?<${code}>${fields[code]})`;
    return token.trim() ? `\\${token}` : "\\s+";
  });
  const parts = text.match(new RegExp(`^${pattern}$`, "i"));
  if (!parts)
    throw new ValueError(`time data ${repr(text)} does not match format ${repr(template)}`);
  const { Y = 1900, m = 1, d = 1, H = 0, M = 0, S = 0, f = "" } = parts.groups ?? {};
  return DateTime.of(+Y, +m, +d, +H, +M, +S, +f.padEnd(6, "0"));
}
