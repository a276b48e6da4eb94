// Logs, files and text on their way in and out of the page.

import { call } from "./api.js";
import { base64Of, fileOf } from "./bytes.js";
import { h } from "./dom.js";

export function localTime() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60000).toISOString().slice(0, 19).replace("T", " ");
}

// Stores a log that was made here. Its date tells it from another with the same position.
export async function begin(text, name) {
  const dated = text.replace(/^(rules: .*\n)/m, `$1date: ${localTime()}\n`);
  return (await call("/matches", { text: `${dated}\n`, name: `${name}.match` })).id;
}

export function showMatch({ id, longer }) {
  location.assign(`#/match/${id}${longer ? `?longer=${longer.id}` : ""}`);
}

// A file as the board takes it: its encoding is for the board to find.
export async function upload(file) {
  return { name: file.name, base64: await base64Of(file) };
}

export function filePicker(label, use) {
  const input = h("input.unseen", { type: "file" });
  input.addEventListener("change", async () => {
    if (input.files[0]) await use(input.files[0]);
    input.value = "";
  });
  return h("label.button", label, input);
}

export function save(file) {
  const href = URL.createObjectURL(fileOf(file));
  h("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A phone that joins over plain HTTP has no `navigator.clipboard`.
export async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const holder = document.body.appendChild(h("textarea.unseen", { readonly: true }, text));
  holder.select();
  const copied = document.execCommand("copy");
  holder.remove();
  if (!copied) throw new Error("copy");
}
