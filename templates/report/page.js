// The page has two views, the summary and the files. The address says which is shown, and how.

const plan = JSON.parse(byId("plan").textContent);
const report = new Report(plan);
const browser = new FileBrowser(report);

/** What the summary was like when the reader left it, so that Back returns to the same spot. */
const summary = { agent: null, scrollY: 0, focus: null };

function fillSection(id, children) {
  byId(id).append(...children);
  byId(id).hidden = !children.length;
}

function changesCard(counts) {
  const hasSources = report.files.some((file) => file.sources.length);
  const unrendered = report.files.filter((file) => file.preview?.refusal).length;
  const limit = `To bound this report, ${plural(unrendered, "Markdown file")} got no rendered view.`;
  return element(
    "div",
    "card",
    element("p", "", counts.join("; ")),
    unrendered && element("p", "quiet", limit),
    hasSources && picture(report.files),
  );
}

function fillSummary({ agents = [], counts = [], jobs = [], notes = [] }) {
  const withRows = agents.filter((agent) => agent.row);
  const coverage = jobs.map((job) => coverageView(report, job));
  const noteCards = notes.map((topic) => topicView(report, topic));
  byId("own-text").replaceChildren(...report.linkedSentence(byId("own-text").textContent));
  fillSection("agents", withRows.length ? [agentTable(report, withRows)] : []);
  fillSection("flows", counts.length ? [changesCard(counts)] : []);
  fillSection("jobs", coverage);
  fillSection("notes", noteCards);
}

function fillNavigation() {
  for (const { name, title } of report.agents.values()) byId("agent").add(new Option(title, name));
  byId("agent").hidden = !report.agents.size;
  byId("to-files").hidden = !report.files.length;
}

function drawNavigation({ view, agent = "" }) {
  byId("agent").value = agent;
  byId("to-summary").href = hashOf({ agent });
  byId("to-files").href = hashOf({ view: "files", agent });
  const count = element("span", "count", number(report.filesAt({ agent }).length));
  byId("to-files").replaceChildren("Files ", count);
  markCurrent(byId("to-summary"), view !== "files");
  markCurrent(byId("to-files"), view === "files");
}

function draw() {
  const address = currentAddress();
  const showsFiles = address.view === "files";
  drawNavigation(address);
  byId("summary").hidden = showsFiles;
  byId("files").hidden = !showsFiles;
  if (showsFiles) {
    browser.draw(address);
  } else if (summary.agent !== address.agent) {
    summary.agent = address.agent;
    byId("topics").replaceChildren(...topicsView(report, plan.topics, address.agent));
  }
}

/** After a link or the Back button, the screen and the keyboard go to what was asked for. */
function arrive() {
  const wasInSummary = !byId("summary").hidden;
  const formerAgent = summary.agent;
  draw();

  const address = currentAddress();
  if (address.view === "files") {
    browser.arrive(address);
  } else if (summary.agent !== formerAgent) {
    moveFocus(byId("topics").firstElementChild);
    byId("topics").scrollIntoView();
  } else if (!wasInSummary) {
    summary.focus?.focus({ preventScroll: true });
    scrollTo(0, summary.scrollY);
  }
}

function rememberSpot(event) {
  summary.scrollY = scrollY;
  summary.focus = event.target.closest("a");
}

function chooseAgent(event) {
  const agent = event.target.value;
  if (byId("summary").hidden) return browser.refine({ agent });
  amendAddress({ agent });
  byId("topics").firstElementChild.scrollIntoView({ block: "nearest" });
}

function pressShortcut(event) {
  const isTyping = event.target.matches("input, select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!["j", "k", "/"].includes(event.key) || !report.files.length) return;
  event.preventDefault();

  if (byId("files").hidden) {
    history.pushState(null, "", byId("to-files").href);
    arrive();
  } else if (event.key !== "/") {
    browser.step(event.key === "j" ? 1 : -1);
  }
  if (event.key === "/") byId("query").focus();
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

history.scrollRestoration = "manual";
addEventListener("hashchange", arrive);
addEventListener("amend", draw);
addEventListener("keydown", pressShortcut);
byId("summary").addEventListener("click", rememberSpot);
byId("agent").addEventListener("change", chooseAgent);
byId("theme").addEventListener("click", switchTheme);

fillNavigation();
fillSummary(plan);
draw();
