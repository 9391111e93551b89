//! `dxilc lsp`: the language server on standard input and output.
//!
//! Two servers hear every notification. One answers what the front end can. The other, on a thread of its own, does all
//! that takes a whole compile, so that a shader that is slow to compile never holds up a completion.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use compiler::{Files, Status, UsageError};
use language_server::Server;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::disk::Disk;
use crate::{Outcome, system_names};

/// As much as a main thread has, since the limits on nesting are made for that.
const STACK_BYTES: usize = 8 << 20;

pub fn run(args: &[String]) -> Outcome {
    // Clients add `--stdio` and their own process id unasked.
    if let Some(unknown) = args.iter().find(|arg| *arg != "--stdio" && !arg.starts_with("--clientProcessId=")) {
        return Err(UsageError::new(format!("'dxilc lsp' takes no '{unknown}'; flags go in dxilc_flags.txt")));
    }
    let failure = |error: io::Error| UsageError::new(format!("the connection to the client failed: {error}"));
    let (sender, receiver) = mpsc::channel();
    let builder = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || build(&receiver)).map_err(failure)?;
    let mut server = Server::default();
    while let Some(message) = read().map_err(failure)? {
        match &message {
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) => server.notify(&notification.method, &notification.params),
            // The builder answers these, after all that it has been asked before.
            Message::Request(request) if matches!(&*request.method, "initialize" | "shutdown") => {
                let _ = server.request(&request.method, &request.params, &mut Workspace);
            }
            Message::Request(request) if Server::needs_build(&request.method) => {}
            Message::Request(request) => {
                answer(&mut server, request).map_err(failure)?;
                continue;
            }
            Message::Response(_) => continue,
        }
        let _ = sender.send(message);
    }
    drop(sender);
    builder.join().expect("the builder does not panic").map_err(failure)?;
    // The protocol asks for 1 where the client has left without `shutdown`.
    Ok(if server.is_shut_down() { Status::Success } else { Status::Invalid })
}

/// Takes all that has arrived before each step, so that it compiles no text that is out of date.
fn build(receiver: &Receiver<Message>) -> io::Result<()> {
    let mut server = Server::default();
    let mut queue = VecDeque::new();
    loop {
        queue.extend(receiver.try_iter());
        match queue.pop_front() {
            Some(Message::Request(request)) if queue.iter().any(|later| cancels(later, &request)) => {
                send(Response::new_err(request.id, ErrorCode::RequestCanceled as i32, "cancelled".into()))?;
            }
            Some(Message::Request(request)) => {
                while request.method == "shutdown" && server.check_next(&mut Workspace) {}
                flush(&mut server)?;
                answer(&mut server, &request)?;
            }
            Some(Message::Notification(notification)) => server.notify(&notification.method, &notification.params),
            Some(Message::Response(_)) => {}
            None if server.check_next(&mut Workspace) => {}
            None => match receiver.recv() {
                Ok(message) => queue.push_back(message),
                Err(_) => return Ok(()),
            },
        }
        flush(&mut server)?;
    }
}

fn cancels(message: &Message, request: &Request) -> bool {
    let Message::Notification(Notification { method, params }) = message else { return false };
    method == "$/cancelRequest" && params["id"] == json!(request.id) && Server::needs_build(&request.method)
}

fn answer(server: &mut Server, request: &Request) -> io::Result<()> {
    let id = request.id.clone();
    send(match server.request(&request.method, &request.params, &mut Workspace) {
        Ok(result) => Response { id, response_result: Ok(result) },
        Err(error) => Response::new_err(id, error.code, error.message),
    })?;
    flush(server)
}

fn flush(server: &mut Server) -> io::Result<()> {
    let mut notifications = server.take_notifications().into_iter();
    notifications.try_for_each(|each| send(Notification { method: each.method.into(), params: each.params }))
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// A message that cannot be read is answered with an error, and the next one is read.
fn read() -> io::Result<Option<Message>> {
    loop {
        match Message::read(&mut io::stdin().lock()) {
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                let error = json!({ "code": ErrorCode::ParseError as i32, "message": error.to_string() });
                let body = json!({ "jsonrpc": "2.0", "id": Value::Null, "error": error }).to_string();
                let mut output = io::stdout().lock();
                write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
                output.flush()?;
            }
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
            read => return read,
        }
    }
}

/// The disk, as a server that searches it and runs for days must see it.
struct Workspace;

impl Files for Workspace {
    /// Only regular files, since a half-typed include may name a pipe or a terminal.
    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        system_names::to_path(path).ok()?.is_file().then(|| Disk.read(path))?
    }

    /// A link to a folder around itself is not followed, so that a search meets each file once.
    fn list(&mut self, folder: &str) -> Vec<String> {
        let is_cycle = system_names::to_path(folder).is_ok_and(|path| {
            let resolved =
                path.is_symlink().then(|| Some((path.canonicalize().ok()?, path.parent()?.canonicalize().ok()?)));
            resolved.flatten().is_some_and(|(target, parent)| parent.starts_with(target))
        });
        if is_cycle { Vec::new() } else { Disk.list(folder) }
    }
}
