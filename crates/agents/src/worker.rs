//! Runs one CLI process and carries lines between it and its dialect.

use crate::{
    Command, Dialect, Event, Footprint, Launch, Output, dialect,
    processes::{GRACE, MARK_VARIABLE, end_group, signal},
    wire::Image,
};
use base64::prelude::{BASE64_STANDARD, Engine};
use rustix::process::Signal;
use std::{io, path::PathBuf, process::Stdio, time::Duration};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{Child, ChildStderr, ChildStdin},
    sync::{mpsc, oneshot},
    task::spawn_blocking,
    time::timeout,
};

const QUEUE: usize = 256;
const LINE_LIMIT_BYTES: usize = 256 * 1024 * 1024;
const STDERR_TAIL_BYTES: usize = 1500;
const IMAGE_LIMIT_BYTES: u64 = 20 * 1024 * 1024;
/// After an exit, how long its pipes may stay quiet before we stop reading: a child can hold them open.
const DRAIN: Duration = Duration::from_millis(100);

/// Dropping it ends the process and its commands.
pub struct Worker {
    pub footprint: Footprint,
    commands: mpsc::Sender<Command>,
    end: Option<oneshot::Sender<bool>>,
}

impl Worker {
    /// Needs a Tokio runtime. `mark` must be unique.
    pub fn spawn(launch: Launch, mark: String) -> io::Result<(Self, mpsc::Receiver<Event>)> {
        let mut command = tokio::process::Command::new(&launch.program);
        command.env_clear().envs(&launch.environment).env(MARK_VARIABLE, &mark).current_dir(&launch.folder);
        let dialect = dialect(launch);
        command.args(dialect.arguments()).envs(dialect.environment());
        // In a group of its own, Ctrl-C in the host's terminal does not cut a turn short.
        let child =
            command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let footprint = Footprint::of(child.id().ok_or(io::ErrorKind::NotFound)?, mark);
        let (commands, inbox) = mpsc::channel(QUEUE);
        let (outbox, events) = mpsc::channel(QUEUE);
        let (end, ended) = oneshot::channel();
        tokio::spawn(Driver { child, dialect, inbox, outbox, footprint: footprint.clone() }.run(ended));
        Ok((Self { footprint, commands, end: Some(end) }, events))
    }

    /// A worker that has stopped reading is ended, which its last event reports.
    pub fn tell(&mut self, command: Command) {
        if self.commands.try_send(command).is_err() {
            self.end(true);
        }
    }

    /// With `sweep`, also ends commands that it left running on purpose.
    pub fn end(&mut self, sweep: bool) {
        if let Some(end) = self.end.take() {
            _ = end.send(sweep);
        }
    }
}

struct Driver {
    child: Child,
    dialect: Box<dyn Dialect>,
    inbox: mpsc::Receiver<Command>,
    outbox: mpsc::Sender<Event>,
    footprint: Footprint,
}

impl Driver {
    async fn run(mut self, ended: oneshot::Receiver<bool>) {
        let stderr = tokio::spawn(tail(self.child.stderr.take()));
        let sweep = tokio::select! {
            _ = self.converse() => true,
            sweep = ended => sweep.unwrap_or(true),
        };
        // SIGTERM lets the CLI end its own commands and save its transcript.
        self.child.id().into_iter().for_each(|pid| signal(pid, Signal::TERM));
        if timeout(GRACE, self.child.wait()).await.is_err() {
            _ = self.child.kill().await;
        }
        // Its servers are in its group, and its commands are not.
        end_group(self.footprint.pid).await;
        if sweep {
            _ = spawn_blocking(move || self.footprint.sweep()).await;
        }
        let status = self.child.wait().await.map_or_else(|error| error.to_string(), |status| status.to_string());
        let stderr = timeout(DRAIN, stderr).await.ok().and_then(Result::ok).unwrap_or_default();
        _ = self.outbox.send(Event::Exited(format!("{status}\n{stderr}").trim().into())).await;
    }

    /// Returns when the process has nothing more to say.
    async fn converse(&mut self) -> Option<()> {
        let mut stdout = BufReader::new(self.child.stdout.take()?);
        // One writer, apart from the reader: a torn line kills the CLI, and a full pipe must not stop us reading.
        let (lines, unwritten) = mpsc::channel(QUEUE);
        tokio::spawn(write_lines(self.child.stdin.take()?, unwritten));
        let (mut line, mut out) = (Vec::new(), Output::default());
        self.dialect.open(&mut out);
        loop {
            for folder in out.folders.drain(..) {
                // If it cannot be made, the agent's own write fails and says so.
                _ = spawn_blocking(move || std::fs::create_dir_all(folder)).await;
            }
            for message in out.lines.drain(..) {
                // If stdin has closed, what stdout says last explains why.
                _ = lines.send(format!("{message}\n")).await;
            }
            for event in out.events.drain(..) {
                self.outbox.send(event).await.ok()?;
            }
            let mut bounded = (&mut stdout).take((LINE_LIMIT_BYTES - line.len()) as u64);
            tokio::select! {
                read = bounded.read_until(b'\n', &mut line) => {
                    read.ok().filter(|bytes| *bytes > 0)?;
                    self.dialect.receive_line(&String::from_utf8_lossy(&std::mem::take(&mut line)), &mut out);
                }
                command = self.inbox.recv() => match command? {
                    Command::Send(prompt) => self.dialect.send(&prompt, &read_images(&prompt.images).await, &mut out),
                    Command::Interrupt => self.dialect.interrupt(&mut out),
                    Command::Answer { request, verdict } => self.dialect.answer(&request, &verdict, &mut out),
                },
                () = async { _ = self.child.wait().await; tokio::time::sleep(DRAIN).await } => return None,
            }
        }
    }
}

/// A picture that cannot be sent inline is still named in the text, for the agent to open.
async fn read_images(paths: &[PathBuf]) -> Vec<Image> {
    let read = |path: PathBuf| {
        let media_type = protocol::image_type(path.to_str()?)?;
        path.metadata().ok().filter(|file| file.is_file() && file.len() <= IMAGE_LIMIT_BYTES)?;
        Some(Image { media_type, base64: BASE64_STANDARD.encode(std::fs::read(path).ok()?) })
    };
    let mut images = Vec::new();
    for path in paths.iter().cloned() {
        images.extend(spawn_blocking(move || read(path)).await.ok().flatten());
    }
    images
}

async fn write_lines(mut stdin: ChildStdin, mut lines: mpsc::Receiver<String>) {
    while let Some(line) = lines.recv().await
        && stdin.write_all(line.as_bytes()).await.is_ok()
    {}
}

async fn tail(stderr: Option<ChildStderr>) -> String {
    let (Some(mut stderr), mut tail) = (stderr, Vec::with_capacity(4096)) else { return String::new() };
    while stderr.read_buf(&mut tail).await.is_ok_and(|bytes| bytes > 0) {
        tail.drain(..tail.len().saturating_sub(STDERR_TAIL_BYTES));
    }
    String::from_utf8_lossy(&tail).into()
}
