// One row for each agent. A narrow screen has a card for each, with the headings inside.

const AGENT_COLUMNS = ["Always-on tokens", "Changes", "Limits passed", "Losses", "Files"];

function itemNames({ label, names }) {
  return [element("p", "quiet", label), pagedList("names", names, (name) => name, 50)];
}

function agentCells(report, { name, row, names, losses }) {
  const files = report.filesAt({ agent: name }).length;
  return [
    row.always_on,
    names.length ? fold("", row.changes, () => names.flatMap(itemNames)) : row.changes,
    row.limits && element("strong", "passed", row.limits),
    losses && link("", { agent: name }, `${number(losses)} ${losses === 1 ? "loss" : "losses"}`),
    files && link("", { view: "files", agent: name }, plural(files, "file")),
  ];
}

/** A column in which no agent has anything is left out. */
function agentTable(report, agents) {
  const rows = agents.map((agent) => agentCells(report, agent));
  const columns = [...AGENT_COLUMNS.keys()].filter((column) => rows.some((row) => row[column]));

  function heading(scope, text) {
    const cell = element("th", "", text);
    cell.scope = scope;
    return cell;
  }
  function cell(row, column) {
    const node = element("td", "", row[column]);
    node.dataset.heading = AGENT_COLUMNS[column];
    return node;
  }
  function line(row, index) {
    const cells = columns.map((column) => cell(row, column));
    return element("tr", "", heading("row", agents[index].title), cells);
  }

  const headings = ["Agent", ...columns.map((column) => AGENT_COLUMNS[column])];
  const head = element(
    "tr",
    "",
    headings.map((text) => heading("col", text)),
  );
  const table = element(
    "table",
    "",
    element("thead", "", head),
    element("tbody", "", rows.map(line)),
  );
  return element("div", "card", table);
}
