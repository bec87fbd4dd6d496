// Records, in the page's own clock, each input event and each new picture inside `root`.
window.startProbe = (root) => {
  window.probe?.stop();
  const [events, pictures] = [[], []];
  const readAttributes = (selector, name) =>
    [root, ...root.querySelectorAll("*")]
      .filter((element) => element.matches(selector))
      .map((element) => element.getAttribute(name))
      .join();
  // A picture is identified by its bars and its curve, which some libraries update separately.
  const getSignature = () =>
    readAttributes(".ll-explorer", "data-shown") ||
    readAttributes("img", "src") +
      readAttributes(".barlayer path, .scatterlayer path.js-line, path.line", "d") +
      readAttributes("rect.bar", "height");
  let signature = getSignature();
  function recordPicture() {
    const [time, newSignature] = [performance.now(), getSignature()];
    if (!newSignature || root.querySelector("img")?.complete === false) return;
    if (newSignature !== signature) pictures.push(time);
    signature = newSignature;
  }
  const observer = new MutationObserver(recordPicture);
  observer.observe(root, { subtree: true, childList: true, attributes: true });
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  root.addEventListener("load", recordPicture, options);
  for (const type of ["keydown", "pointermove"]) {
    window.addEventListener(type, () => events.push({ type, time: performance.now() }), options);
  }
  window.probe = { events, pictures, stop: () => (observer.disconnect(), listening.abort()) };
};
