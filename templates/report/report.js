// The plan that the page carries, with the indexes that lead from one part of it to another.

const RISKIEST_FIRST = [
  "conflict",
  "overwrite",
  "merge",
  "delete",
  "remove",
  "move",
  "keep-edit",
  "keep-deleted",
  "release",
  "update",
  "add",
  "create",
  "adopt",
  "loss",
  "warning",
];

class Report {
  constructor({ files = [], warnings = [], conflicts = [], agents = [], texts = [] }) {
    this.files = files.sort((a, b) => (a.path < b.path ? -1 : 1));
    this.texts = texts;
    this.conflicts = new Map(conflicts.map(({ place, hunks }) => [place, hunks]));
    this.agents = new Map(agents.map((agent) => [agent.name, agent]));

    const warningsByPath = groupBy(warnings, (warning) => [warning.file]);
    for (const file of files) {
      file.sources = unique(file.units.flatMap((unit) => unit.sources));
      file.warnings = unique([file.path, ...file.sources])
        .flatMap((path) => warningsByPath.get(path) ?? [])
        .filter((warning) => concerns(warning, file))
        .sort((a, b) => widensAccess(b) - widensAccess(a));
      file.kinds = kindsOf(file);
      file.words = [file.path, ...file.sources].join("\n").toLowerCase();
    }
    this.byPath = new Map(files.map((file) => [file.path, file]));
    this.bySource = groupBy(files, (file) => file.sources);
  }

  filesAt({ query = "", kind, agent, source, from, to }) {
    const words = query.toLowerCase().split(/\s+/);
    return this.files.filter(
      (file) =>
        words.every((word) => file.words.includes(word)) &&
        (!kind || file.kinds.includes(kind)) &&
        (!agent || file.agents.includes(agent)) &&
        (!source || file.sources.includes(source)) &&
        (!from || file.from.includes(from)) &&
        (!to || file.to === to),
    );
  }

  /** Where a path leads: to its file, or to the files made from it, if possible the agent's. */
  addressOf(path, agent) {
    if (this.byPath.has(path)) return { view: "files", file: path };
    const made = this.bySource.get(path);
    if (!made) return null;
    const agentsOwn = made.find((file) => file.agents.includes(agent));
    if (agentsOwn) return { view: "files", agent, source: path, file: agentsOwn.path };
    return { view: "files", source: path, file: made.length === 1 ? made[0].path : "" };
  }

  /** A location such as "a.md:3" or "a.json (key)", as a link if the report has its file. */
  locationLink(location, agent) {
    const path = location.replace(/(:\d+(-\d+)?| \(.*\))$/, "");
    const address = this.addressOf(location, agent) ?? this.addressOf(path, agent);
    return address ? link("", address, location) : location;
  }

  /** A sentence, with a link for each path in it. */
  linkedSentence(sentence, agent) {
    const pieces = sentence.split(/([^\s"(),;]+[/.][^\s"(),;]*\w)/);
    return pieces.map((piece, index) => (index % 2 ? this.locationLink(piece, agent) : piece));
  }

  diffOf({ diff }) {
    return diff ? diff[0] + this.texts[diff[1]] : "";
  }
}

const widensAccess = (warning) => warning.loss === "access-widens";

/** A source's loss for one agent is no loss of the copy that another agent gets. */
function concerns(warning, file) {
  if (warning.file === file.path || !warning.agents.length || !file.agents.length) return true;
  return warning.agents.some((agent) => file.agents.includes(agent));
}

/** All that happens to a file. "create" and "delete" are kept for files that come and go. */
function kindsOf({ units, write, warnings }) {
  const inPlace = write === "update" ? { create: "add", delete: "remove" } : {};
  const kinds = new Set(units.map(({ action }) => inPlace[action] ?? action));
  if (!units.length) kinds.add(write);
  for (const warning of warnings) kinds.add(warning.loss ? "loss" : "warning");
  return RISKIEST_FIRST.filter((kind) => kinds.has(kind));
}
