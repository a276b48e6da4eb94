// All of the page's traffic. Whatever goes wrong is thrown as a Problem with the board's faults.

import { send } from "./transport.js";
import { t } from "./words.js";

export { keeping, onProgress, site, watch } from "./transport.js";

export class Problem extends Error {
  constructor(status, faults) {
    super(faults[0]?.cause);
    Object.assign(this, { status, faults });
  }
}

export async function call(path, body) {
  const reply = await send(body ? "POST" : "GET", path, body).catch(() => {
    const suggestion = t("Every line that it accepted is stored. Start it again, and carry on.");
    throw new Problem(0, [{ cause: t("The server is not answering."), suggestion }]);
  });
  if (reply.status >= 400) throw new Problem(reply.status, reply.body.faults ?? [{ cause: t("The server failed.") }]);
  return reply.body;
}
