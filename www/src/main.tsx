import { render } from "preact";
import { App } from "./frame/App";
import { startAcceptingFiles } from "./frame/dropping";
import { startListeningToKeys } from "./frame/keys";
import { startKeepingWork } from "./state/address";
import { startPointing } from "./state/pointing";

import "./styles/index.css";

const root = document.getElementById("app");
if (!root) throw new Error("the page has no #app");

startPointing();
startListeningToKeys();
startAcceptingFiles();
void startKeepingWork().then(() => render(<App />, root));
