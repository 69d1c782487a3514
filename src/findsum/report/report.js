const panel = document.querySelector("aside");
const shown = document.getElementById("shown");
document.body.classList.add("live");

function show(link) {
  const note = document.getElementById(link.hash.slice(1));
  const places = note.dataset.cells.split(" ").filter(Boolean);
  const tables = [...new Set(places.map((place) => place.split("-")[0]))];
  const text = document.createElement("div");
  text.append(...note.cloneNode(true).childNodes);
  shown.replaceChildren(text, ...tables.map((id) => document.getElementById(`t${id}`).content.cloneNode(true)));
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  link.setAttribute("aria-current", "true");
  document.body.classList.add("open");
  places.forEach((place, index) => {
    const cell = shown.querySelector(`[data-cell="${place}"]`);
    cell.classList.add("lit");
    if (places.length > 1) cell.dataset.letter = String.fromCharCode(97 + index);
  });
  for (const box of shown.querySelectorAll(".wide")) {
    const cell = box.querySelector(".lit");
    box.scrollTo(cell.offsetLeft + cell.offsetWidth - box.clientWidth * 0.7, cell.offsetTop - box.clientHeight / 2);
  }
}

const close = () => document.body.classList.remove("open");
for (const link of document.querySelectorAll("a.number")) {
  link.addEventListener("focus", () => show(link));
  link.addEventListener("click", (event) => {
    event.preventDefault();
    show(link);
    link.scrollIntoView({ block: "nearest" });
  });
}
panel.querySelector("button").addEventListener("click", close);
document.addEventListener("keydown", (event) => event.key === "Escape" && close());
