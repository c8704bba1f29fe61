// What became of each job's source files.

function coverageView(report, { name, source, coverage }) {
  const shares = Object.entries(coverage).filter(([, paths]) => paths.length);
  const bar = shares.map(([share, paths]) => {
    const part = element("span", share);
    part.style.flexGrow = paths.length;
    return part;
  });
  const entry = ([path, why]) => [
    element("code", "", report.locationLink(path)),
    why && element("span", "quiet", ` ${why}`),
  ];
  const lists = shares.map(([share, paths]) =>
    fold(share, `${number(paths.length)} ${share}`, () => pagedList("", paths, entry, 200)),
  );
  const title = element("h3", "", name, " ", source !== "." && element("code", "quiet", source));
  return element("div", "card", title, element("div", "bar", bar), lists);
}
