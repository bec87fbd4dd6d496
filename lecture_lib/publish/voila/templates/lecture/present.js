// Page navigation. Needs pages.js and present.css, and neither Voilà nor a kernel.
//
// The host page calls startPresentation() once this markup is rendered:
//
//   <div id="screen">
//     <p id="progress">optional, shown until the pages are ready</p>
//     <main id="stage">
//       <div class="prose">one Markdown cell; each child is a block</div>
//       <div class="output">one output; pre.output for a stream, figure.output for a picture</div>
//       <div class="output explorer">contains one .ll-explorer</div>
//     </main>
//   </div>
//
// The URL's fragment is the page number, or the id of an element on the page to show.
/* global collectBlocks, paginateBlocks, fitPage */
/* exported startPresentation */

const NAVIGATION_HTML = `
<nav aria-label="Pages">
  <button id="open-sections" title="S" aria-haspopup="dialog">Sections</button>
  <span id="topic"></span>
  <button id="previous" aria-label="Previous page" title="PageUp">‹</button>
  <span id="number" role="status"></span>
  <button id="next" aria-label="Next page" title="PageDown">›</button>
  <button id="full-screen" title="F">Full screen</button>
</nav>
<dialog id="sections" aria-label="Sections"><ol></ol></dialog>`;

// A heading's content, with its formulas and without links or ids.
function copyHeadingContent(heading) {
  const copy = heading.cloneNode(true);
  for (const anchor of copy.querySelectorAll(".anchor-link")) anchor.remove();
  for (const link of copy.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  for (const element of copy.querySelectorAll("[id]")) element.removeAttribute("id");
  return copy.childNodes;
}

// A modal list of the headings. `showPage` is called with the page index of the chosen one.
class SectionList {
  constructor(dialog, pages, showPage) {
    this.dialog = dialog;
    this.sections = pages.flatMap((page, pageIndex) =>
      page.filter((block) => block.matches("h1, h2, h3")).map((heading) => ({ heading, pageIndex })),
    );
    this.buttons = this.sections.map(({ heading, pageIndex }) => {
      const item = dialog.firstElementChild.appendChild(document.createElement("li"));
      item.className = heading.localName;
      item.innerHTML = `<button><span></span><span>${pageIndex + 1}</span></button>`;
      item.querySelector("span").append(...copyHeadingContent(heading));
      item.firstElementChild.onclick = () => showPage(pageIndex);
      return item.firstElementChild;
    });
    dialog.onclick = () => this.close(); // on an entry or on the backdrop
  }

  open(pageIndex) {
    const current = this.sections.findLastIndex((section) => section.pageIndex <= pageIndex);
    this.buttons.forEach((button, index) => button.setAttribute("aria-current", index === current));
    this.dialog.showModal();
    this.buttons[current]?.focus();
  }

  close() {
    this.dialog.close();
    document.activeElement.blur(); // Otherwise Space would press the Sections button again.
  }

  getKeyAction({ key }) {
    if (["s", "S", "Escape"].includes(key)) return () => this.close();
    const index = this.buttons.indexOf(document.activeElement);
    const steps = { ArrowDown: 1, ArrowRight: 1, PageDown: 1, ArrowUp: -1, ArrowLeft: -1, PageUp: -1 };
    const target = { Home: 0, End: -1 }[key] ?? (index + steps[key]) % this.buttons.length;
    return Number.isNaN(target) ? undefined : () => this.buttons.at(target).focus();
  }
}

class PageNavigator {
  pageIndex = 0;

  constructor(screen, stage, pages) {
    Object.assign(this, { screen, stage, pages });
    this.errorPageIndex = pages.findIndex((page) => page.some((block) => block.matches(".error")));
    screen.insertAdjacentHTML("beforeend", NAVIGATION_HTML);
    const dialog = screen.querySelector(":scope > dialog");
    this.sectionList = new SectionList(dialog, pages, (index) => this.showPage(index));
    this.actions = {
      next: () => this.showPage(this.pageIndex + 1),
      previous: () => this.showPage(this.pageIndex - 1),
      first: () => this.showPage(0),
      last: () => this.showPage(pages.length - 1),
      "open-sections": () => this.sectionList.open(this.pageIndex),
      "full-screen": () =>
        document.fullscreenElement
          ? document.exitFullscreen()
          : document.documentElement.requestFullscreen(),
      answers: () =>
        stage.querySelectorAll("details:not([hidden]) > summary").forEach((item) => item.click()),
    };
    for (const button of screen.querySelectorAll(":scope > nav button")) {
      button.onclick = this.actions[button.id];
    }
    this.getNavigationElement("open-sections").hidden = !this.sectionList.sections.length;
    this.getNavigationElement("topic").classList.toggle("error", this.errorPageIndex >= 0);
  }

  // Scoped to the navigation bar, because a heading of the lesson can have the same id.
  getNavigationElement(id) {
    return this.screen.querySelector(`:scope > nav #${id}`);
  }

  showPage(requestedIndex) {
    const index = Math.max(0, Math.min(requestedIndex, this.pages.length - 1));
    if (index !== this.pageIndex) this.stage.querySelector('.ll-play[aria-pressed="true"]')?.click();
    this.pageIndex = index;
    const page = this.pages[index] ?? [];
    for (const block of this.pages.flat()) block.hidden = !page.includes(block);
    page.forEach((block, blockIndex) => block.classList.toggle("not-first", blockIndex > 0));
    fitPage(this.stage, page);
    this.getNavigationElement("number").textContent = `${index + 1} / ${this.pages.length}`;
    this.getNavigationElement("topic").replaceChildren(...this.getTopicContent());
    history.replaceState(null, "", `#${index + 1}`);
  }

  getTopicContent() {
    if (this.errorPageIndex >= 0) return [`A cell failed: see page ${this.errorPageIndex + 1}.`];
    const section = this.sectionList.sections.findLast(
      ({ heading, pageIndex }) => pageIndex <= this.pageIndex && heading.matches("h1, h2"),
    );
    return section ? copyHeadingContent(section.heading) : [];
  }

  showPageFromUrl() {
    const fragment = location.hash.slice(1);
    if (/^\d+$/.test(fragment)) return this.showPage(fragment - 1);
    const target = [...this.stage.querySelectorAll("[id]")].find(({ id }) =>
      [id, encodeURI(id), encodeURIComponent(id)].includes(fragment),
    );
    const index = this.pages.findIndex((page) => page.some((block) => block.contains(target ?? null)));
    return this.showPage(index < 0 ? this.pageIndex : index);
  }

  // PageUp and PageDown always change the page. Other keys go to a focused control that uses them.
  getKeyAction({ key, target }) {
    const { next, previous, first, last, answers } = this.actions;
    if (key === "PageDown") return next;
    if (key === "PageUp") return previous;
    if (target.closest("textarea, select, input:not([type=checkbox], [type=range])")) return undefined;
    const letters = { a: answers, f: this.actions["full-screen"], s: this.actions["open-sections"] };
    if (key.toLowerCase() in letters) return letters[key.toLowerCase()];
    if (target.closest("[role=slider], [type=range]")) return undefined;
    if (key === " ") return target.closest("button, summary, input") ? undefined : next;
    return { ArrowRight: next, ArrowLeft: previous, Home: first, End: last }[key];
  }

  handleKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const action = (this.sectionList.dialog.open ? this.sectionList : this).getKeyAction(event);
    if (!action) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    action();
  }
}

// Paginate #stage and show the page that the URL names. #screen[data-pages] marks completion.
async function startPresentation() {
  const screen = document.getElementById("screen");
  const stage = document.getElementById("stage");
  const pages = paginateBlocks(stage, await collectBlocks(stage));
  const pageNavigator = new PageNavigator(screen, stage, pages);
  addEventListener("keydown", (event) => pageNavigator.handleKey(event), { capture: true });
  addEventListener("hashchange", () => pageNavigator.showPageFromUrl());
  addEventListener("resize", () => pageNavigator.showPage(pageNavigator.pageIndex));
  pageNavigator.showPageFromUrl();
  screen.querySelector(":scope > #progress")?.remove();
  screen.dataset.pages = pages.length;
}
