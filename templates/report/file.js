// One file: why it changes, what it loses, and its diff or its rendered text.

const MOST_SOURCES_NAMED = 3;

const badges = (file) => file.kinds.map((kind) => element("span", `badge ${kind}`, kind));

function lineCounts({ added, removed }) {
  return element(
    "span",
    "lines",
    added && element("span", "added", `+${number(added)}`),
    removed && element("span", "removed", `−${number(removed)}`),
  );
}

function sourceList(sources) {
  const draw = (source) => element("code", "", link("", { view: "files", source }, source));
  if (sources.length > MOST_SOURCES_NAMED) {
    return fold("", plural(sources.length, "source"), () => pagedList("", sources, draw, 200));
  }
  return sources.flatMap((source, index) => [index ? ", " : " from ", draw(source)]);
}

function unitItem(report, { action, kind, name, reason, rule, sources, values, conflict }) {
  const verb = action === "create" && kind !== "file" ? "add" : action;
  return [
    `${verb} ${kind}`,
    name && [" ", element("code", "", name)],
    reason && `: ${reason};`,
    rule && element("span", "quiet", ` by ${rule}`),
    sourceList(sources),
    values && element("pre", "", values),
    conflict && conflictList(report.conflicts.get(conflict)),
  ].flat();
}

function warningItem(file, { file: path, line, message, loss, id }) {
  const location = line ? `${path}:${line}` : path;
  const isObvious = !line && (path === file.path || file.sources.length === 1);
  return [
    element("span", "badge warning", loss ?? "warning"),
    ` ${message} `,
    !isObvious && element("code", "quiet", location),
    id && copyable("id", id),
  ];
}

/** A bar beside each block that has a new line shows where to read in a file that was there. */
function markNewBlocks(prose, rows, headLines) {
  const added = new Set(rows.filter((row) => row.changed && row.new).map((row) => row.new.number));
  function mark(block, first, last) {
    for (let line = first; line <= last; line++) {
      if (added.has(line)) block.classList.add("changed");
    }
  }
  mark(prose.querySelector(".head"), 1, headLines);
  for (const block of prose.querySelectorAll("[data-lines]")) {
    const [first, last] = block.dataset.lines.split(" ").map(Number);
    mark(block, headLines + first, headLines + last);
  }
}

function legend(firstChange) {
  function goThere() {
    moveFocus(firstChange);
    firstChange.scrollIntoView();
  }
  return element(
    "p",
    "quiet legend",
    "A green bar marks new lines. Only the diff shows removed ones. ",
    firstChange && button("", "Go to the first", goThere),
  );
}

function renderedView(report, file, rows) {
  const { head, body: textNumber } = file.preview;
  const body = element("div");
  body.innerHTML = report.texts[textNumber]; // prose.py has escaped the file's own text
  const prose = element("div", "prose", head && element("pre", "head", head), body);
  if (file.write !== "create") {
    markNewBlocks(prose, rows, head.split("\n").length - 1);
    prose.prepend(legend(prose.querySelector(".changed")));
  }
  return prose;
}

function viewSwitch(isRendered) {
  const choices = [
    button("", "Diff", () => amendAddress({ show: "" })),
    button("", "Rendered", () => amendAddress({ show: "rendered" })),
  ];
  choices[0].id = "show-diff";
  choices[1].id = "show-rendered";
  choices[0].ariaPressed = !isRendered;
  choices[1].ariaPressed = isRendered;
  return element("span", "switch", choices);
}

function fileView(report, file, address) {
  const canRender = file.preview && !file.preview.refusal;
  const isRendered = Boolean(canRender) && address.show === "rendered";
  const rows = diffRows(report.diffOf(file));
  const sides = { create: ["new"], delete: ["old"] }[file.write] ?? ["old", "new"];
  const { warnings } = file;

  const heading = element(
    "div",
    "heading",
    element("h2", "", element("code", "", file.path)),
    badges(file),
    lineCounts(file),
    canRender && viewSwitch(isRendered),
  );
  const facts = element(
    "div",
    "facts",
    file.agents.length && element("p", "quiet", `For ${file.agents.join(", ")}`),
    pagedList("units", file.units, (unit) => unitItem(report, unit), 5),
    warnings.length && pagedList("warnings", warnings, (each) => warningItem(file, each), 5),
    file.remark && element("p", "quiet", file.remark),
    file.preview?.refusal && element("p", "quiet", file.preview.refusal),
  );
  return [
    heading,
    facts,
    isRendered ? renderedView(report, file, rows) : diffView(rows, sides, 1000),
  ];
}
