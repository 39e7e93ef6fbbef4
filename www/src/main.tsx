import { render } from "preact";
import { App } from "./frame/App";
import { showEmbeddedWork, startKeepingWork } from "./state/draft";
import { startPointing } from "./state/pointing";
import { isEmbedded } from "./state/store";
import "./styles/index.css";

const root = document.getElementById("app");
if (!root) throw new Error("the page has no #app");

startPointing();
void (isEmbedded ? showEmbeddedWork() : startKeepingWork()).then(() => render(<App />, root));
