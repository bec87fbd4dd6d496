// Builds an explorer's controls from native inputs.

export function addElement(parent, tag, className, properties = {}) {
  const element = Object.assign(document.createElement(tag), { className }, properties);
  return parent.appendChild(element);
}

export function addButton(parent, className, text, onclick, label = text) {
  const properties = { type: "button", textContent: text, onclick };
  const button = addElement(parent, "button", `ll-button ${className}`, properties);
  button.setAttribute("aria-label", label);
  return button;
}

// Each builder adds an input to `row`, and returns it with `show(index)` and `read()`.
const inputBuilders = {
  slider(row, { options, captions }) {
    const input = addElement(row, "input", "", { type: "range", min: 0, max: options.length - 1 });
    const caption = addElement(row, "span", "ll-value");
    // A fixed width keeps the track from moving under the pointer.
    caption.style.width = `${Math.max(3, ...captions.map((text) => text.length))}ch`;
    const text = caption.appendChild(document.createTextNode(""));
    return {
      input,
      read: () => options[input.valueAsNumber],
      show(index) {
        input.value = options.indexOf(index);
        input.setAttribute("aria-valuetext", (text.data = captions[index]));
      },
    };
  },
  choice(row, { options, captions }) {
    const input = addElement(row, "select", "");
    input.append(...options.map((index) => new Option(captions[index])));
    return {
      input,
      read: () => options[input.selectedIndex],
      show: (index) => (input.selectedIndex = options.indexOf(index)),
    };
  },
  toggle(row) {
    const input = addElement(row, "input", "", { type: "checkbox" });
    return { input, read: () => Number(input.checked), show: (index) => (input.checked = index) };
  },
  text(row, { options }, spec) {
    // Room for too many characters, so that Python refuses a long text and none is cut unseen.
    const properties = { rows: 3, maxLength: 2 * spec.maxCharacters + 1 };
    const input = addElement(row, "textarea", "", { ...properties, readOnly: options.length > 0 });
    return { input, read: () => input.value, show: (text) => (input.value = text) };
  },
};

// Adds the row of one control, and calls `onInput(index)` when the reader changes it.
export function addControlRow(parent, control, spec, onInput) {
  const row = addElement(parent, "div", `ll-row ll-${control.kind}`);
  const label = addElement(row, "label", "ll-label", { textContent: control.label });
  const { input, read, show } = inputBuilders[control.kind](row, control, spec);
  input.id = label.htmlFor = `ll-${Math.random().toString(36).slice(2)}`;
  input.setAttribute("aria-label", control.label);
  input.oninput = () => onInput(read());
  return { row, input, show };
}
