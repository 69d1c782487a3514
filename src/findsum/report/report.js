const panel = document.querySelector("aside");
const shown = document.getElementById("shown");
const back = document.getElementById("back");
const narrow = matchMedia("(max-width: 59.99rem)");
const all = (root, selector) => [...root.querySelectorAll(selector)];
const copyOf = (id) => document.getElementById(id).content.cloneNode(true);
let current = null;
document.body.classList.add("live");
// The latest period is the one to see, where a chart is wider than the screen.
for (const bars of all(document, ".bars")) bars.scrollLeft = bars.scrollWidth;

function footnoteOf(link) {
  const target = link?.hash && document.getElementById(link.hash.slice(1));
  return target?.closest?.(".sources") ? target : null;
}

function show(link) {
  current?.removeAttribute("aria-current");
  current = link;
  link.setAttribute("aria-current", "true");
  document.body.classList.add("open");
  const note = document.createElement("div");
  note.append(...footnoteOf(link).cloneNode(true).childNodes);
  all(note, "blockquote").forEach(putInParagraph);
  const exhibits = tablesOf(note);
  shown.replaceChildren(note, ...exhibits);
  exhibits.forEach(fit);
  if (narrow.matches) makeRoom(link);
  shown.scrollTop = 0;
  const mark = shown.querySelector("mark");
  if (mark && mark.offsetTop > shown.clientHeight - 60) shown.scrollTop = mark.offsetTop - shown.clientHeight / 2;
}

function putInParagraph(quote) {
  const paragraph = copyOf(quote.dataset.paragraph);
  const sentence = all(paragraph, "span")[quote.dataset.at];
  sentence.className = "quoted";
  sentence.replaceChildren(...quote.childNodes);
  quote.append(paragraph);
}

// Each table that the footnote cites, with its cited cells lit.
function tablesOf(note) {
  const tables = new Map();
  for (const line of all(note, "[data-table]")) {
    const id = line.dataset.table;
    if (!tables.has(id)) tables.set(id, copyOf(id).firstChild);
    const cell = tables.get(id).querySelector(`[data-cell="${line.dataset.cell}"]`);
    cell.classList.add("lit");
    cell.dataset.letter = line.querySelector("i")?.textContent ?? "";
  }
  return [...tables.values()];
}

// Where the lit cells cannot all be seen at once, only their rows and columns are shown.
function fit(exhibit) {
  const box = exhibit.querySelector(".wide");
  const lit = all(box, ".lit");
  scrollToLit(box);
  const frame = box.getBoundingClientRect();
  const left = box.querySelector("th[scope=row]").getBoundingClientRect().right;
  const top = frame.top + box.querySelector("tr").offsetHeight;
  const inView = (cell) => {
    const own = cell.getBoundingClientRect();
    return own.left >= left - 1 && own.right <= frame.right + 1 && own.top >= top - 1 && own.bottom <= frame.bottom + 1;
  };
  if (!narrow.matches && lit.every(inView)) return;
  const rows = new Set(lit.flatMap((cell) => withHeaders(cell.parentElement)));
  const columns = new Set([0, ...lit.map((cell) => cell.cellIndex)]);
  for (const row of all(box, "tr")) {
    row.classList.toggle("spare", !rows.has(row));
    for (const cell of row.cells) cell.classList.toggle("spare", !columns.has(cell.cellIndex));
  }
  exhibit.classList.add("brief");
  exhibit.querySelector("button").addEventListener("click", () => {
    box.focus();
    exhibit.classList.remove("brief");
    scrollToLit(box);
    if (narrow.matches) makeRoom(current);
    shown.scrollTop = exhibit.offsetTop;
  });
}

function withHeaders(row) {
  const above = [...row.parentElement.rows].slice(0, row.rowIndex);
  const nearest = (kind) => above.findLast((one) => one.classList.contains(kind));
  return [row, nearest("head"), row.classList.contains("grouped") && nearest("group")];
}

function scrollToLit(box) {
  const cells = all(box, ".lit");
  const [first, last] = [cells[0], cells.at(-1)];
  const right = Math.max(...cells.map((cell) => cell.offsetLeft + cell.offsetWidth));
  box.scrollTo(right - box.clientWidth, (first.offsetTop + last.offsetTop - box.clientHeight) / 2);
}

// On a phone the source rises from the bottom, no higher than the tapped sentence allows.
function makeRoom(link) {
  const gap = 12;
  const above = gap + (link.closest(".filing")?.querySelector("h1").offsetHeight ?? 0); // The title stays on top.
  const whole = link.closest("tr, figure, .sentence") ?? link.closest("li") ?? link;
  const kept = whole.getBoundingClientRect().height < 0.6 * innerHeight ? whole : link;
  const { top, bottom, height } = kept.getBoundingClientRect();
  panel.style.maxHeight = `${Math.min(0.7 * innerHeight, innerHeight - height - above - gap)}px`;
  const covered = bottom + gap - panel.getBoundingClientRect().top;
  scrollBy(0, covered > 0 ? covered : Math.min(0, top - above));
}

function leave() {
  current?.focus({ preventScroll: true });
  document.body.classList.remove("open");
}

document.addEventListener("focusin", ({ target }) => {
  // Not on a press of the mouse: the page would move before the button is let go.
  if (footnoteOf(target) && target !== current && target.matches(":focus-visible")) show(target);
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!footnoteOf(link)) return;
  event.preventDefault();
  show(link);
  if (event.detail === 0) shown.focus({ preventScroll: true }); // By the Enter key.
});
back.addEventListener("click", leave);
document.addEventListener("keydown", (event) => {
  const atTheEdge = event.key === "Tab" && event.target === (event.shiftKey ? shown : back);
  if (current && (event.key === "Escape" || atTheEdge)) {
    event.preventDefault();
    leave();
  }
});
