// What all parts share, and the sections that are plain HTML.
const data = JSON.parse(document.getElementById("data").textContent);
const count = (number) => number.toLocaleString("en");
const pictureOf = (pageId) => `${data.folder}/${pageId}.webp`;

// Strings among the children become text, never markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// Shows what `matching(fields)` gives, some at a time. `draw(items)` returns their elements.
// The fields are kept in the browser's history, so that Back restores them together with the list.
function pagedList(section, atOnce, matching, draw) {
  const form = section.querySelector("form");
  const more = section.querySelector(".more");
  let items, shown;
  const show = (most) => {
    shown = draw(items.slice(0, most));
    form.querySelector("output").value = `${count(shown.length)} of ${count(items.length)}`;
    more.hidden = shown.length === items.length;
  };
  more.onclick = () => {
    const first = shown.length;
    show(first + 2 * atOnce);
    shown[first].focus();
  };
  const filter = () => {
    items = matching(Object.fromEntries(new FormData(form)));
    show(atOnce);
    history.replaceState({ ...history.state, [section.id]: [...new FormData(form)] }, "");
  };
  const restore = () => {
    for (const [name, value] of history.state?.[section.id] ?? []) if (form[name]) form[name].value = value;
    filter();
  };
  form.oninput = filter;
  form.onsubmit = (event) => event.preventDefault();
  addEventListener("popstate", restore);
  restore();
}

const translations = [...document.querySelectorAll("#translations tr[data-lang]")];
if (translations.length) {
  pagedList(
    document.getElementById("translations"),
    12,
    (fields) => translations.filter((row) => Object.entries(fields).every(([name, value]) => !value || row.dataset[name] === value)),
    (rows) => {
      for (const row of translations) row.hidden = !rows.includes(row);
      return rows;
    },
  );
}

const clusters = document.querySelectorAll(".atlas [data-cluster]");
for (const pointed of clusters) {
  pointed.onpointerenter = () =>
    clusters.forEach((part) => part.classList.toggle("faded", part.dataset.cluster !== pointed.dataset.cluster));
  pointed.onpointerleave = () => clusters.forEach((part) => part.classList.remove("faded"));
}
