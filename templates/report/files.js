// The list of files with its filters, beside the one file that is open.

const FILTERS = ["query", "kind", "agent", "source", "from", "to"];
const ARROW_STEPS = { ArrowDown: 1, ArrowUp: -1 };

class FileBrowser {
  constructor(report) {
    this.report = report;
    this.rows = new Map();
    byId("query").addEventListener("input", (event) => this.refine({ query: event.target.value }));
    byId("kind").addEventListener("change", (event) => this.refine({ kind: event.target.value }));
    byId("list").addEventListener("keydown", (event) => this.pressInList(event));
  }

  /** Changes a filter. The open file stays open if it still matches. */
  refine(filter) {
    const address = { ...currentAddress(), ...filter };
    const stays = this.report.filesAt(address).some((file) => file.path === address.file);
    amendAddress({ ...filter, file: stays ? address.file : "" });
  }

  draw(address) {
    byId("files").classList.toggle("reading", Boolean(address.file));
    const listKey = JSON.stringify([...FILTERS, "show"].map((name) => address[name]));
    if (listKey !== this.listKey) {
      this.listKey = listKey;
      this.drawList(address);
    }
    const file = address.file ? this.report.byPath.get(address.file) : this.listed[0];
    this.markRow(file);
    this.drawFile(file, address);
    if (address.file) this.lastOpened = file;
  }

  /** Puts the keyboard in the open file, or else in the list. */
  arrive(address) {
    scrollTo(0, 0);
    if (address.file) {
      byId("file").focus({ preventScroll: true });
    } else if (byId("file").checkVisibility()) {
      this.stop?.focus();
    } else {
      (this.rows.get(this.lastOpened) ?? this.stop)?.focus(); // a phone is back from that file
    }
  }

  drawList(address) {
    this.listed = this.report.filesAt(address);
    this.rows.clear();
    this.pages = paged(element("div"), this.listed, (file) => this.row(file, address), 200);
    byId("list").replaceChildren(this.pages.node);

    const query = address.query ?? "";
    if (byId("query").value !== query) byId("query").value = query; // it would end a composition
    this.drawKinds(address);
    byId("matches").textContent = this.describe(address);
    byId("clear").hidden = !FILTERS.some((name) => address[name]);
  }

  /** Each kind counts the files that choosing it would list. */
  drawKinds(address) {
    const byKind = groupBy(this.report.filesAt({ ...address, kind: "" }), (file) => file.kinds);
    const kinds = RISKIEST_FIRST.filter((kind) => byKind.has(kind) || kind === address.kind);
    const option = (kind) => new Option(`${kind} (${number(byKind.get(kind)?.length ?? 0)})`, kind);
    byId("kind").replaceChildren(new Option("All kinds", ""), ...kinds.map(option));
    byId("kind").value = address.kind ?? "";
  }

  describe({ agent, source, from, to }) {
    const phrases = [
      `${number(this.listed.length)} of ${plural(this.report.files.length, "file")}`,
      agent && `for ${agent}`,
      source && `from ${source}`,
      from && `from ${from}`,
      to && `in ${to}`,
    ];
    return phrases.filter(Boolean).join(" ");
  }

  row(file, address) {
    const marks = element("span", "marks", badges(file), lineCounts(file));
    const row = link("row", { ...address, file: file.path }, element("code", "", file.path), marks);
    row.tabIndex = -1;
    this.rows.set(file, row);
    return row;
  }

  /** The list is one stop for Tab, which is the open file's row. The arrow keys move within it. */
  markRow(file) {
    if (this.stop) {
      this.stop.tabIndex = -1;
      markCurrent(this.stop, false);
    }
    this.position = this.listed.indexOf(file);
    this.pages.reach(this.position);
    this.stop = this.rows.get(file) ?? this.rows.get(this.listed[0]);
    if (this.stop) {
      this.stop.tabIndex = 0;
      markCurrent(this.stop, this.position >= 0);
      this.stop.scrollIntoView({ block: "nearest" });
    }
  }

  drawFile(file, address) {
    const absence = address.file ? `This report has no file ${address.file}.` : "No file matches.";
    const content = file ? fileView(this.report, file, address) : [element("p", "facts", absence)];
    const focusedId = byId("file").contains(document.activeElement) && document.activeElement.id;
    byId("file").replaceChildren(this.pager(address), ...content);
    byId("file").scrollTop = 0;
    if (focusedId) byId(focusedId)?.focus();
  }

  /** A narrow screen shows the list or the file, so the file has its own ways onward. */
  pager(address) {
    const neighbour = (step, label) => {
      const file = this.listed[this.position + step];
      return file && link("", { ...address, file: file.path }, label);
    };
    const back = link("", { ...address, file: "" }, "← List of files");
    return element("p", "pager", back, neighbour(-1, "Previous"), neighbour(1, "Next"));
  }

  step(by) {
    const file = this.listed[this.position + by];
    if (!file) return;
    const isInList = byId("list").contains(document.activeElement);
    amendAddress({ file: file.path });
    if (isInList && this.stop.checkVisibility()) this.stop.focus();
    else this.arrive({ file: file.path });
  }

  pressInList(event) {
    if (event.key in ARROW_STEPS) {
      event.preventDefault();
      this.step(ARROW_STEPS[event.key]);
    } else if (event.key === "Enter" && event.target === this.stop) {
      byId("file").focus();
    }
  }
}
