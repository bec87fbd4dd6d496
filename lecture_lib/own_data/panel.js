// The panel's form. Python holds the choices and does the work; this sends changes and shows state.

import { isolateKeys } from "../widgets/static/keyboard.js";

const STALL_TIMEOUT_MS = 8000;
const DEBOUNCE_MS = 700;
const STALL_MESSAGE =
  "No answer yet. The file may be large or the kernel busy. If the kernel was restarted, " +
  "run this cell again.";

const renderField = (label, control) => `<label><span>${label}</span>${control}</label>`;
const renderSelect = (name) => `<select name="${name}"></select>`;
const renderInput = (name, placeholder, attributes = "") =>
  `<input name="${name}" placeholder="${placeholder}" autocomplete="off" spellcheck="false" ${attributes}>`;

// No text of a user's enters this template.
const renderForm = (spec, id) => `
  <h3>Your data</h3>
  <div class="ll-sources">
    ${renderField(
      `Upload a file <small>(a copy is kept in ${spec.uploadDirectory}/)</small>`,
      '<input name="upload" type="file">',
    )}
    ${renderField("Or try an example", renderSelect("example"))}
    <div>${renderField("Or give a path", renderInput("path", "data/heights.csv"))}
      <button type="button" name="readPath">Read path</button></div>
    <div>${renderField("Or paste cells", '<textarea name="paste" rows="2" wrap="off"></textarea>')}
      <button type="button" name="readPaste">Read paste</button></div>
  </div>
  <p class="ll-progress" role="status" tabindex="-1"></p>
  <div class="ll-table">
    <h3>What was read</h3>
    <p class="ll-error" role="alert" data-text="reading_error"></p>
    <div class="ll-answers" role="group" aria-label="Possible readings"></div>
    <div data-html="raw_preview"></div>
    <div data-html="report"></div>
    <ul class="ll-skipped" aria-label="Lines left out"></ul>
    <div class="ll-fields ll-options" role="group" aria-label="Reading options">
      ${renderField("Decimal mark <code>decimal=</code>", renderSelect("decimal"))}
      ${renderField("Between cells <code>separator=</code>", renderSelect("separator"))}
      ${renderField("Header line <code>header=</code>", renderInput("header", "automatic", `list="${id}h"`))}
      ${renderField("Text encoding <code>encoding=</code>", renderInput("encoding", "automatic"))}
      ${renderField("Workbook sheet <code>sheet=</code>", renderInput("sheet", "automatic", `list="${id}s"`))}
      ${renderField("Leave out <code>skip_lines=</code>", renderInput("skip_lines", "such as 2, 26-28"))}
      ${renderField("Keep as data <code>keep_lines=</code>", renderInput("keep_lines", ""))}
      <datalist id="${id}h"><option>False<option>True<option>1<option>2<option>3</datalist>
      <datalist id="${id}s" class="ll-sheets"></datalist>
    </div>
    <div class="ll-fit">
      <h3>The fit</h3>
      <div class="ll-fields ll-options" role="group" aria-label="Fitting options">
        ${renderField("Values", renderSelect("values"))}
        ${renderField("Counts (if tallied)", renderSelect("counts"))}
        ${renderField("Group by", renderSelect("group"))}
        ${renderField("Family", renderSelect("family"))}
        ${renderField("Trials (binomials)", renderInput("trials", "", 'inputmode="numeric"'))}
        ${renderField("Mixture components", renderInput("components", "", 'inputmode="numeric"'))}
        ${renderField("Rounding step", renderInput("step", "automatic", 'inputmode="decimal"'))}
      </div>
      <div class="ll-result">
        <p class="ll-error" role="alert" data-text="fitting_error"></p>
        <div data-html="overview"></div>
        <div class="ll-sections"></div>
        <div class="ll-code">
          <h3>The same in Python</h3>
          <pre tabindex="0"><code data-text="code"></code></pre>
          <p><button type="button" name="insertCell">Write to a new cell</button>
            <span class="ll-inserted" role="status"></span></p>
        </div>
      </div>
    </div>
  </div>`;

const createId = () => `ll${Math.random().toString(36).slice(2)}`;
const createElement = (tag, properties) => Object.assign(document.createElement(tag), properties);
const setOptions = (list, pairs) =>
  list.replaceChildren(...pairs.map(([value, label]) => new Option(label, value)));

