// The page's entry point.

import { render } from "preact";
import { workOffline } from "../offline/register";
import { openSession } from "../share/session";
import "../styles/panes.css";
import "../styles/page.css";
import "../styles/run.css";
import { App } from "./app";
import { FIRST_EXAMPLE } from "./examples";

const playground = await openSession(FIRST_EXAMPLE.state);
render(<App playground={playground} />, document.body);
workOffline(playground);
