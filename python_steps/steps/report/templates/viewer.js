// The enlarged page, beside what is known of it. The arrow keys lead through the pages that it was opened with.
const texts = {}; // by page, filled in by the scripts in the folder of pages
const viewer = document.querySelector("dialog");
const inViewer = (selector) => viewer.querySelector(selector);
let viewed;

// A page has an `id` and a `role`. That of a row has the `row`, and may have a `place` of its own.
function enlarge(pages, at) {
  viewed = { pages, at: (at + pages.length) % pages.length };
  const page = pages[viewed.at];
  const [source, name, number] = page.place ?? data.places[page.id];
  const hadMarkFocus = inViewer(".marking").contains(document.activeElement);
  inViewer("img").src = pictureOf(page.id);
  inViewer(".sheet").scrollTo(0, 0);
  inViewer("[name=position]").value = `${viewed.at + 1} of ${pages.length}`;
  inViewer(".query").textContent = page.row?.query ?? "";
  inViewer(".role").textContent = page.role;
  inViewer(".place").textContent = `${source} · ${name} · page ${number}`;
  const buttons = page.row ? [markButton(page.row, null, "Bad row"), answersButton(page)] : [];
  inViewer(".marking").replaceChildren(...buttons.filter(Boolean));
  if (hadMarkFocus) inViewer("[name=next]").focus();
  showText();
  if (!(page.id in texts)) {
    document.head.append(element("script", { src: `${data.folder}/texts-${page.id.slice(0, 2)}.js`, onload: showText }));
  }
  if (!viewer.open) viewer.showModal();
}

const answersButton = (page) => page.isNegative && markButton(page.row, page.id, "Answers the query");
const turn = (step) => enlarge(viewed.pages, viewed.at + step);

function showText() {
  const text = texts[viewed.pages[viewed.at].id];
  inViewer(".page-text").textContent = text === "" ? "No text was read from this page." : (text ?? "");
}

inViewer("[name=previous]").onclick = () => turn(-1);
inViewer("[name=next]").onclick = () => turn(1);
inViewer("[name=close]").onclick = () => viewer.close();
inViewer("[name=zoom]").onclick = inViewer("img").onclick = () => {
  inViewer("[name=zoom]").ariaPressed = viewer.classList.toggle("zoomed");
};
viewer.onkeydown = (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && !event.altKey && !event.metaKey) {
    event.preventDefault();
    turn(step);
  }
};

for (const card of document.querySelectorAll(".card:has(img[data-page])")) {
  const images = [...card.querySelectorAll("img[data-page]")];
  const pages = images.map((image) => ({ id: image.dataset.page, role: image.alt }));
  images.forEach((image, at) => {
    image.src = pictureOf(image.dataset.page);
    image.parentElement.onclick = () => enlarge(pages, at);
  });
}
