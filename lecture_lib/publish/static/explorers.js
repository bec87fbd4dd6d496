// Mounts the page's explorers, and keeps their settings in the URL as ?explorer.control=caption.

import { addElement } from "../../widgets/static/controls.js";
import { ExplorerView } from "../../widgets/static/explorer.js";
import { ChunkSource } from "./chunks.js";

const URL_UPDATE_DELAY_MS = 200; // Safari refuses more than 100 updates in 10 s.

// A value in the URL is a caption where there is one, so a link outlives a change of the sub-grid.
function formatIndex({ kind, captions, options }, index) {
  if (kind === "text") return String(options.indexOf(index));
  const caption = captions?.[index];
  if (caption === undefined) return String(index);
  const isUnique = captions.indexOf(caption) === captions.lastIndexOf(caption);
  return caption.replaceAll("−", "-") + (isUnique ? "" : `~${index}`);
}

// Returns the indices that `parameters` name, and the values for which the site has no frames.
function readSetting(id, spec, parameters) {
  const unavailable = [];
  const indices = spec.controls.map((control, axis) => {
    const value = parameters.get(`${id}.${control.name}`);
    const isNamed = (option) => {
      const text = formatIndex(control, option);
      return text === value || (value && Number(text.replaceAll(",", "")) === Number(value));
    };
    const index = control.options.find(isNamed);
    if (value !== null && index === undefined) unavailable.push(`${control.label} = ${value}`);
    return index ?? spec.initialIndices[axis];
  });
  return { indices, unavailable };
}

// Returns `url` with the parameters of the controls that are away from their opening values.
function addSetting(url, id, { spec, indices }) {
  const result = new URL(url, location.href);
  spec.controls.forEach((control, axis) => {
    const name = `${id}.${control.name}`;
    if (indices[axis] === spec.initialIndices[axis]) result.searchParams.delete(name);
    else result.searchParams.set(name, formatIndex(control, indices[axis]));
  });
  return result;
}

function updateShareFields(element, view) {
  const share = element.querySelector(".share");
  if (!share?.open) return;
  const [link, html] = share.querySelectorAll("input");
  link.value = addSetting(`${share.dataset.page}#${element.id}`, element.id, view);
  const frame = Object.assign(document.createElement("iframe"), {
    src: addSetting(share.dataset.embed, element.id, view),
    title: view.root.getAttribute("aria-label"),
    width: "100%",
    height: view.root.offsetHeight + 100,
  });
  frame.style.border = "0";
  html.value = frame.outerHTML;
}

function mountExplorer(element, parameters) {
  const config = JSON.parse(element.querySelector("script").textContent);
  const { indices, unavailable } = readSetting(element.id, config.spec, parameters);
  const container = element.querySelector(".view");
  const textContent = `This site has no picture for ${unavailable.join(", ")}, so the opening value is shown.`;
  const notice = unavailable.length ? addElement(container, "p", "notice", { textContent }) : null;
  const source = new ChunkSource(config);
  const view = new ExplorerView(container, config.spec, source, indices);
  source.view = view;
  let timer;
  view.onChange = () => {
    source.renewPrefetchBudget();
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (view.isDragging) return; // The end of the drag calls this again.
      notice?.remove();
      updateShareFields(element, view);
      const url = addSetting(location.href, element.id, view);
      if (element.querySelector(".share")) url.hash = element.id;
      history.replaceState(null, "", url);
    }, URL_UPDATE_DELAY_MS);
  };
  element.addEventListener("toggle", () => updateShareFields(element, view), { capture: true });
  for (const input of element.querySelectorAll(".share input")) input.onfocus = () => input.select();
  return source.reset();
}

export async function mountExplorers(elements) {
  const parameters = new URLSearchParams(location.search);
  const mounts = elements.map(async (element) => {
    try {
      await mountExplorer(element, parameters);
    } catch (error) {
      element.classList.add("failed"); // An old browser gets the still.
      element.querySelector(".view").replaceChildren();
      throw error;
    }
  });
  await Promise.all(mounts);
  // The explorers have moved the target since the browser scrolled to it.
  const isNewVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  const target = document.querySelector(".site :target");
  if (isNewVisit && target) requestAnimationFrame(() => requestAnimationFrame(() => target.scrollIntoView()));
}
