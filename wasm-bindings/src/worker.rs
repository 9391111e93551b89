//! The worker's message loop.

use std::collections::BTreeMap;

use compiler::{Input, Trace};
use gloo::events::EventListener;
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use crate::job::identify;
use crate::language::LanguageServer;
use crate::protocol::{Bytes, Compiled, Json, Progress, Reply, Request, Response};
use crate::to_js;

/// The traces that the page has open, by the numbers that it gave them.
#[derive(Default)]
struct Server {
    traces: BTreeMap<u32, Trace>,
    language: Option<LanguageServer>,
}

impl Server {
    fn handle(&mut self, request: JsValue) -> Result<Response, String> {
        Ok(match from_value(request).map_err(|error| error.to_string())? {
            Request::Compile { trace: number, job, selection } => {
                let focus = selection.as_ref().and_then(|selection| selection.stage.as_deref());
                let (mut trace, files) = job.trace(focus)?;
                let cost = selection.as_ref().and_then(|_| trace.cost());
                let hazards = selection.as_ref().and_then(|_| trace.hazards()).unwrap_or_default();
                let view = selection.and_then(|selection| selection.view(&mut trace));
                let summary = trace.summary().clone();
                self.traces.values().take(1).for_each(|earlier| trace.share_textures(earlier));
                self.traces.insert(number, trace);
                Response::Compile(Json(Compiled { summary, view, files, cost, hazards }))
            }
            Request::View { trace, selection } => Response::View(Json(selection.view(self.trace(trace)?))),
            Request::Ask { trace, query } => Response::Ask(self.trace(trace)?.answer(&query)),
            Request::Container { trace } => {
                Response::Container(self.trace(trace)?.container().map(|bytes| Bytes(bytes.into())))
            }
            Request::Run { trace, stage, inputs } => {
                let mut reported = 0;
                Response::Run(self.trace(trace)?.run(stage, &inputs, &mut |done, total| {
                    let percent = (u64::from(done) * 100 / u64::from(total.max(1))) as u32;
                    if std::mem::replace(&mut reported, percent) != percent {
                        post(&Reply::Progress { value: Progress::Percent(percent) });
                    }
                }))
            }
            Request::Check { trace, inputs } => {
                let mut report = |_, check| post(&Reply::Progress { value: Progress::Check(check) });
                self.trace(trace)?.check_every_pass(&inputs, &mut report);
                Response::Check(())
            }
            Request::Bind { trace, inputs } => Response::Bind(self.trace(trace)?.bound_resources(&inputs)),
            Request::Dds { width, height, numbers, texels } => {
                Response::Dds(Bytes(numbers.dds_file([width, height], &texels.0.to_vec())[..].into()))
            }
            Request::Compare { a, b, inputs } => {
                let mut first = self.traces.remove(&a).ok_or("the trace is closed")?;
                let comparison = self.trace(b).map(|second| first.compare(second, inputs.as_ref()));
                self.traces.insert(a, first);
                Response::Compare(comparison?)
            }
            Request::Close { trace } => {
                self.traces.remove(&trace);
                Response::Close(())
            }
            Request::Linkage { job, vertex, pixel } => Response::Linkage(job.linkage(&vertex, &pixel)?),
            Request::Identify { name, bytes } => {
                Response::Identify(identify(Input { name: &name, bytes: &bytes.0.to_vec() }))
            }
            Request::Language { job, method, params } => Response::Language(
                self.language.get_or_insert_with(LanguageServer::new).request(job, &method, &params)?,
            ),
            Request::Reference {} => Response::Reference(compiler::reference()),
        })
    }

    fn trace(&mut self, number: u32) -> Result<&mut Trace, String> {
        self.traces.get_mut(&number).ok_or_else(|| "the trace is closed".into())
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
            Err(message) => Reply::Refused { message },
        });
    })
    .forget();
    post(&Reply::Ready);
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(reply: &Reply) {
    if let Err(error) = to_js(reply).map_err(JsValue::from).and_then(|message| scope().post_message(&message)) {
        wasm_bindgen::throw_val(error);
    }
}