function createFigure({ png, alt }) {
  const element = createElement("figure");
  element.append(
    createElement("img", { src: `data:image/png;base64,${png}`, alt }),
    createElement("figcaption", { textContent: alt, ariaHidden: "true" }),
  );
  return element;
}

function createSection({ heading, error, estimates, pictures, verdict }) {
  const section = createElement("div");
  if (heading) section.append(createElement("h3", { textContent: heading }));
  if (error) {
    section.append(createElement("p", { className: "ll-error", textContent: error }));
    return section;
  }
  section.append(
    createElement("div", { innerHTML: estimates }),
    ...pictures.map(createFigure),
    createElement(heading ? "h4" : "h3", { textContent: "Verdict" }),
    createElement("div", { className: "ll-verdict", role: "status", innerHTML: verdict }),
  );
  return section;
}

// A kernel can add a cell only in reply to an execution, so the page adds it to the document.
// JupyterLab and Notebook 7 expose that to a widget; other front ends get the clipboard.
async function insertCell(model, element, source) {
  const notebook = model.widget_manager?.context?.model?.sharedModel;
  const index = Number(element.closest(".jp-Cell")?.dataset.windowedListIndex);
  if (notebook?.insertCell && index >= 0) {
    notebook.insertCell(index + 1, { cell_type: "code", source, metadata: { trusted: true } });
    return "The code is in the cell below. Run it, then save the notebook.";
  }
  try {
    await navigator.clipboard.writeText(source);
    return "This editor lets no widget add a cell, so the code was copied. Paste it into one.";
  } catch {
    return "This editor lets no widget add a cell. Select the code above and copy it into one.";
  }
}

