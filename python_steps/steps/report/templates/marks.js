// A reviewer's marks. They start as this build's corrections, and stay in the browser until a build applies others.
const storageKey = `vdrforge ${location.pathname} ${data.version}`;
const keyOf = (mark) => `${mark.query_id} ${mark.docid ?? ""}`;
const stored = JSON.parse(localStorage.getItem(storageKey)) ?? data.corrections ?? [];
const marks = new Map(stored.map((mark) => [keyOf(mark), mark]));
const markedQueries = () => new Set([...marks.values()].map((mark) => mark.query_id));

// Without a docid it marks the whole row.
function markButton(row, docid, label) {
  if (!data.corrections || row.row_idx === null) return null;
  const mark = { query_id: row.query_id, action: docid ? "not_negative" : "drop", docid, query: row.query };
  const button = element("button", { className: "mark", ariaPressed: marks.has(keyOf(mark)) }, label);
  button.dataset.mark = keyOf(mark);
  button.onclick = () => {
    if (!marks.delete(keyOf(mark))) marks.set(keyOf(mark), mark);
    showMarks();
    localStorage.setItem(storageKey, JSON.stringify([...marks.values()]));
  };
  return button;
}

function showMarks() {
  for (const button of document.querySelectorAll(".mark")) button.ariaPressed = marks.has(button.dataset.mark);
  document.getElementById("save").textContent = `Save corrections (${count(marks.size)})`;
}

// A spreadsheet runs a cell that starts like a formula, and makes a number or a date of one that starts with a digit.
// So each query is put behind an apostrophe, on one line, and without the semicolons at which Excel splits a line in
// much of Europe. The build reads only the other columns.
function asCsv() {
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  const asText = (text) => quoted(`'${text.replace(/^'/, "").replace(/\s+/g, " ").replaceAll(";", ",")}`);
  const asId = (text) => (/^(\w[\w-]*)?$/.test(text) ? text : asText(text));
  const line = (mark) => [asId(mark.query_id), mark.action, asId(mark.docid ?? ""), asText(mark.query ?? "")].join();
  return `\ufeff${["query_id,action,docid,query", ...[...marks.values()].map(line)].join("\r\n")}\r\n`;
}

if (data.corrections) {
  document.getElementById("save").onclick = () => {
    const href = URL.createObjectURL(new Blob([asCsv()], { type: "text/csv" }));
    element("a", { href, download: "corrections.csv" }).click();
  };
  showMarks();
}
