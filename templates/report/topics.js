// What needs a person: for all agents, or the losses of one.

const MOST_ITEMS_OF_AN_OPEN_TOPIC = 8;

/** The first location, and the rest behind a disclosure. */
function locationList(report, locations, agent) {
  if (!locations.length) return null;
  const [first, ...rest] = locations;
  const draw = (location) => report.locationLink(location, agent);
  const more = () => pagedList("", rest, draw, 200);
  return element(
    "div",
    "locations",
    element("span", "first", draw(first)),
    rest.length && fold("", `and ${number(rest.length)} more`, more),
  );
}

function topicItem(report, item, agent) {
  const { subject, remark, locations, listed, conflict, id, command } = item;
  const wholeList = () => pagedList("", listed, (name) => report.locationLink(name, agent), 200);
  const hunks = report.conflicts.get(conflict);
  // A subject that has locations is a command or a reference, though it may look like a path.
  const name = locations.length ? subject : report.locationLink(subject, agent);
  return [
    element(
      "p",
      "",
      subject && [element("code", "subject", name), " "],
      report.linkedSentence(remark, agent),
    ),
    listed.length && fold("", `All ${number(listed.length)}`, wholeList),
    locationList(report, locations, agent),
    command && copyable("command", command),
    hunks && conflictList(hunks),
    id && copyable("id", id),
  ];
}

const conflictList = (hunks) => pagedList("hunks", hunks, conflictView, 10);

function topicView(report, { title, items, advice, severity, standing }, agent) {
  const build = () => [
    pagedList("items", items, (item) => topicItem(report, item, agent), 20),
    ...advice.map((line) => element("p", "quiet", line)),
  ];
  const isShort = items.length <= MOST_ITEMS_OF_AN_OPEN_TOPIC;
  const open = severity === "error" || !standing || isShort || Boolean(agent);
  return fold(`card ${severity}`, title, build, open);
}

/** One long topic would hide that there are others. */
function topicIndex(topics, cards) {
  function goTo(card) {
    card.open = true;
    card.firstElementChild.focus();
    card.scrollIntoView();
  }
  const jump = ({ severity, title }, index) => button(severity, title, () => goTo(cards[index]));
  return element("p", "index", topics.map(jump));
}

function topicCards(report, topics, agent) {
  if (!topics.length) return [element("p", "card quiet", "Nothing.")];
  const cards = topics.map((topic) => topicView(report, topic, agent));
  return cards.length > 1 ? [topicIndex(topics, cards), ...cards] : cards;
}

function topicsView(report, topics, name) {
  const agent = report.agents.get(name);
  if (!agent) return [element("h2", "", "Needs a person"), ...topicCards(report, topics)];
  return [
    element("h2", "", `${agent.title}: losses and wider access`),
    element("p", "lead", link("", {}, "Show all that needs a person")),
    ...topicCards(report, agent.topics, name),
  ];
}
