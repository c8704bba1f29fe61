import * as fs from "node:fs";
import * as os from "node:os";
import * as nodePath from "node:path";
import {
  FileExistsError,
  FileNotFoundError,
  IsADirectoryError,
  NotADirectoryError,
  OSError,
  PermissionError,
  ValueError,
  repr,
} from "./errors.js";
import { decodeLines } from "./text.js";
import { len } from "./values.js";

/** Node's errors, as Python's. */
export function attempt<T>(path: string | Path, act: (path: string) => T): T {
  try {
    return act(String(path));
  } catch (cause) {
    const { code, errno, message } = cause as NodeJS.ErrnoException;
    if (errno === undefined) throw cause;
    const known: Record<string, [typeof OSError, string]> = {
      ENOENT: [FileNotFoundError, "No such file or directory"],
      EEXIST: [FileExistsError, "File exists"],
      EISDIR: [IsADirectoryError, "Is a directory"],
      ENOTDIR: [NotADirectoryError, "Not a directory"],
      ENOTEMPTY: [OSError, "Directory not empty"],
      EACCES: [PermissionError, "Permission denied"],
      EPERM: [PermissionError, "Operation not permitted"],
    };
    const [Kind, reason] = known[code ?? ""] ?? [OSError, message];
    throw Object.assign(new Kind(`[Errno ${-errno}] ${reason}: ${repr(String(path))}`), { reason });
  }
}

export type FileStatus = fs.Stats;

function wildcard(pattern: string): RegExp {
  const source = pattern.replace(
    /\[(!?)(\]?[^\]]*)\]|[^]/gu,
    (token, negation, members?: string) => {
      if (members) return `[${negation && "^"}${members.replace(/[\\\][^]/g, "\\$&")}]`;
      return { "*": ".*", "?": "." }[token] ?? token.replace(/[$()+./[\\\]^{|}]/g, "\\$&");
    },
  );
  return new RegExp(`^${source}$`, process.platform === "win32" ? "sui" : "su");
}

/** Unlike `path.join`, it keeps "..", and starts afresh at an absolute part. */
export class Path {
  private readonly root: string = "";
  private readonly names: string[] = [];

  constructor(...parts: Array<string | Path>) {
    for (const part of parts.map(String)) {
      const { root } = nodePath.parse(part);
      if (root) [this.root, this.names] = [root.replaceAll("/", nodePath.sep), []];
      const names = part.slice(root.length).replaceAll(nodePath.sep, "/").split("/");
      this.names.push(...names.filter((name) => name && name !== "."));
    }
  }

  static cwd(): Path {
    return new Path(process.cwd());
  }

  static home(): Path {
    return new Path(os.homedir());
  }

  get parts(): string[] {
    return this.root ? [this.root, ...this.names] : [...this.names];
  }

  get order(): string[] {
    return this.parts;
  }

  get name(): string {
    return this.names.at(-1) ?? "";
  }

  get suffix(): string {
    return this.name.match(/(?<=.)\.[^.]+$/s)?.[0] ?? "";
  }

  get stem(): string {
    return this.name.slice(0, this.name.length - this.suffix.length);
  }

  get parent(): Path {
    return new Path(this.root, ...this.names.slice(0, -1));
  }

  get parents(): Path[] {
    return this.names.length ? [this.parent, ...this.parent.parents] : [];
  }

  join(...parts: Array<string | Path>): Path {
    return new Path(this, ...parts);
  }

  withName(name: string): Path {
    if (!this.name) throw new ValueError(`${this.repr()} has an empty name`);
    if (!name || new Path(name).name !== name) throw new ValueError(`Invalid name ${repr(name)}`);
    return this.parent.join(name);
  }

  withSuffix(suffix: string): Path {
    if (!/^(?:\.[^/]+)?$/.test(suffix)) throw new ValueError(`Invalid suffix ${repr(suffix)}`);
    return this.withName(this.stem + suffix);
  }

  isAbsolute(): boolean {
    return nodePath.isAbsolute(this.root);
  }

  isRelativeTo(other: string | Path): boolean {
    const { root, names } = new Path(other);
    return root === this.root && names.every((name, index) => name === this.names[index]);
  }

  relativeTo(other: string | Path): Path {
    if (this.isRelativeTo(other))
      return new Path(...this.names.slice(new Path(other).names.length));
    throw new ValueError(`${repr(String(this))} is not in the subpath of ${repr(String(other))}`);
  }

  expandUser(): Path {
    return this.parts[0] === "~" ? Path.home().join(...this.names.slice(1)) : this;
  }

