// The service worker. A page comes from the network if that answers, so a rebuilt site shows at once.
// What the board loads is named after its content, so a copy of it is never out of date.

const PATIENCE = 4000; // milliseconds that a page may take before its copy is shown
const TYPES = { html: "text/html", css: "text/css", js: "text/javascript", json: "application/json", svg: "image/svg+xml" };

const top = self.registration.scope;
const whole = (address) => new URL(address, top).href;
const family = `cadsl ${top} `; // other sites may share this origin
const own = () => caches.open(family + SITE.build);
const board = SITE.board.map(whole);
const lasting = (url) => board.includes(url) || (url.startsWith(`${top}board/`) && !url.endsWith("/register.js"));

async function keep(urls) {
  const cache = await own();
  await Promise.all(urls.map(async (url) => {
    if (await cache.match(url)) return;
    const earlier = await caches.match(url);
    await (earlier ? cache.put(url, earlier) : cache.add(url));
  }));
}

// The board is kept only for those who have opened it. Until all is here, the earlier build stays.
const OPENED = whole("board/opened");
const keepBoard = () => keep(board).then(own).then((cache) => cache.put(OPENED, new Response()));

addEventListener("install", (event) => event.waitUntil((async () => {
  await Promise.all([keep([whole(SITE.pages)]), (await caches.match(OPENED)) && keepBoard()]);
  await self.skipWaiting();
})()));

addEventListener("activate", (event) => event.waitUntil((async () => {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(family) && name !== family + SITE.build);
  await Promise.all(earlier.map((name) => caches.delete(name)));
  await self.clients.claim();
})()));

addEventListener("message", (event) => {
  event.waitUntil(keepBoard().then(() => true, () => false).then((kept) => event.ports[0].postMessage(kept)));
});

addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/s, "");
  if (event.request.method !== "GET") return;
  if (lasting(url)) event.respondWith(caches.match(url).then((copy) => copy ?? fetched(event, url, "default")));
  else if (url.startsWith(top)) event.respondWith(fresh(event, url));
});

async function fetched(event, url, cache) {
  const response = await fetch(new Request(event.request, { cache }));
  const copy = response.status === 200 && response.clone();
  if (copy) event.waitUntil(own().then((kept) => kept.put(url, copy)).catch(() => {}));
  return response;
}

async function fresh(event, url) {
  const coming = fetched(event, url, "no-cache").catch(() => null);
  const soon = await Promise.race([coming, new Promise((late) => setTimeout(late, PATIENCE))]);
  if (soon && soon.status < 500) return soon;
  return (await packed(url)) ?? (await (await own()).match(url)) ?? (await coming) ?? absent();
}

let pages;

async function packed(url) {
  pages ??= caches.match(whole(SITE.pages)).then((pack) => new Response(pack.body.pipeThrough(new DecompressionStream("gzip"))).json()).catch(() => ({}));
  const name = decodeURIComponent(url.slice(top.length)).replace(/(^|\/)$/, "$1index.html");
  if (!Object.hasOwn(await pages, name)) return null;
  const file = (await pages)[name];
  const body = Array.isArray(file) ? Uint8Array.from(atob(file[0]), (each) => each.charCodeAt(0)) : file;
  const type = TYPES[name.split(".").pop()];
  return new Response(body, { headers: type ? { "content-type": `${type}; charset=utf-8` } : {} });
}

function absent() {
  const page = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Offline</title><link rel="stylesheet" href="${top}assets/base.css"><main class="sheet"><h1>You are offline</h1>
<p>This page has not been opened on this device yet. <a href="${top}index.html">The rules in force</a> are here.</p></main>`;
  return new Response(page, { status: 503, headers: { "content-type": "text/html" } });
}
