// A change is a list of edits, and the list that undoes it. It shows at once, and counts as saved only when the lake has it.
const unsaved = [];
const done = [];
let savedInOrder = Promise.resolve();
const progress = element("span", { id: "saving", class: "soft", role: "status" });

const editOf = (episode, fields) => ({ dataset: episode.dataset.name, episode_index: episode.index, ...fields });

function decide(episodes, value) {
  const edits = (valueOf) => episodes.map((episode) => editOf(episode, { subject: "episode", value: valueOf(episode) }));
  if (episodes.length) change(edits(() => value), edits((episode) => episode.decision));
}

// `earlier` is the decision that this one replaces, if there is one.
function amend(episode, earlier, fields) {
  const edit = editOf(episode, { ...earlier, ...fields });
  change([edit], [earlier?.holds ? editOf(episode, earlier) : { ...edit, value: null }]);
  return { ...edit, holds: true };
}

function change(edits, inverse) {
  const step = { inverse, hash: location.hash };
  done.push(step);
  save(edits, inverse, () => done.includes(step) && done.splice(done.indexOf(step), 1));
}

function undo() {
  const step = done.pop();
  if (!step) return;
  save(step.inverse, [], () => done.push(step));
  if (step.hash !== location.hash) go(step.hash);
}

function showAtOnce(edits) {
  for (const { dataset, episode_index, subject, value } of edits) {
    if (subject === "episode") Object.assign(episodeAt(dataset, episode_index) ?? {}, { decision: value });
  }
}

function save(edits, inverse, onFailure) {
  unsaved.push(edits);
  showAtOnce(edits);
  progress.textContent = "Saving…";
  render();
  savedInOrder = savedInOrder.then(async () => {
    try {
      const { before, after } = await backend.save(edits);
      // Keeping and excluding change no status, so the page can go on without asking again.
      const isPlain = edits.every((edit) => edit.subject === "episode" && !episodeAt(edit.dataset, edit.episode_index)?.is_stale);
      if (isPlain && before === lake.version) lake.version = after;
      else isBehind = true;
      if (unsaved.length === 1) progress.textContent = "Saved";
    } catch (error) {
      showAtOnce(inverse);
      onFailure();
      progress.textContent = "Not saved";
      warn([`Not saved: ${error.message} `, button("Close", () => warn(null))]);
      isBehind = true;
      render();
    }
    unsaved.shift();
    if (isBehind) await catchUp().catch(() => {});
  });
}

let isBehind = false;

async function catchUp() {
  if (unsaved.length) return;
  const listing = await backend.listing();
  isBehind = unsaved.length > 0;
  if (isBehind) return;
  adopt(listing);
  render({ isNew: true });
}

// Other windows decide too, and a new audit can arrive.
async function follow() {
  try {
    const version = await backend.version();
    if (progress.textContent === "No connection") progress.textContent = "";
    if (isBehind || version !== lake.version) await (savedInOrder = savedInOrder.then(() => catchUp().catch(() => {})));
  } catch {
    progress.textContent = "No connection";
  }
  setTimeout(follow, 1500);
}

addEventListener("beforeunload", (event) => {
  document.activeElement.blur();
  if (unsaved.length) event.preventDefault();
});
