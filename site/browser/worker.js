// Runs cadsl's Python, and passes it the page's requests.

import site from "./site.js";

const HOME = "/home/pyodide";
const DOWNLOAD = 13e6; // about how many bytes there are to fetch
const fromTop = (address) => new URL(address, new URL("../../", import.meta.url)).href;

// Pyodide tells nothing of its downloads, so they are counted here.
const plainFetch = self.fetch;
let arrived = 0;
self.fetch = async (...request) => {
  const response = await plainFetch(...request).catch(() => Response.error());
  // Pyodide would wait for ever for a part of itself that does not come.
  if (!response.ok && String(request[0]).startsWith(fromTop(site.runtime))) postMessage({ failed: `Cannot fetch ${request[0]}` });
  const write = ({ length }) => {
    const step = (bytes) => Math.min(Math.floor((20 * bytes) / DOWNLOAD), 20);
    if (step(arrived) < step((arrived += length))) postMessage({ fraction: (0.6 * step(arrived)) / 20 });
  };
  response.clone().body?.pipeTo(new WritableStream({ write })).catch(() => {});
  return response;
};

async function unpacked(address) {
  const { body } = await fetch(new URL(address, import.meta.url));
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).json();
}

// Python cannot wait for a promise. Given nothing, it compiles the rules itself.
function compiled(key) {
  try {
    if (key in site.compiled) {
      const request = new XMLHttpRequest();
      request.open("GET", fromTop(site.compiled[key]), false);
      request.responseType = "arraybuffer";
      request.send();
      if (request.status === 200) return new Uint8Array(request.response);
    }
  } catch {
    // Offline.
  }
  postMessage({ compiling: true });
  return new Uint8Array();
}

function install(FS, sitePackages, files) {
  const folders = new Set(["rules", ...Object.keys(files).map((name) => name.slice(0, name.lastIndexOf("/")))]);
  for (const folder of folders) FS.mkdirTree(`${HOME}/${folder}`);
  const encoder = new TextEncoder();
  for (const [name, file] of Object.entries(files)) {
    FS.writeFile(`${HOME}/${name}`, Array.isArray(file) ? Uint8Array.from(atob(file[0]), (each) => each.charCodeAt(0)) : encoder.encode(file));
  }
  FS.writeFile(`${sitePackages}/sitecustomize.py`, files["cadsl/browser/startup.py"]);
}

async function start() {
  const early = new Map();
  for (const key of site.current) {
    fetch(fromTop(site.compiled[key])).then(async (response) => response.ok && early.set(key, new Uint8Array(await response.arrayBuffer()))).catch(() => {});
  }
  const indexURL = fromTop(site.runtime);
  const coming = unpacked("python.pack");
  const fsInit = async (FS, { sitePackages }) => install(FS, sitePackages, await coming);
  const env = { CADSL_CACHE: "/tmp/cadsl", PYTHONDONTWRITEBYTECODE: "1" };
  const loading = import(`${indexURL}pyodide.mjs`).then(({ loadPyodide }) => loadPyodide({ indexURL, env, fsInit }));
  const [pyodide] = await Promise.all([loading, coming]);
  postMessage({ fraction: 0.8 });
  // Imports and replays make many objects and few cycles, so frequent collections are wasted.
  return pyodide.runPython(`
import gc, sys
del sys.modules["asyncio"]
gc.set_threshold(100_000)
from cadsl.browser.worker import start
lambda folders, download, language: start(list(folders), lambda key: download(key).to_bytes(), language)
`)(site.folders, (key) => early.get(key) ?? compiled(key), self.name); // the page names its worker after its language
}

const started = start();
started.then(() => postMessage({ ready: true }), (problem) => postMessage({ failed: String(problem) }));

onmessage = async ({ data, ports: [port] }) => {
  try {
    port.postMessage({ reply: (await started)(data) });
  } catch (problem) {
    port.postMessage({ problem: String(problem) });
  }
};