export function render({ model, el }) {
  const spec = model.get("spec");
  const root = createElement("div", {
    className: "ll-own tex2jax_ignore mathjax_ignore",
    role: "group",
    ariaLabel: "Fit your own data",
    innerHTML: renderForm(spec, createId()),
  });
  isolateKeys(root);
  root.dataset.lmSuppressShortcuts = "true"; // Notebook 7 listens in the capture phase
  el.append(root);
  const findAll = (selector) => [...root.querySelectorAll(selector)];
  const findOne = (selector) => root.querySelector(selector);
  const inputs = Object.fromEntries(findAll("[name]").map((input) => [input.name, input]));
  const progress = findOne(".ll-progress");
  const automatic = ["", "automatic"];
  setOptions(inputs.example, [["", "Choose…"], ...spec.examples]);
  setOptions(inputs.decimal, [automatic, [".", 'point: "."'], [",", 'comma: ","']]);
  setOptions(inputs.separator, [automatic, ...spec.separators]);
  setOptions(inputs.family, spec.families);
  inputs.example.options[0].disabled = true;

  let pendingId = null, stallTimer, sendNextChunk;

  // Until the answer to this request comes, what it will replace is hidden.
  function sendRequest(request, id = createId(), buffers = [], status = "Working…") {
    pendingId = id;
    if (root.dataset.state !== "reading") root.dataset.state = request.fields ? "fitting" : "reading";
    progress.textContent = status;
    clearTimeout(stallTimer);
    stallTimer = setTimeout(() => (progress.textContent = STALL_MESSAGE), STALL_TIMEOUT_MS);
    model.send({ ...request, id }, undefined, buffers);
  }

  function createButton({ label, fields }) {
    const onclick = () => {
      sendRequest({ fields });
      progress.focus({ preventScroll: true }); // the button is about to be removed
    };
    return createElement("button", { type: "button", textContent: label, onclick });
  }

  function createSkippedItem(line) {
    const item = createElement("li");
    item.append(line.text, createButton(line));
    return item;
  }

  function showState() {
    const state = model.get("state");
    if (pendingId && state.id !== pendingId) return;
    const typing = root.dataset.state === "fitting" && document.activeElement;
    pendingId = null;
    clearTimeout(stallTimer);
    progress.textContent = "";
    for (const part of findAll("[data-text]")) part.textContent = state[part.dataset.text];
    for (const part of findAll("[data-html]")) part.innerHTML = state[part.dataset.html];
    findOne(".ll-sections").replaceChildren(...state.sections.map(createSection));
    findOne(".ll-inserted").textContent = "";
    findOne(".ll-answers").replaceChildren(...state.answers.map(createButton));
    findOne(".ll-skipped").replaceChildren(...state.skipped.map(createSkippedItem));
    const columns = state.columns.map((name) => [name, name]);
    setOptions(inputs.values, [["", "Choose…"], ...columns]);
    for (const select of [inputs.counts, inputs.group]) setOptions(select, [["", "none"], ...columns]);
    setOptions(findOne(".ll-sheets"), state.sheets.map((name) => [name, name]));
    for (const [name, value] of Object.entries(state.fields)) {
      if (inputs[name] !== typing || typing.tagName === "SELECT") inputs[name].value = value;
    }
    inputs.encoding.disabled = inputs.sheet.disabled = state.source === "Paste";
    for (const input of [inputs.trials, inputs.components]) {
      input.disabled = !state.fixedParameters.includes(input.name);
    }
    findOne(".ll-options").hidden = !state.source;
    findOne(".ll-fit").hidden = !state.report;
    findOne(".ll-code").hidden = !state.code;
    root.dataset.state = "current";
  }

  function uploadFile(file) {
    const id = createId();
    if (file.size > spec.fileBytes) {
      const [size, limit] = [file.size, spec.fileBytes].map((bytes) => Math.ceil(bytes / 1e6));
      return sendRequest({
        error:
          `${file.name} is too large to upload: ${size} MB, where the limit is ${limit} MB. ` +
          "Save only the rows and columns that you need, as CSV.",
      });
    }
    pendingId = id;
    root.dataset.state = "reading";
    let offset = 0;
    sendNextChunk = async () => {
      const chunk = await file.slice(offset, offset + spec.chunkBytes).arrayBuffer().catch(() => null);
      if (pendingId !== id) return;
      if (!chunk) {
        return sendRequest({ error: `${file.name} cannot be opened. Close it elsewhere and try again.` });
      }
      const last = offset + chunk.byteLength >= file.size;
      const status = last ? "Reading…" : `Uploading… ${Math.round((100 * offset) / file.size)}%`;
      sendRequest({ upload: file.name, size: file.size, offset }, id, [chunk], status);
      offset += chunk.byteLength;
    };
    sendNextChunk();
  }

  function sendPaste() {
    const text = inputs.paste.value;
    const limit = spec.pasteCharacters.toLocaleString("en");
    const error = `The pasted text has over ${limit} characters. Save it as a file and upload that.`;
    sendRequest(text.length > spec.pasteCharacters ? { error } : { paste: text.toWellFormed() });
  }

  inputs.upload.onclick = () => (inputs.upload.value = ""); // so that a corrected file counts as new
  inputs.upload.onchange = () => inputs.upload.files[0] && uploadFile(inputs.upload.files[0]);
  inputs.example.onchange = () => sendRequest({ example: inputs.example.value });
  inputs.readPath.onclick = () => sendRequest({ path: inputs.path.value });
  inputs.path.onkeydown = ({ key }) => void (key === "Enter" && inputs.readPath.click());
  inputs.readPaste.onclick = sendPaste;
  inputs.insertCell.onclick = async () => {
    findOne(".ll-inserted").textContent = await insertCell(model, root, model.get("state").code);
  };
  for (const input of findAll(".ll-options [name]")) {
    let debounceTimer = null;
    const commitField = () => {
      if (debounceTimer === null) return;
      clearTimeout(debounceTimer);
      debounceTimer = null;
      sendRequest({ fields: { [input.name]: input.value } });
    };
    // The result is hidden at the first keystroke, and requested again after the debounce delay.
    input.oninput = () => {
      pendingId = createId();
      root.dataset.state = "fitting";
      clearTimeout(debounceTimer);
      debounceTimer = setTimeout(commitField, DEBOUNCE_MS);
    };
    input.onchange = input.onblur = commitField;
    input.onkeydown = ({ key }) => void (key === "Enter" && commitField());
  }

  model.on("msg:custom", ({ received }) => received === pendingId && sendNextChunk());
  model.on("change:state", showState);
  showState();
  return () => clearTimeout(stallTimer);
}
