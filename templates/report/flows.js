// Source folders on the left, target folders on the right, and a band for what moves between.
// Every number counts changed files, as the list does that it leads to.

const BAND = { thinnest: 2, thickest: 18, hues: 7 };

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Each side's folders with their files. Targets follow their sources, so that few bands cross. */
function foldersOf(files) {
  const sources = new Map(
    [...groupBy(files, (file) => file.from)].sort(([a], [b]) => (a < b ? -1 : 1)),
  );
  const names = [...sources.keys()];
  function meanRank(own) {
    const ranks = own.flatMap((file) => file.from).map((name) => names.indexOf(name));
    return ranks.reduce((sum, rank) => sum + rank) / ranks.length;
  }
  const targets = [...groupBy(files, (file) => [file.to])];
  targets.sort(([, a], [, b]) => meanRank(a) - meanRank(b));
  return [sources, new Map(targets)];
}

/** The bands fill a square that is stretched between the lists, whose rows are of one height. */
function bands(sources, targets) {
  const middleOf = (folders, name) => ([...folders.keys()].indexOf(name) + 0.5) / folders.size;
  const flows = [...sources].flatMap(([from, files], rank) =>
    [...groupBy(files, (file) => [file.to])].map(([to, own]) => ({
      from,
      to,
      rank,
      count: own.length,
    })),
  );
  const largest = Math.max(...flows.map((flow) => flow.count));
  const paths = flows.map(({ from, to, rank, count }) => {
    const [start, end] = [middleOf(sources, from), middleOf(targets, to)];
    const attributes = {
      class: `hue${rank % BAND.hues}`,
      d: `M0,${start} C0.5,${start} 0.5,${end} 1,${end}`,
      "stroke-width": Math.max(BAND.thinnest, (BAND.thickest * count) / largest),
    };
    return shape("path", attributes, shape("title", {}, `${from} → ${to}: ${number(count)}`));
  });
  const frame = { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true };
  return element("div", "bands", shape("svg", frame, ...paths));
}

function folderList(side, label, folders) {
  const rows = [...folders].map(([name, files]) => {
    const parts = name.split(/(?<=\/)/).flatMap((part) => [part, element("wbr")]);
    const count = element("span", "count", number(files.length));
    const address = { view: "files", [side]: name };
    return element("li", "", link("", address, element("span", "name", parts), " ", count));
  });
  const list = element("ul", side, rows);
  list.ariaLabel = label;
  return list;
}

function picture(files) {
  const [sources, targets] = foldersOf(files.filter((file) => file.to));
  return element(
    "div",
    "picture",
    element("p", "from quiet", "Files from"),
    element("p", "to quiet", "Files in"),
    folderList("from", "Source folders", sources),
    bands(sources, targets),
    folderList("to", "Target folders", targets),
  );
}
