// A dispute as a link: opening one, and sending one.

import { call } from "./api.js";
import { button, dialog, faultList, h } from "./dom.js";
import { copy, save } from "./files.js";
import { t } from "./words.js";

const OTHER_RULES = 409;

export async function openLink() {
  const open = async (today) => location.replace(`#/match/${(await call("/links", { link: location.href, today })).id}?card`);
  const sheet = h("main.sheet");
  await open(false).catch((problem) => {
    if (problem.status !== OTHER_RULES) throw problem;
    const again = () => open(true).catch((next) => sheet.append(faultList(next)));
    sheet.append(h("h1", t("This link names other rules")), faultList(problem), button(".primary", t("Judge it by these rules"), again));
  });
  return { parts: [sheet] };
}

export function sendLink(session) {
  return session.act(async () => {
    const { fragment, fits } = await session.get("/link");
    if (!fits) {
      const download = () => session.act(async () => save(await session.get("/log")));
      return dialog(t("Send a link"), h("p", t("This match is too long for a link. Send its file.")), button(".primary", t("Download the .match file"), download));
    }
    const url = new URL(`#${fragment.replace(/^#/, "")}`, location.href).href;
    const copier = button(".primary", t("Copy the link"), () => copy(url).then(() => (copier.textContent = t("Copied"))));
    const share = navigator.share && button("", t("Share"), () => navigator.share({ url }).catch(() => {}));
    dialog(t("Send a link"), h("input", { readonly: true, value: url, "aria-label": t("The link") }), h("div.actions", copier, share));
  });
}
