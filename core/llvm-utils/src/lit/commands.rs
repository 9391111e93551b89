//! Runs pipelines, with the commands that are built in.

use std::collections::BTreeMap;

use diagnostics::Style;
use driver::{Files, Input, LlvmTool, Status, ToolOptions, run_tool, split_file};

use super::shell::{self, Command, Condition, Redirection};
use crate::filecheck::{self, Flags};
use crate::json::{Check, CheckStatus};

const NULL_DEVICE: &str = "/dev/null";

/// A command, a flag or a pass that we lack. Unlike a failure, `not` does not turn it into a pass.
pub struct Unsupported(pub String);

pub struct Failure {
    pub message: String,
    pub is_filecheck: bool,
}

type Outcome = Result<Option<Failure>, Unsupported>;

/// What one `FileCheck` was given.
pub struct Checked {
    pub flags: Flags,
    /// The lines of the test that make its check file, counted from 0. None for another file.
    pub lines: Option<std::ops::Range<usize>>,
    pub input: String,
}

/// What is noted of one `RUN` line.
#[derive(Default)]
pub struct Record {
    pub flags: Option<String>,
    pub checked: Vec<Checked>,
    pub checks: Vec<Check>,
    /// What went to neither a file nor a pipe.
    pub printed: String,
}

#[derive(Clone, Default)]
struct File {
    bytes: Vec<u8>,
    /// For the test or a part of it: the part's name, and how many of the test's lines come before it.
    origin: Option<(Option<String>, u32)>,
}

impl File {
    fn of(bytes: impl Into<Vec<u8>>) -> File {
        File { bytes: bytes.into(), origin: None }
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}

/// A command's standard streams.
#[derive(Default)]
struct Streams {
    input: File,
    output: Vec<u8>,
    error: Vec<u8>,
}

#[derive(Clone)]
enum Destination<'a> {
    Pipe,
    Terminal,
    File(&'a str),
}

pub struct Shell<'a> {
    files: BTreeMap<String, File>,
    others: &'a mut dyn Files,
    pub record: Record,
}

fn fail(message: String) -> Outcome {
    Ok(Some(Failure { message, is_filecheck: false }))
}

