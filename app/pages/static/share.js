// The Share dialog, and the QR code for a room.

const siteOf = (figure) => new URL(figure.spec.root, location.href).href;

// Fills a dialog's QR code, and gives the link as other devices would use it.
async function showQrCode(figure, dialog, path) {
  const [image, problem] = [dialog.querySelector(".qr"), dialog.querySelector(".problem")];
  image.hidden = true;
  problem.textContent = "";
  try {
    const code = await (await request(`${figure.spec.root}qr?${toQuery({ base: siteOf(figure), path })}`)).json();
    Object.assign(image, { src: code.image, hidden: false });
    dialog.querySelector(".unshared").hidden = code.reachable;
    return code;
  } catch (error) {
    problem.textContent = error instanceof Refusal ? error.message : "The server cannot be reached.";
    return { link: siteOf(figure) + path, reachable: true };
  }
}

async function openRoom(figure) {
  const dialog = figure.root.querySelector("dialog.room");
  const query = figure.query(figure.only("pin", "hide", "controls", "charts", "data"));
  dialog.showModal();
  const { link, reachable } = await showQrCode(figure, dialog, withQuery(`embed/${figure.spec.slug}`, query));
  dialog.querySelector(".address").textContent = reachable ? link : "";
  if (!reachable) dialog.querySelector(".qr").hidden = true;
}

// The height at which an embed of this width shows everything without scrolling.
function fittingHeight(frame) {
  const page = frame.contentDocument;
  const side = page.querySelector(".side");
  return page.documentElement.scrollHeight + Math.max(0, side.scrollHeight - side.clientHeight) + 8;
}

function buildEmbed(figure, dialog, site) {
  const form = dialog.querySelector(".builder");
  const options = figure.only("pin", "hide", "controls", "charts", "data");
  for (const name of ["controls", "charts"]) {
    const boxes = [...form.querySelectorAll(`[name=${name}]`)];
    const ticked = boxes.filter((box) => box.checked).map((box) => box.value).join(",");
    if (boxes.some((box) => box.checked !== box.defaultChecked)) options[name] = ticked || (name === "controls" ? "none" : "");
  }
  if (form.theme.value) options.theme = form.theme.value;
  const query = figure.query(options);
  for (const link of dialog.querySelectorAll("[data-extension]")) link.search = query;

  const [path, preview] = [withQuery(`embed/${figure.spec.slug}`, query), dialog.querySelector(".preview")];
  const width = Math.min(1600, Math.max(320, form.width.valueAsNumber || 680));
  const frame = Object.assign(document.createElement("iframe"), { src: figure.spec.root + path, title: "Preview of the embed", width, height: 100 });
  frame.style.zoom = Math.min(1, preview.clientWidth / width);
  frame.onload = () => {
    frame.height = fittingHeight(frame);
    const snippet = document.createElement("iframe");
    const attributes = { src: site + path, title: `${figure.spec.title}, an interactive figure`, width: "100%", height: frame.height, loading: "lazy", style: "border:0", "data-external": "1" };
    for (const [name, value] of Object.entries(attributes)) snippet.setAttribute(name, value);
    dialog.querySelector("[name=snippet]").value = snippet.outerHTML;
  };
  dialog.querySelector("[name=snippet]").value = "";
  preview.replaceChildren(frame);
}

async function openShare(figure) {
  const dialog = figure.root.querySelector("dialog.share");
  const path = withQuery(figure.spec.slug, figure.query());
  dialog.showModal();
  const { link } = await showQrCode(figure, dialog, path);
  dialog.querySelector("[name=link]").value = link;
  const form = dialog.querySelector(".builder");
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = () => buildEmbed(figure, dialog, link.slice(0, -path.length));
  form.onchange();
  dialog.onclose = () => dialog.querySelector(".preview").replaceChildren();
}
