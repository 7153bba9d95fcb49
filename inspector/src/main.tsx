import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/workbench.css";
import "./styles/panel.css";

import { render } from "preact";

import { App } from "./app";

const root = document.getElementById("app");
if (root) {
  render(<App />, root);
}
