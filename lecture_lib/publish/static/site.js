// The entry point of the site's script, which is bundled as one classic script for file:// URLs.

import { mountAnswerBox } from "./answers.js";
import { mountExplorers } from "./explorers.js";
import { mountContents, mountThemeButton, overflowObserver } from "./navigation.js";

document.querySelectorAll("button.theme").forEach(mountThemeButton);
document.querySelectorAll("#site-contents").forEach(mountContents);
document.querySelectorAll(".scroll").forEach((element) => overflowObserver.observe(element));
document.querySelectorAll("form.answer").forEach(mountAnswerBox);
mountExplorers([...document.querySelectorAll("[data-explorer]")]);
