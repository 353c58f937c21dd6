// The list of rows. Only those on show are drawn.
const rowSection = document.getElementById("examples");
const plain = (text) => text.toUpperCase().toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
const scored = (role, score) => (score == null ? role : `${role} ${score.toFixed(2)}`);

function pagesOf(row) {
  const rank = row.positive_rank ? `rank ${row.positive_rank}` : "not retrieved";
  const place = row.document ? [row.source_dataset, row.document, row.page] : null;
  return [
    { row, id: row.page_id, role: `${scored("positive", row.positive_score)} · ${rank}`, place },
    ...row.negatives.map((page) => ({
      row,
      id: page.page_id,
      role: scored(page.answers ? "answers, by the judge" : "negative", page.score),
      isNegative: !page.answers,
    })),
  ];
}

function rowCard(row) {
  const pages = pagesOf(row);
  const figures = pages.map((page, at) => {
    const image = element("img", { loading: "lazy", decoding: "async", src: pictureOf(page.id), alt: "" });
    image.onerror = () => (document.getElementById("no-pictures").hidden = false);
    const button = element("button", { className: "page", ariaLabel: `Enlarge: ${page.role}` }, image);
    button.onclick = () => enlarge(pages, at);
    const caption = element("figcaption", {}, page.role);
    return element("figure", { className: at ? "" : "positive" }, button, caption, answersButton(page));
  });
  const about = [row.label, row.source_dataset, row.document && `${row.document}, page ${row.page}`, row.lang];
  const flags = row.flags.flatMap((flag) => (flag === "failed a check" ? row.failed_checks : flag));
  return element(
    "article",
    { className: "card example", tabIndex: -1 },
    element("header", {}, element("h3", { className: "text", dir: "auto" }, row.query), markButton(row, null, "Bad row")),
    element(
      "p",
      { className: "note text" },
      about.filter(Boolean).join(" · "),
      ...flags.map((flag) => element("span", { className: "tag spare" }, flag)),
    ),
    element("div", { className: "strip" }, ...figures),
  );
}

function matchingRows({ text, flag, source, lang, cluster, order }) {
  const words = plain(text).split(/\s+/).filter(Boolean);
  const marked = markedQueries();
  const hasFlag = (row) => (flag === "marked" ? marked.has(row.query_id) : row.flags.includes(flag));
  const hasWords = (row) => {
    row.words ??= plain([row.query, row.label, row.document, row.query_id].join(" "));
    return words.every((word) => row.words.includes(word));
  };
  const rows = data.rows.filter(
    (row) =>
      (flag ? hasFlag(row) : row.row_idx !== null) &&
      (!source || row.source_dataset === source) &&
      (!lang || row.lang === lang) &&
      (!cluster || String(row.cluster_id) === cluster) &&
      (!words.length || hasWords(row)),
  );
  return order === "worst" ? rows : rows.sort((one, other) => one.row_idx - other.row_idx);
}

pagedList(rowSection, 6, matchingRows, (rows) => {
  const cards = rows.map((row) => (row.card ??= rowCard(row)));
  document.getElementById("rows").replaceChildren(...cards);
  if (data.corrections) showMarks();
  return cards;
});

for (const link of document.querySelectorAll("a[data-flag]")) {
  link.onclick = () => {
    const form = rowSection.querySelector("form");
    location.hash = link.hash;
    form.reset();
    form.flag.value = link.dataset.flag;
    form.oninput();
    rowSection.scrollIntoView();
    return false;
  };
}