impl<'a> Shell<'a> {
    pub fn new(name: &str, text: &str, others: &'a mut dyn Files) -> Shell<'a> {
        let test = File { bytes: text.into(), origin: Some((None, 0)) };
        Shell { files: [(name.to_owned(), test)].into(), others, record: Record::default() }
    }

    pub fn run(&mut self, line: &str) -> Outcome {
        let mut failure = None;
        for pipeline in shell::parse(line).map_err(Unsupported)? {
            let skipped = if failure.is_some() { Condition::AfterSuccess } else { Condition::AfterFailure };
            if pipeline.condition != skipped {
                failure = self.pipeline(&pipeline.commands)?;
            }
        }
        Ok(failure)
    }

    /// As in lit, it fails if any of its commands does.
    fn pipeline(&mut self, commands: &[Command]) -> Outcome {
        let mut piped = Vec::new();
        let mut failure = None;
        for command in commands {
            let mut streams = Streams { input: File::of(std::mem::take(&mut piped)), ..Streams::default() };
            let mut destinations = [Destination::Pipe, Destination::Terminal];
            for redirection in &command.redirections {
                match redirection {
                    Redirection::Input(path) => match self.read(path) {
                        Ok(file) => streams.input = file,
                        Err(message) => return fail(message),
                    },
                    Redirection::Duplicate { stream, of } => destinations[stream - 1] = destinations[of - 1].clone(),
                    Redirection::Output { stream, path, appends } => {
                        destinations[stream - 1] = Destination::File(path);
                        if !appends {
                            self.files.insert(path.clone(), File::default());
                        }
                    }
                }
            }
            let own = self.command(&command.words, &mut streams)?;
            failure = failure.or(own);
            // The tools write their messages before their output.
            for (bytes, destination) in [streams.error, streams.output].into_iter().zip(destinations.iter().rev()) {
                match destination {
                    Destination::Pipe => piped.extend(bytes),
                    Destination::Terminal => self.record.printed += &String::from_utf8_lossy(&bytes),
                    Destination::File(path) => self.files.entry((*path).into()).or_default().bytes.extend(bytes),
                }
            }
        }
        self.record.printed += &String::from_utf8_lossy(&piped);
        Ok(failure)
    }

    fn read(&mut self, path: &str) -> Result<File, String> {
        match self.files.get(path) {
            _ if path == NULL_DEVICE => Ok(File::default()),
            Some(file) => Ok(file.clone()),
            None => self.others.read(path).map(File::of).ok_or(format!("cannot read '{path}'")),
        }
    }

    fn command(&mut self, words: &[String], streams: &mut Streams) -> Outcome {
        // We report as an error what makes LLVM abort, so `not --crash` is just `not`.
        let negations = words.iter().take_while(|word| matches!(&***word, "not" | "--crash"));
        let is_negated = negations.clone().filter(|word| *word == "not").count() % 2 == 1;
        let Some((name, args)) = words[negations.count()..].split_first() else {
            return Err(Unsupported("a command is missing".into()));
        };
        let failure = match &**name {
            "opt" => self.llvm_tool(name, LlvmTool::Opt, args, streams)?,
            "llc" => self.llvm_tool(name, LlvmTool::Llc, args, streams)?,
            "FileCheck" => self.filecheck(args, streams)?,
            "split-file" => self.split_file(args)?,
            "cat" if args.is_empty() => {
                streams.output = std::mem::take(&mut streams.input.bytes);
                None
            }
            "cat" => {
                let append = |path: &String| self.read(path).map(|file| streams.output.extend(file.bytes));
                args.iter().try_for_each(append).map_or_else(fail, |()| Ok(None))?
            }
            "count" => match streams.input.bytes.iter().filter(|&&byte| byte == b'\n').count().to_string() {
                lines if args == [&*lines] => None,
                lines => fail(format!("'count' expected {} lines, and got {lines}", args.join(" ")))?,
            },
            "echo" => {
                streams.output = format!("{}\n", args.join(" ")).into();
                None
            }
            "rm" => {
                let is_within = |path: &str, arg: &str| {
                    path.strip_prefix(arg).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
                };
                self.files.retain(|path, _| !args.iter().any(|arg| is_within(path, arg)));
                None
            }
            "mkdir" | "true" => None,
            _ => return Err(Unsupported(format!("the command '{name}' is not built in"))),
        };
        match (failure, is_negated) {
            (None, true) => fail(format!("'{name}' succeeded, and 'not' expects it to fail")),
            (Some(_), true) => Ok(None),
            (failure, false) => Ok(failure),
        }
    }

    fn llvm_tool(&mut self, name: &str, tool: LlvmTool, args: &[String], streams: &mut Streams) -> Outcome {
        let unsupported = |message: &str| Unsupported(format!("{name}: {message}"));
        let options = ToolOptions::parse(tool, args).map_err(|error| unsupported(&error.message))?;
        let (input_name, file) = match &*options.input {
            "-" => ("<stdin>", std::mem::take(&mut streams.input)),
            path => (path, self.read(path).map_err(|message| unsupported(&message))?),
        };
        if let Some((part, _)) = file.origin.as_ref().filter(|_| self.record.flags.is_none()) {
            self.record.flags = Some(options.flags_of_trace(part.as_deref()));
        }
        let result = run_tool(Input { name: input_name, bytes: &file.bytes }, &options);
        streams.error = (result.printed + &result.report.render(Style::Plain)).into();
        match result.output {
            Some(output) if options.output == "-" => streams.output = output,
            Some(output) => _ = self.files.insert(options.output, File::of(output)),
            None => {}
        }
        let first_error =
            || result.report.diagnostics.iter().find(|it| it.is_error()).map_or("", |it| it.message.trim_end());
        match result.report.status() {
            Status::Success => Ok(None),
            Status::Usage => Err(unsupported(first_error())),
            _ => fail(format!("{name} failed: {}", first_error())),
        }
    }

    fn filecheck(&mut self, args: &[String], streams: &mut Streams) -> Outcome {
        let flags = Flags::parse(args).map_err(Unsupported)?;
        let check_file = self.read(&flags.check_file).map_err(Unsupported)?;
        let input = match &flags.input_file {
            Some(path) => self.read(path).map_err(Unsupported)?.text(),
            None => streams.input.text(),
        };
        let text = check_file.text();
        let skipped = check_file.origin.map(|(_, skipped)| skipped);
        let mut checks = filecheck::check(&text, skipped.unwrap_or(0) + 1, &input, &flags);
        let has_failed = checks.iter().any(|check| check.status == CheckStatus::Failed);
        let earlier_lines: usize = self.record.checked.iter().map(|checked| checked.input.lines().count()).sum();
        for check in &mut checks {
            check.output_line = check.output_line.map(|line| line + earlier_lines as u32);
            check.line *= u32::from(skipped.is_some());
        }
        self.record.checks.extend(checks);
        let lines = skipped.map(|skipped| skipped as usize..skipped as usize + text.lines().count());
        self.record.checked.push(Checked { flags, lines, input });
        Ok(has_failed.then(|| Failure { message: "FileCheck failed".into(), is_filecheck: true }))
    }

    fn split_file(&mut self, args: &[String]) -> Outcome {
        let (flags, paths): (Vec<&String>, Vec<&String>) = args.iter().partition(|arg| arg.starts_with("--"));
        let keeps_lines = flags.iter().any(|flag| *flag == "--leading-lines");
        let [input, folder] = paths[..] else { return Err(Unsupported("split-file takes a file and a folder".into())) };
        let file = self.read(input).map_err(Unsupported)?;
        for part in split_file::parts(&file.text()) {
            let padding = if keeps_lines { part.skipped_lines } else { 0 };
            let origin =
                file.origin.as_ref().map(|_| (Some(part.name.to_owned()), (part.skipped_lines - padding) as u32));
            let bytes = ("\n".repeat(padding) + part.text).into();
            self.files.insert(format!("{}/{}", folder.trim_end_matches('/'), part.name), File { bytes, origin });
        }
        Ok(None)
    }
}
