import { render } from "preact";
import { App } from "./frame/App";
import { startKeepingWork } from "./state/address";
import { startPointing } from "./state/pointing";

import "./styles/index.css";

const root = document.getElementById("app");
if (!root) throw new Error("the page has no #app");

startPointing();
void startKeepingWork().then(() => render(<App />, root));
