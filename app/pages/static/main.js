// Starts whatever the page holds.

window.figurebook = { steps: {} };

document.getElementById("switch-theme")?.addEventListener("click", switchTheme);
document.getElementById("edit-lecture")?.addEventListener("click", () => openEditor());

if (document.getElementById("lecture")) playLecture(document.getElementById("lecture"));
else if (document.querySelector(".figurebook")) {
  const figure = (window.figurebook.figure = mount(document.querySelector(".figurebook")));
  // A sandboxed frame has no address of its own to write.
  if (figure.spec.root && window.origin !== "null") keepAddress(figure, figure.spec.kind === "embed");
}

if (document.querySelector("dialog.own-data")) wireOwnData(document.querySelector("dialog.own-data"), window.figurebook.figure);