  resolve(): Path {
    const absolute = Path.cwd().join(this);
    if (absolute.exists()) return new Path(fs.realpathSync.native(String(absolute)));
    return new Path(nodePath.join(String(absolute.parent.resolve()), absolute.name));
  }

  stat(): FileStatus {
    return attempt(this, (path) => fs.statSync(path));
  }

  exists(): boolean {
    return fs.existsSync(String(this));
  }

  isFile(): boolean {
    return this.exists() && this.stat().isFile();
  }

  isDir(): boolean {
    return this.exists() && this.stat().isDirectory();
  }

  /** In the order of the file system, as in Python. `readdirSync` would sort them. */
  children(): Path[] {
    const [folder, paths] = [attempt(this, (path) => fs.opendirSync(path)), [] as Path[]];
    for (let entry; (entry = folder.readSync());) paths.push(this.join(entry.name));
    folder.closeSync();
    return paths;
  }

  glob(pattern: string): Path[] {
    const [first, ...rest] = pattern.split("/").filter((step) => step && step !== ".");
    if (first === undefined || !this.isDir()) return first === undefined ? [this] : [];
    if (first === "**") {
      const folders = this.children().filter((child) => fs.lstatSync(String(child)).isDirectory());
      return [...this.glob(rest.join("/")), ...folders.flatMap((folder) => folder.glob(pattern))];
    }
    const wanted = wildcard(first);
    const named = /[*?[]/.test(first)
      ? this.children().filter((child) => wanted.test(child.name))
      : [this.join(first)].filter((child) => child.exists());
    const kept = pattern.endsWith("/") ? named.filter((child) => child.isDir()) : named;
    return kept.flatMap((child) => child.glob(rest.join("/") + (pattern.endsWith("/") ? "/" : "")));
  }

  readBytes(): Buffer {
    return attempt(this, (path) => fs.readFileSync(path));
  }

  readText(errors?: string): string {
    return decodeLines(this.readBytes(), errors);
  }

  writeBytes(data: Uint8Array): number {
    attempt(this, (path) => fs.writeFileSync(path, data));
    return data.length;
  }

  writeText(text: string): number {
    this.writeBytes(Buffer.from(text.replaceAll("\n", os.EOL)));
    return len(text);
  }

  mkdir({ parents = false, existOk = false } = {}): void {
    if (existOk && this.isDir()) return;
    if (parents && !this.parent.exists()) this.parent.mkdir({ parents, existOk: true });
    attempt(this, (path) => fs.mkdirSync(path));
  }

  touch(): void {
    const now = new Date();
    attempt(this, (path) =>
      this.exists() ? fs.utimesSync(path, now, now) : fs.writeFileSync(path, ""),
    );
  }

  chmod(mode: number): void {
    attempt(this, (path) => fs.chmodSync(path, mode));
  }

  unlink(missingOk = false): void {
    const isMissing = !fs.lstatSync(String(this), { throwIfNoEntry: false });
    if (!(missingOk && isMissing)) attempt(this, fs.unlinkSync);
  }

  rmdir(): void {
    attempt(this, (path) => fs.rmdirSync(path));
  }

  rename(target: string | Path): Path {
    attempt(this, (path) => fs.renameSync(path, String(target)));
    return new Path(target);
  }

  equals(other: Path): boolean {
    return String(this) === String(other);
  }

  asPosix(): string {
    return String(this).replaceAll(nodePath.sep, "/");
  }

  toString(): string {
    return this.root + this.names.join(nodePath.sep) || ".";
  }

  repr(): string {
    return `${process.platform === "win32" ? "Windows" : "Posix"}Path(${repr(this.asPosix())})`;
  }
}

/** For `os.path`, to which "" is no name for the working directory. */
export function isNamed(path: string | Path, test: "exists" | "isFile" | "isDir"): boolean {
  return path !== "" && new Path(path)[test]();
}

export function joinPath(...parts: string[]): string {
  return parts.reduce((joined, part) => {
    if (nodePath.isAbsolute(part)) return part;
    return joined + (!joined || joined.endsWith(nodePath.sep) ? "" : nodePath.sep) + part;
  });
}

export function splitPath(path: string): [string, string] {
  const start = Math.max(path.lastIndexOf("/"), path.lastIndexOf(nodePath.sep)) + 1;
  const folder = path.slice(0, start);
  return [
    folder.replace(nodePath.sep === "/" ? /\/+$/ : /[/\\]+$/, "") || folder,
    path.slice(start),
  ];
}

export function absolutePath(path: string): string {
  return nodePath.resolve(path);
}
