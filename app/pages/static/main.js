// Starts whatever the page holds.

import { keepSession } from "./connection.js";
import { optional } from "./dom.js";
import { keepFragment } from "./fragment.js";
import { openEditor } from "./lecture-editor.js";
import { playLecture } from "./lecture-player.js";
import { wireOwnData } from "./own-data.js";
import { exposed, keepAddress, mountAsPage, switchTheme } from "./page.js";

Object.assign(window, { figurebook: exposed });

optional(document, "#switch-theme")?.addEventListener("click", switchTheme);
optional(document, "#edit-lecture")?.addEventListener("click", () => openEditor());

const lecture = optional(document, "#lecture");
const root = optional(document, ".figurebook");
if (lecture) playLecture(lecture);
else if (root) {
  const figure = mountAsPage(root);
  const { spec } = figure;
  // A sandboxed frame has no address of its own to write.
  if (spec.root && window.origin !== "null") keepAddress(figure, spec.kind === "embed");
  if (spec.stored) keepFragment(figure);
  // A session knows no visitor, so frames of their own data come over HTTP.
  if (spec.kind === "dashboard" && !spec.tag) keepSession(figure);
}

const ownData = optional(document, "dialog.own-data", HTMLDialogElement);
if (ownData) wireOwnData(ownData, exposed.figure);
