// Pagination: splits the blocks inside #stage into pages, and scales a page to fit.
// A classic script, as is present.js, because browsers do not load modules from file:// URLs.
/* exported collectBlocks, paginateBlocks, fitPage */

const MAX_FILL = 1.12; // content height over page height; above 1 the font size is reduced
const MAX_BLOCKS_PER_PAGE = 25;
const DISPLAY_FORMULA = "mjx-container[display], math[display=block], .formula";

const isHeading = (block) => block.matches("h1, h2, h3, h4, h5, h6");
const isExplorer = (block) => block.matches(".explorer");
const overflowsWidth = (element) => element.scrollWidth > element.clientWidth + 1;
const overflowsHeight = (element) => element.scrollHeight > element.clientHeight + 1;

// Reduce the CSS scale factor `property` until `overflows` returns false, to 0.5 at least.
function shrinkToFit(element, property, overflows) {
  for (let percent = 100; percent >= 50; percent -= 2) {
    element.style.setProperty(property, percent / 100);
    if (!overflows()) return;
  }
}

function runWithDetailsOpen(stage, callback) {
  const closed = stage.querySelectorAll("details:not([open])");
  for (const details of closed) details.open = true;
  const result = callback();
  for (const details of closed) details.open = false;
  return result;
}

// Replace a list by one list per item, so that a page break can fall between items.
function splitList(list) {
  const parts = [...list.children].map((item, index) => {
    const part = Object.assign(list.cloneNode(), { start: list.start + index });
    part.append(item);
    return part;
  });
  list.replaceWith(...parts);
}

// Return the paragraphs, formulas, lists and outputs, once their fonts and images have loaded.
async function collectBlocks(stage) {
  runWithDetailsOpen(stage, () => stage.offsetHeight); // Layout starts the font requests.
  const images = [...stage.querySelectorAll("img")].map((image) => {
    image.loading = "eager";
    return image.decode();
  });
  const timeout = new Promise((resolve) => setTimeout(resolve, 5000)); // for remote images
  await Promise.all([document.fonts.ready, Promise.race([Promise.allSettled(images), timeout])]);

  for (const output of stage.querySelectorAll(".live")) if (!output.offsetHeight) output.remove();
  for (const chunk of stage.querySelectorAll("pre.output + pre.output")) {
    chunk.previousElementSibling.append(chunk.textContent); // one stream, sent in several messages
    chunk.remove();
  }
  for (const list of stage.querySelectorAll(".prose > :is(ul, ol)")) {
    if (list.offsetHeight >= 0.85 * stage.clientHeight) splitList(list);
  }
  const blocks = stage.querySelectorAll(".prose > :not(style, script), #stage > .output");
  for (const block of blocks) block.classList.add("block");
  for (const stream of stage.querySelectorAll("pre.block")) {
    if (stream.scrollWidth > 1.3 * stream.clientWidth) stream.style.whiteSpace = "pre-wrap";
  }
  return [...blocks];
}

// Each block's height as a fraction of the page's, in the layout "beside" an explorer or "".
function measureHeights(stage, blocks, layout) {
  stage.className = layout;
  return blocks.map((block) => {
    if (layout === "beside" && overflowsWidth(block)) return Infinity;
    const margin = parseFloat(getComputedStyle(block).marginBottom);
    return (block.offsetHeight + margin) / stage.clientHeight;
  });
}

// For each block, whether it belongs to the Try cell that follows an explorer.
function markTryNotes(blocks) {
  const isNote = blocks.map(() => false);
  blocks.forEach((block, i) => {
    if (i === 0 || isHeading(block)) return;
    isNote[i] = isExplorer(blocks[i - 1])
      ? /^\s*Try\b/.test(block.textContent)
      : isNote[i - 1] && block.parentNode === blocks[i - 1].parentNode;
  });
  return isNote;
}

// Minimize the total cost of empty space, reduced font size and breaks between related blocks,
// by dynamic programming. Returns an array of pages, each an array of blocks.
function paginateBlocks(stage, blocks) {
  const [sideHeights, fullHeights] = runWithDetailsOpen(stage, () =>
    ["beside", ""].map((layout) => measureHeights(stage, blocks, layout)),
  );
  const isNote = markTryNotes(blocks);

  function getBreakCost(i) {
    if (i === 0) return 0;
    const [previous, block] = [blocks[i - 1], blocks[i]];
    if (isHeading(previous)) return 100;
    if (isHeading(block) || block.matches(".explorer, figure")) return 0;
    if (isNote[i]) return isExplorer(previous) ? 4 : 20;
    if (block.matches("details")) return 20;
    if (isNote[i - 1] || /^\s*Predict\b/.test(block.textContent)) return 0;
    const isContinuation =
      block.matches(`ul, ol, ${DISPLAY_FORMULA}, :has(${DISPLAY_FORMULA})`) ||
      /^\s*[a-z]/.test(block.innerText);
    if (isContinuation) return 1.5;
    return block.matches(".output") || previous.matches(".output") ? 0.6 : 0.2;
  }

  function getPageCost(start, end) {
    const indices = Array.from({ length: end - start }, (_, i) => start + i);
    const text = indices.filter((i) => !isExplorer(blocks[i]));
    const explorerCount = indices.length - text.length;
    if (explorerCount > 1) return Infinity;
    const fill = text.reduce((sum, i) => sum + (explorerCount ? sideHeights : fullHeights)[i], 0);
    const innerHeadings = text.filter(
      (i) => i > start && isHeading(blocks[i]) && !isHeading(blocks[i - 1]),
    );
    const overflowCost = fill > MAX_FILL ? 30 * fill : 6 * Math.max(0, fill - 1);
    const hasOnlySubheadings =
      isHeading(blocks[start]) && !innerHeadings.some((i) => blocks[i].matches("h1, h2"));
    const cost =
      (hasOnlySubheadings ? 1.5 : 4) * innerHeadings.length + (indices.length > 1 ? overflowCost : 0);
    if (!explorerCount) return cost + (1 - Math.min(fill, 1)) ** 2 + 14 * Math.max(0, 0.42 - fill);
    // An explorer on the same page would give away the answer to a Predict question.
    if (text.some((i) => blocks[i].matches("details"))) return Infinity;
    return cost + 1.2 * text.filter((i) => !isNote[i] && !isHeading(blocks[i])).length;
  }

  const breakCosts = blocks.map((_, i) => getBreakCost(i));
  const best = [{ cost: 0, pages: [] }];
  for (let end = 1; end <= blocks.length; end++) {
    best[end] = { cost: Infinity };
    for (let start = Math.max(0, end - MAX_BLOCKS_PER_PAGE); start < end; start++) {
      const cost = best[start].cost + breakCosts[start] + getPageCost(start, end);
      if (cost >= best[end].cost) continue;
      best[end] = { cost, pages: [...best[start].pages, blocks.slice(start, end)] };
    }
  }
  return best.at(-1).pages;
}

// Scale down whatever overflows on the visible page, measured with its answers open.
function fitPage(stage, page) {
  const explorer = page.find(isExplorer);
  stage.className = !explorer ? "" : page.length > 1 ? "beside" : "alone";
  stage.style.setProperty("--page-scale", 1);
  if (page.length === 1 && !explorer && page[0].matches(".live")) return; // a form may scroll
  if (explorer) shrinkToFit(explorer, "--picture-scale", () => overflowsHeight(explorer));
  runWithDetailsOpen(stage, () => {
    for (const block of page) shrinkToFit(block, "--block-scale", () => overflowsWidth(block));
    shrinkToFit(stage, "--page-scale", () => overflowsHeight(stage));
  });
}
