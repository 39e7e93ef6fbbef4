import { render } from "preact";
import { App } from "./frame/App";
import { startAcceptingFiles } from "./frame/dropping";
import { startListeningToKeys } from "./frame/keys";
import { startKeepingWork } from "./state/address";
import { startPointing } from "./state/pointing";
import { client, isEmbedded } from "./state/store";

import "./styles/index.css";

const root = document.getElementById("app");
if (!root) throw new Error("the page has no #app");

startPointing();
startListeningToKeys();
startAcceptingFiles();
void startKeepingWork().then(() => render(<App />, root));

// A page within course notes does not fetch what it may never show. Where a browser refuses the
// worker, the site still works online.
if (import.meta.env.MODE === "production" && !isEmbedded) {
  void client
    .idle()
    .then(() => navigator.serviceWorker?.register("service-worker.js").catch(() => undefined));
}
