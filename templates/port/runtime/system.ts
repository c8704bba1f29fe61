import * as childProcess from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as url from "node:url";
import { EOFError, Exception, SystemExit, repr, str } from "./errors.js";
import { attempt, type Path } from "./paths.js";
import { decode, decodeLines } from "./text.js";
import { len } from "./values.js";

export function sleep(seconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, seconds * 1000);
}

/** A pipe that is not ready refuses at once, where Python would wait. */
function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      sleep(0.001);
    }
  }
}

export class TextFile {
  private readonly descriptor: number;
  private readonly errors?: string;
  private unread = Buffer.alloc(0);

  constructor(descriptor: number, errors?: string) {
    this.descriptor = descriptor;
    this.errors = errors;
  }

  private get keepsLineEnds(): boolean {
    return this.descriptor === 0 && os.EOL === "\n";
  }

  private fetch(): boolean {
    const chunk = Buffer.allocUnsafe(Math.max(65_536, this.unread.length));
    const size = patiently(() => fs.readSync(this.descriptor, chunk, 0, chunk.length, null));
    this.unread = Buffer.concat([this.unread, chunk.subarray(0, size)]);
    return size > 0;
  }

  private take(size: number): string {
    const text = (this.keepsLineEnds ? decode : decodeLines)(
      this.unread.subarray(0, size),
      this.errors,
    );
    this.unread = this.unread.subarray(size);
    return text;
  }

  read(): string {
    while (this.fetch());
    return this.take(this.unread.length);
  }

  readLine(): string {
    while (!this.unread.includes("\n") && this.fetch());
    const line = this.unread.subarray(0, this.unread.indexOf("\n") + 1 || undefined);
    const lone = this.keepsLineEnds ? -1 : line.indexOf("\r");
    return this.take(lone >= 0 && line[lone + 1] !== 10 ? lone + 1 : line.length);
  }

  *[Symbol.iterator](): Iterator<string> {
    for (let line; (line = this.readLine());) yield line;
  }

  write(text: string): number {
    const data = Buffer.from(text.replaceAll("\n", os.EOL));
    for (let done = 0; done < data.length;)
      done += patiently(() => fs.writeSync(this.descriptor, data, done));
    return len(text);
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }
}

export function open(path: string | Path, mode = "r", errors?: string): TextFile {
  const flags = mode.replace("t", "").replace("x", "wx");
  return new TextFile(
    attempt(path, (name) => fs.openSync(name, flags)),
    errors,
  );
}

export const stdin = new TextFile(0);

export const stdout = new TextFile(1);

export const stderr = new TextFile(2);

export function printWith({ sep = " ", end = "\n", file = stdout }, ...texts: string[]): void {
  file.write(texts.join(sep) + end);
}

export function print(...texts: string[]): void {
  printWith({}, ...texts);
}

export const argv = process.argv.slice(1);

export function fileOf(moduleUrl: string): string {
  return url.fileURLToPath(moduleUrl);
}

/** `__name__ == "__main__"` */
export function isMain(moduleUrl: string): boolean {
  const script = process.argv[1] ?? "";
  const named = [script, `${script}.js`].find((path) => fs.existsSync(path));
  return named !== undefined && fs.realpathSync(named) === fs.realpathSync(fileOf(moduleUrl));
}

export function exit(status?: unknown): never {
  throw new SystemExit(status);
}

export function input(prompt = ""): string {
  stdout.write(prompt);
  const line = stdin.readLine();
  if (!line) throw new EOFError("EOF when reading a line");
  return line.replace(/\n$/, "");
}

export function environment(): Map<string, string> {
  return new Map(Object.entries(process.env as Record<string, string>));
}

export class SubprocessError extends Exception {}

export class TimeoutExpired extends SubprocessError {}

export class CalledProcessError extends SubprocessError {
  returnCode = 0;
  stdout: any = null;
  stderr: any = null;
}

export interface CompletedProcess<Output> {
  returnCode: number;
  stdout: Output;
  stderr: Output;
}

interface RunOptions {
  capture?: boolean;
  stdout?: "pipe" | "ignore";
  stderr?: "pipe" | "ignore";
  input?: string | Buffer;
  check?: boolean;
  cwd?: string | Path | null;
  timeout?: number | null;
  env?: Map<string, string> | null;
  errors?: string;
}

function spawned<Output>(
  command: Array<string | Path>,
  options: RunOptions,
  convert: (data: Buffer) => Output,
): CompletedProcess<Output> {
  const [program, ...rest] = command.map(String);
  const usual = options.capture ? "pipe" : "inherit";
  const done = childProcess.spawnSync(program, rest, {
    stdio: [
      options.input === undefined ? "inherit" : "pipe",
      options.stdout ?? usual,
      options.stderr ?? usual,
    ],
    input: options.input,
    env: options.env ? Object.fromEntries(options.env) : undefined,
    cwd: options.cwd?.toString(),
    timeout: options.timeout ? Math.ceil(options.timeout * 1000) : undefined,
    killSignal: "SIGKILL",
    maxBuffer: Infinity,
  });
  const [name, code] = [`Command '${repr(command)}'`, (done.error as NodeJS.ErrnoException)?.code];
  if (code === "ETIMEDOUT")
    throw new TimeoutExpired(`${name} timed out after ${str(options.timeout)} seconds`);
  attempt(program, () => {
    if (done.error && code !== "EPIPE") throw done.error;
  });
  const returnCode = done.status ?? -os.constants.signals[done.signal!];
  const result = {
    returnCode,
    stdout: done.stdout && convert(done.stdout),
    stderr: done.stderr && convert(done.stderr),
  };
  if (!options.check || returnCode === 0) return result;
  throw Object.assign(
    new CalledProcessError(`${name} returned non-zero exit status ${returnCode}.`),
    result,
  );
}

/** No shell is involved: each argument reaches the program as it is. */
export function run(
  command: Array<string | Path>,
  options: RunOptions = {},
): CompletedProcess<Buffer> {
  return spawned(command, options, (data) => data);
}

export function runText(
  command: Array<string | Path>,
  options: RunOptions = {},
): CompletedProcess<string> {
  return spawned(command, options, (data) => decodeLines(data, options.errors));
}
