// The page's entry point.

import { render } from "preact";
import { startSession } from "../documents/start";
import { workOffline } from "../offline/register";
import "../styles/panes.css";
import "../styles/page.css";
import "../styles/narrow.css";
import "../styles/documents.css";
import { keepFocus } from "../ui/keep-focus";
import { App } from "./app";
import { FIRST_EXAMPLE } from "./examples";

const session = await startSession((session) =>
  session.create(FIRST_EXAMPLE.state, FIRST_EXAMPLE.title, { isExample: true }),
);
render(<App session={session} />, document.body);
keepFocus(document.body);
workOffline(session.playground);
