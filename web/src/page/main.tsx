// The page's entry point.

import { render } from "preact";
import { Playground } from "../model/playground";
import "../styles/panes.css";
import "../styles/page.css";
import { App } from "./app";
import { FIRST_EXAMPLE } from "./examples";

render(<App playground={new Playground(FIRST_EXAMPLE.state)} />, document.body);
