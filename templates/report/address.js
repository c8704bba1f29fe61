// All that the reader has chosen is in the address, so that it can be reloaded and shared.
//
//   view      "files", or none for the summary
//   agent     in the summary its losses, and among the files those that it loads
//   query, kind, source, from, to     more filters of the files
//   file      the path of the open file
//   show      "rendered", or none for the diff

const currentAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function hashOf(address) {
  const chosen = Object.entries(address).filter(([, value]) => value);
  return `#${new URLSearchParams(chosen)}`.replaceAll("%2F", "/");
}

function link(className, address, ...children) {
  const node = element("a", className, ...children);
  node.href = hashOf(address);
  return node;
}

/** Changes the address without a step for the Back button, as suits typing and stepping. */
function amendAddress(changes) {
  history.replaceState(null, "", hashOf({ ...currentAddress(), ...changes }));
  dispatchEvent(new Event("amend"));
}
