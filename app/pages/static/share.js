// The Share dialog, and the QR code for a room.

import { find, findAll, make } from "./dom.js";
import { wireDownload } from "./downloads.js";
import { naming } from "./held-data.js";
import { messageOf, request, toQuery, withQuery } from "./requests.js";

/** @import { Figure } from "./figure.js" */

/** @param {Figure} figure */
const siteOf = (figure) => new URL(figure.spec.root, location.href).href;

/**
 * Fills a dialog's QR code, and gives the link as other devices would use it.
 * @param {Figure} figure
 * @param {HTMLElement} dialog
 * @param {string} path
 * @returns {Promise<{ link: string, reachable: boolean }>}
 */
async function showQrCode(figure, dialog, path) {
  const [image, problem] = [find(dialog, ".qr", HTMLImageElement), find(dialog, ".problem")];
  image.hidden = true;
  problem.textContent = "";
  try {
    const code = await (await request(`${figure.spec.root}qr?${toQuery({ base: siteOf(figure), path })}`)).json();
    Object.assign(image, { src: code.image, hidden: false });
    find(dialog, ".unshared").hidden = code.reachable;
    return code;
  } catch (error) {
    problem.textContent = messageOf(error, "The server cannot be reached.");
    return { link: siteOf(figure) + path, reachable: true };
  }
}

/** @param {Figure} figure */
export async function openRoom(figure) {
  const dialog = find(figure.root, "dialog.room", HTMLDialogElement);
  const query = figure.query(figure.only("pin", "hide", "controls", "charts", "data"));
  dialog.showModal();
  const { link, reachable } = await showQrCode(figure, dialog, withQuery(`embed/${figure.spec.slug}`, query));
  find(dialog, ".address").textContent = reachable ? link : "";
  if (!reachable) find(dialog, ".qr").hidden = true;
}

/**
 * The height at which an embed of this width shows everything without scrolling.
 * @param {HTMLIFrameElement} frame
 */
function fittingHeight(frame) {
  const page = frame.contentDocument;
  const side = page?.querySelector(".side");
  if (!page || !side) return frame.clientHeight;
  return page.documentElement.scrollHeight + Math.max(0, side.scrollHeight - side.clientHeight) + 8;
}

/** @param {Figure} figure @param {HTMLElement} dialog @param {string} site */
function buildEmbed(figure, dialog, site) {
  const form = find(dialog, ".builder", HTMLFormElement);
  const options = figure.only("pin", "hide", "controls", "charts", "data");
  for (const name of ["controls", "charts"]) {
    const boxes = findAll(form, `[name=${name}]`, HTMLInputElement);
    const ticked = boxes
      .filter((box) => box.checked)
      .map((box) => box.value)
      .join(",");
    if (boxes.some((box) => box.checked !== box.defaultChecked))
      options[name] = ticked || (name === "controls" ? "none" : "");
  }
  if (form.theme.value) options.theme = form.theme.value;
  const query = figure.query(options);
  const exact = figure.query({ ...options, ...naming(figure.spec.tag) });
  for (const link of findAll(dialog, "[data-extension]", HTMLAnchorElement)) link.search = exact;

  const [path, preview] = [withQuery(`embed/${figure.spec.slug}`, query), find(dialog, ".preview")];
  const width = Math.min(1600, Math.max(320, form.width.valueAsNumber || 680));
  const frame = make("iframe", {
    src: `${figure.spec.root}${withQuery(`embed/${figure.spec.slug}`, exact)}`,
    title: "Preview of the embed",
    width: String(width),
    height: "100",
  });
  frame.style.zoom = String(Math.min(1, preview.clientWidth / width));
  frame.onload = () => {
    frame.height = String(fittingHeight(frame));
    const snippet = make("iframe");
    const attributes = {
      src: site + path,
      title: `${figure.spec.title}, an interactive figure`,
      width: "100%",
      height: frame.height,
      loading: "lazy",
      style: "border:0",
      "data-external": "1",
    };
    for (const [name, value] of Object.entries(attributes)) snippet.setAttribute(name, value);
    find(dialog, "[name=snippet]", HTMLInputElement).value = snippet.outerHTML;
  };
  find(dialog, "[name=snippet]", HTMLInputElement).value = "";
  preview.replaceChildren(frame);
}

/** @param {Figure} figure */
export async function openShare(figure) {
  const dialog = find(figure.root, "dialog.share", HTMLDialogElement);
  const path = withQuery(figure.spec.slug, figure.query());
  dialog.showModal();
  for (const download of findAll(dialog, "[data-extension]", HTMLAnchorElement)) {
    download.search = figure.query({ ...figure.options, ...naming(figure.spec.tag) });
    if (!download.onclick) wireDownload(download, (message) => (find(dialog, ".problem").textContent = message));
  }
  const { link } = await showQrCode(figure, dialog, path);
  find(dialog, "[name=link]", HTMLInputElement).value = link;
  const form = find(dialog, ".builder", HTMLFormElement);
  form.onsubmit = (event) => event.preventDefault();
  const build = () => buildEmbed(figure, dialog, link.slice(0, -path.length));
  form.onchange = build;
  build();
  dialog.onclose = () => find(dialog, ".preview").replaceChildren();
}
