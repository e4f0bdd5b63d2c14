// The file that `rayqc export --decisions` reads.
function saveDecisionsFile() {
  // The leading quote keeps a spreadsheet from running a name as a formula.
  const cell = (text) => `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
  const lines = lake.datasets.flatMap(({ name, episodes }) => episodes
    .filter((episode) => episode.decision)
    .map((episode) => `${cell(name)},${episode.index},${episode.decision}\n`));
  const file = new Blob(["dataset,episode_index,decision\n", ...lines], { type: "text/csv" });
  element("a", { href: URL.createObjectURL(file), download: "decisions.csv" }).click();
}

function cellsOf(line, separator) {
  const cells = line.matchAll(new RegExp(`(?:^|${separator}) *(?:"((?:[^"]|"")*)"|([^${separator}]*))`, "g"));
  return [...cells].map(([, quoted, plain]) => (quoted?.replaceAll('""', '"') ?? plain).trim().replace(/^'(?=[=+\-@])/, ""));
}

function choicesIn(text) {
  const lines = text.split(/\r\n?|\n/);
  const header = lines.findIndex((line) => /\bepisode([ _]index)?\b/i.test(line) && /(^|[,;\t"])\s*decision\s*($|[,;\t"])/i.test(line));
  if (header < 0) throw new Error("it has no header row with the columns episode_index and decision.");
  const separator = ["\t", ";"].find((mark) => lines[header].includes(mark)) ?? ",";
  const names = cellsOf(` ${lines[header]}`, separator).map((name) => name.toLowerCase().replace(/[ _]index$/, ""));
  const choices = new Map();
  for (const [place, line] of [...lines.entries()].slice(header + 1)) {
    const cells = cellsOf(` ${line}`, separator);
    const [name, index, said] = ["dataset", "episode", "decision"].map((column) => cells[names.indexOf(column)] ?? "");
    const [where, value] = [`line ${place + 1}`, said.toLowerCase()];
    if (!value) continue;
    if (!["keep", "exclude"].includes(value)) throw new Error(`${where} has '${said}' for decision; expected keep or exclude.`);
    const alike = lake.datasets.filter((each) => !name || each.name.toLowerCase() === name.toLowerCase());
    const dataset = datasetNamed(name) ?? (alike.length === 1 ? alike[0] : null);
    if (!dataset) throw new Error(name ? `${where} names ${name}, which is not here.` : `${where} names no dataset.`);
    const episode = /^\d+([.,]0+)?$/.test(index) && dataset.byIndex.get(parseInt(index, 10));
    if (!episode) throw new Error(`${where}: ${dataset.name} has no episode '${index}'.`);
    if ((choices.get(episode) ?? value) !== value) throw new Error(`${where}: episode ${episode.index} is both kept and excluded.`);
    choices.set(episode, value);
  }
  return [...choices];
}

function loadDecisionsButton() {
  const picker = element("input", { type: "file", accept: ".csv,.tsv,.txt", hidden: "", async onchange() {
    const [file] = picker.files;
    try {
      const choices = choicesIn(await file.text());
      const edits = (valueOf) => choices.map((choice) => editOf(choice[0], { subject: "episode", value: valueOf(choice) }));
      warn(null);
      change(edits(([, value]) => value), edits(([episode]) => episode.decision));
    } catch (error) {
      warn(`${file.name} was not loaded: ${error.message}`);
    }
    picker.value = "";
  } });
  return [picker, button("Load decisions", () => picker.click())];
}
