//! The language server, as the page uses it. Each request brings the files, so no document is ever open.

use language_server::Server;
use serde_json::{Value, json};

use crate::files::JobFiles;
use crate::protocol::{Job, LanguageReply};

/// The worker stands in for the client, since the page cannot know when a new worker needs initialising.
pub struct LanguageServer {
    server: Server,
    /// The answer to `initialize`.
    initialized: Value,
}

impl LanguageServer {
    pub fn new() -> LanguageServer {
        let mut server = Server::default();
        let signatures = json!({ "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } });
        let params = json!({ "capabilities": { "textDocument": { "signatureHelp": signatures } } });
        let initialized = server.request("initialize", &params, &mut JobFiles::new(Vec::new(), "")).unwrap_or_default();
        LanguageServer { server, initialized }
    }

    pub fn request(&mut self, mut job: Job, method: &str, params: &str) -> Result<LanguageReply, String> {
        if method == "initialize" {
            return Ok(LanguageReply { result: self.initialized.to_string(), messages: Vec::new() });
        }
        let params = serde_json::from_str(params).map_err(|error| error.to_string())?;
        job.args.extend(compiler::split_flags(&job.flags));
        self.server.set_project(&job.name, &job.args);
        job.includes.insert(0, (job.name, String::from_utf8_lossy(&job.bytes.0.to_vec()).into()));
        let files = &mut JobFiles::new(job.includes, &job.unread);
        let result = self.server.request(method, &params, files).map_err(|error| error.message)?.to_string();
        let notifications = self.server.take_notifications();
        let messages =
            notifications.iter().filter_map(|each| each.params["message"].as_str()).map(String::from).collect();
        Ok(LanguageReply { result, messages })
    }
}
