// Diffs and conflicts, side by side. A narrow screen has one side above the other.

const WORD =
  /\p{sc=Han}|\p{sc=Hiragana}|\p{sc=Katakana}|[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}_]+|\s+|\P{M}\p{M}*|./gsu;
const MOST_WORD_PAIRS = 250_000;
const SIGNS = { old: "−", new: "+" };

/** Rows of `{heading}` or `{old, new, changed}`. A side is `{number, text, unended}`. */
function diffRows(diff) {
  const rows = [];
  let [gone, come] = [[], []];
  let oldNumber, newNumber, last;
  function endStretch() {
    for (const row of pairedLines(gone, come)) rows.push(row);
    [gone, come] = [[], []];
  }
  for (const line of diff.split("\n").slice(0, -1)) {
    const [sign, text] = [line[0], line.slice(1)];
    if (sign === "-") gone.push((last = { number: oldNumber++, text }));
    else if (sign === "+") come.push((last = { number: newNumber++, text }));
    else if (sign === "\\") last.unended = true;
    else endStretch();
    if (sign === " ") {
      last = {};
      rows.push({ old: { number: oldNumber++, text }, new: { number: newNumber++, text } });
    } else if (sign === "@") {
      [oldNumber, newNumber] = line.match(/(?<=[-+])\d+/g).map(Number);
      rows.push({ heading: line });
    }
  }
  endStretch();
  return rows;
}

/** Lines that start with the same word face each other, and the rest pair up in order. */
function* pairedLines(gone, come) {
  const firstWords = (lines) => lines.map(({ text }) => text.match(/[\p{L}\p{N}_]+/u)?.[0]);
  const alike = commonWords(firstWords(gone), firstWords(come));
  for (let i = 0, j = 0; i < gone.length || j < come.length;) {
    const [oldWaits, newWaits] = [alike[0].has(i), alike[1].has(j)];
    yield {
      changed: true,
      old: oldWaits && !newWaits ? undefined : gone[i++],
      new: newWaits && !oldWaits ? undefined : come[j++],
    };
  }
}

/** For each list of words, the indexes of those in a longest common subsequence. */
function commonWords(a, b) {
  const kept = [new Set(), new Set()];
  const keep = (i, j) => [kept[0].add(i), kept[1].add(j)];
  let [start, endA, endB] = [0, a.length, b.length];
  for (; start < endA && start < endB && a[start] === b[start]; start++) keep(start, start);
  while (start < endA && start < endB && a[endA - 1] === b[endB - 1]) keep(--endA, --endB);
  const [n, m] = [endA - start, endB - start];
  if (n * m > MOST_WORD_PAIRS) return kept;
  const same = (i, j) => a[start + i] === b[start + j];
  const best = Array.from({ length: n + 1 }, () => new Uint16Array(m + 1));
  for (let i = n - 1; i >= 0; i--) {
    for (let j = m - 1; j >= 0; j--) {
      best[i][j] = same(i, j) ? best[i + 1][j + 1] + 1 : Math.max(best[i + 1][j], best[i][j + 1]);
    }
  }
  for (let i = 0, j = 0; i < n && j < m;) {
    if (same(i, j)) keep(start + i++, start + j++);
    else if (best[i + 1][j] >= best[i][j + 1]) i++;
    else j++;
  }
  return kept;
}

/** Both lines with their differing words marked. Lines with little in common stay plain. */
function markedPair(oldText, newText) {
  const sides = [oldText, newText].map((text) => text.match(WORD) ?? []);
  const kept = commonWords(...sides);
  const shared = [...kept[0]].reduce((sum, index) => sum + sides[0][index].trim().length, 0);
  if (shared * 4 < Math.min(oldText.length, newText.length)) return [oldText, newText];
  return sides.map((words, side) => {
    const line = document.createDocumentFragment();
    for (let start = 0, end = 1; start < words.length; end++) {
      if (end < words.length && kept[side].has(end) === kept[side].has(start)) continue;
      const run = words.slice(start, end).join("");
      line.append(kept[side].has(start) ? run : element("mark", "", run));
      start = end;
    }
    return line;
  });
}

function diffRow(row, sides) {
  if (row.heading) return element("div", "hunk", row.heading);
  const paired = row.changed && row.old && row.new;
  const [oldText, newText] = paired
    ? markedPair(row.old.text, row.new.text)
    : [row.old?.text, row.new?.text];
  const cells = sides.map((side) => {
    const line = row[side];
    if (!line) return element("div", "void");
    const sign = row.changed ? SIGNS[side] : " ";
    const ending = line.unended && element("span", "quiet", " (no newline)");
    return element(
      "div",
      row.changed ? side : `same-${side}`,
      line.number && element("span", "gutter", `${line.number}${sign}`),
      element("span", "text", side === "old" ? oldText : newText, ending),
    );
  });
  return element("div", "pair", cells);
}

function diffView(rows, sides, pageSize) {
  return paged(element("div", "diff"), rows, (row) => diffRow(row, sides), pageSize).node;
}

/** Each side is whole and apart, as between git's markers, with the differing words marked. */
function conflictView({ yours, source }) {
  function linesOf(text) {
    const lines = text ? text.replace(/\n$/, "").split("\n") : [];
    return lines.map((text) => ({ text }));
  }
  const rows = [...pairedLines(linesOf(yours), linesOf(source))];
  function pane(title, side) {
    const own = rows.filter((row) => row[side]);
    const lines = own.length ? diffView(own, [side], 100) : element("p", "quiet", "(nothing)");
    return element("div", "side", element("p", "title", title), lines);
  }
  return element("div", "sides", pane("Yours", "old"), pane("The source's", "new"));
}
