import { PortError, ZeroDivisionError } from "./errors.js";

/** A bigint below stands for itself divided by 2 ** PLACES. */
const PLACES = 128n;

const ONE = 1n << PLACES;

/** For a value from 1 to 2, by the series of 2 atanh((value - 1) / (value + 1)). */
function logarithm(value: bigint): bigint {
  const ratio = ((value - ONE) << PLACES) / (value + ONE);
  let total = 0n;
  for (let [term, odd] = [ratio, 1n]; term > 0n; odd += 2n) {
    total += term / odd;
    term = (term * ratio * ratio) >> (2n * PLACES);
  }
  return 2n * total;
}

const LOG_OF_TWO = logarithm(2n * ONE);

/** For a value from -1 to 1, by its Taylor series. */
function antilogarithm(value: bigint): bigint {
  let total = 0n;
  for (let [term, step] = [ONE, 1n]; term !== 0n; step++) {
    total += term;
    term = (term * value) / (step * ONE);
  }
  return total;
}

function nearestPower(base: number, exponent: number): number {
  let [fraction, twos] = [base, 0n];
  for (; fraction >= 2; fraction /= 2) twos++;
  for (; fraction < 1; fraction *= 2) twos--;
  const logOfBase = logarithm(BigInt(fraction * Number(ONE))) + twos * LOG_OF_TWO;
  const log = (logOfBase * BigInt(Math.trunc(exponent * Number(ONE)))) / ONE;
  const digits = Number(antilogarithm(log % LOG_OF_TWO)) / Number(ONE);
  return digits * 2 ** Number(log / LOG_OF_TWO);
}

/** The nearest float, as Python nearly always gives it. `**` is often off in the last digit. */
export function power(base: number, exponent: number): number {
  if (base === 0 && exponent < 0) throw new ZeroDivisionError("zero to a negative power");
  const rough = base === 1 ? 1 : base ** exponent;
  if (!Number.isFinite(base) || !Number.isFinite(exponent)) return rough;
  if (Number.isNaN(rough)) throw new PortError("the power is a complex number");
  if (!Number.isFinite(rough)) throw new PortError("the power is too large to calculate with");
  if (rough === 0 || Math.abs(base) === 1) return rough;
  if (exponent === 2) return base * base;
  if (exponent === 0.5) return Math.sqrt(base);
  if (Number.isInteger(base) && Number.isInteger(exponent) && exponent >= 0) {
    return Number(BigInt(base) ** BigInt(exponent));
  }
  return Math.sign(rough) * nearestPower(Math.abs(base), exponent);
}
