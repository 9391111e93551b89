//! The worker's message loop. `web/src/worker/protocol.ts` describes the same messages for the page.

use std::collections::BTreeMap;

use compiler::{Input, Language};
use gloo::events::EventListener;
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::{from_value, preserve};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use crate::job::Job;
use crate::view::Selection;
use crate::{Trace, linkage, reference, to_js};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    Compile {
        trace: u32,
        #[serde(with = "preserve")]
        job: JsValue,
        selection: Option<Selection>,
    },
    View {
        trace: u32,
        selection: Selection,
    },
    Ask {
        trace: u32,
        #[serde(with = "preserve")]
        query: JsValue,
    },
    Container {
        trace: u32,
    },
    Run {
        trace: u32,
        stage: usize,
        #[serde(with = "preserve")]
        inputs: JsValue,
    },
    Check {
        trace: u32,
        #[serde(with = "preserve")]
        inputs: JsValue,
    },
    Close {
        trace: u32,
    },
    Linkage {
        #[serde(with = "preserve")]
        job: JsValue,
        vertex: String,
        pixel: String,
    },
    Encoding {
        name: String,
        #[serde(with = "preserve")]
        bytes: Uint8Array,
    },
    Reference,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Reply {
    Ready,
    /// Any number of these may come before the reply to a long request.
    Progress {
        #[serde(with = "preserve")]
        value: JsValue,
    },
    Done {
        #[serde(with = "preserve")]
        value: JsValue,
    },
    Refused {
        #[serde(with = "preserve")]
        error: JsValue,
    },
    Crashed {
        message: String,
    },
}

/// The traces that the page has open, by the numbers that it gave them.
#[derive(Default)]
struct Server {
    traces: BTreeMap<u32, Trace>,
}

impl Server {
    fn handle(&mut self, request: JsValue) -> Result<JsValue, JsError> {
        match from_value(request)? {
            Request::Compile { trace: number, job, selection } => {
                let focus = selection.as_ref().and_then(|selection| selection.stage.as_deref());
                let mut trace = from_value::<Job>(job)?.trace(focus)?;
                let view = selection.and_then(|selection| selection.view(&mut trace));
                let reply = to_js(&(trace.summary(), view));
                self.traces.insert(number, Trace(trace));
                reply
            }
            Request::View { trace, selection } => to_js(&selection.view(&mut self.trace(trace)?.0)),
            Request::Ask { trace, query } => self.trace(trace)?.answer(query),
            Request::Container { trace } => Ok(self.trace(trace)?.container().map_or(JsValue::NULL, JsValue::from)),
            Request::Run { trace, stage, inputs } => {
                let mut told = 0;
                self.trace(trace)?.run_with(stage, inputs, &mut |done, total| {
                    let percent = u64::from(done) * 100 / u64::from(total.max(1));
                    if std::mem::replace(&mut told, percent) != percent {
                        post_progress(&percent);
                    }
                })
            }
            Request::Check { trace, inputs } => {
                self.trace(trace)?.check_with(inputs, &mut |check| post_progress(&check))?;
                Ok(JsValue::NULL)
            }
            Request::Close { trace } => {
                self.traces.remove(&trace);
                Ok(JsValue::NULL)
            }
            Request::Linkage { job, vertex, pixel } => linkage(job, &vertex, &pixel),
            Request::Encoding { name, bytes } => {
                let bytes = &bytes.to_vec();
                let is_text = Input { name: &name, bytes }.language() != Language::Container;
                to_js(&is_text.then_some("utf-8"))
            }
            Request::Reference => reference(),
        }
    }

    fn trace(&mut self, number: u32) -> Result<&mut Trace, JsError> {
        self.traces.get_mut(&number).ok_or_else(|| JsError::new("the trace is closed"))
    }
}

/// Answers each of the page's messages with one reply. Call it once, in a dedicated worker.
#[wasm_bindgen]
pub fn serve() {
    // The page would otherwise learn no more of a panic than "unreachable".
    std::panic::set_hook(Box::new(|info| {
        console_error_panic_hook::hook(info);
        post(&Reply::Crashed { message: info.to_string() });
    }));

    let mut server = Server::default();
    EventListener::new(&scope(), "message", move |event| {
        post(&match server.handle(event.unchecked_ref::<MessageEvent>().data()) {
            Ok(value) => Reply::Done { value },
            Err(error) => Reply::Refused { error: error.into() },
        });
    })
    .forget();
    post(&Reply::Ready);
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post_progress(progress: &impl Serialize) {
    if let Ok(value) = to_js(progress) {
        post(&Reply::Progress { value });
    }
}

fn post(reply: &Reply) {
    if let Err(error) = to_js(reply).map_err(JsValue::from).and_then(|message| scope().post_message(&message)) {
        wasm_bindgen::throw_val(error);
    }
}
