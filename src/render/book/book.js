// Narrows the book to the entries that hold every word typed, and links to those so named.
const box = document.querySelector("search input");
const tally = document.querySelector("search output");

/** @param {string} text */
const fold = (text) =>
  text.normalize("NFD").replace(/[\p{M}.'’]/gu, "").replace(/_/g, " ").toLowerCase();

const entries = [...document.querySelectorAll("article")].map((article) => ({
  article,
  name: fold(article.querySelector("h3 a").textContent),
  text: fold(`${article.closest("section").querySelector("h2").textContent} ${article.textContent}`),
}));

function narrow() {
  const words = fold(box.value).split(/\s+/).filter(Boolean);
  /** @param {string} text */
  const holds = (text) => words.every((word) => text.includes(word));
  for (const { article, text } of entries) article.hidden = !holds(text);
  for (const section of document.querySelectorAll("section")) {
    section.hidden = !section.querySelector("article:not([hidden])");
  }
  for (const index of document.querySelectorAll("nav, section .index")) index.hidden = words.length > 0;

  const named = words.length ? entries.filter(({ name }) => holds(name)).slice(0, 20) : [];
  document.querySelector("#named").replaceChildren(
    ...named.map(({ article }) => {
      const item = document.createElement("li");
      item.append(article.querySelector("h3 a").cloneNode(true));
      return item;
    }),
  );
  const found = entries.filter(({ article }) => !article.hidden).length;
  tally.value = words.length ? `${found} found` : "";
}

box.addEventListener("input", () => {
  narrow();
  scrollTo(0, 0);
});

// A link may lead to an entry that the search has hidden.
document.addEventListener("click", (event) => {
  if (box.value && event.target.closest("a")) {
    box.value = "";
    narrow();
  }
});

document.querySelector("search").hidden = false;
