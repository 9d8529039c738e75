// Connects the front end to `lmndsl explore`. The state is kept in the address, after the #.

const socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
const explorer = mount(document.getElementById("explorer"), {
  send: request => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(request)),
  save: keepInAddress,
  retitle: name => { document.title = `${name} · lmndsl`; },
});
socket.onopen = window.onhashchange = () => explorer.start(stateInAddress());
socket.onmessage = event => explorer.receive(JSON.parse(event.data));
socket.onclose = () => explorer.fail("The connection to lmndsl is lost. Reload this page, or run the command again.");

// Browsers allow only a few changes of the address a second, and a slider makes more.
// So the tab's own storage has the very latest state, for a reload that comes before the address follows.
let addressTimer;
function keepInAddress(state) {
  const hash = "#" + encodeURIComponent(JSON.stringify(state));
  sessionStorage.setItem("newer" + location.hash, hash);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    history.replaceState(null, "", hash);
    sessionStorage.clear();
  }, 300);
}

function stateInAddress() {
  try {
    const hash = sessionStorage.getItem("newer" + location.hash) ?? location.hash;
    return JSON.parse(decodeURIComponent(hash.slice(1)));
  } catch {
    return null; // there is none yet, or it was cut short
  }
}
