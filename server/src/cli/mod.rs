//! The command line. Most commands call the running host's server functions.

mod arguments;
mod changes;
mod client;
mod commands;
mod doctor;
mod hook;
mod menubar;
mod printer;
mod routines;
mod runs;
mod search;
mod service;
mod spring;
mod todo;
mod workflows;

pub use arguments::{Arguments, ServeOptions};
pub use printer::{Printer, printable};

use arguments::{Command, PresetName};
use clap::CommandFactory;
use client::Client;
use host::DataDir;
use protocol::{Preset, Refusal};
use serde_json::json;
use std::{
    io::{Write, stdout},
    path::Path,
};
use text::Lang;

/// Why a command failed, in the person's language.
pub struct Complaint(pub String);

impl From<Refusal> for Complaint {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.explain(lang()))
    }
}

impl From<std::io::Error> for Complaint {
    fn from(error: std::io::Error) -> Self {
        Self(error.to_string())
    }
}

pub fn lang() -> Lang {
    Lang::of_locale()
}

fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}

fn init(vault: &Path, preset: Option<PresetName>, printer: Printer) -> Result<(), Complaint> {
    let preset = preset.map(|name| match name {
        PresetName::Para => Preset::Para,
        PresetName::JohnnyDecimal => Preset::JohnnyDecimal,
    });
    let written = host::install_rules(vault, preset, lang())?.map(|name| vault.join(name));
    let words = || written.as_ref().map_or(lang().rules_present().into(), |path| lang().rules_added(&path.display()));
    printer.print(&json!({"written": written.as_ref().map(|path| path.to_string_lossy())}), words);
    Ok(())
}

pub fn run(Arguments { data_dir, json, command }: Arguments) -> Result<(), Complaint> {
    let printer = Printer { json };
    let data = data_dir
        .clone()
        .or_else(|| Some(dirs::data_dir()?.join("folderbot")))
        .map(DataDir::at)
        .ok_or(Complaint(lang().no_data_dir().into()));
    match command {
        Command::Init { dir, preset } => init(&dir, preset, printer),
        Command::Serve(options) => crate::serve::serve(&data?, options, printer),
        Command::Status { menubar: false } => commands::status(&Client::find(&data?)?, printer),
        Command::Status { menubar: true } => menubar::run(&data?, data_dir.as_deref(), printer),
        Command::Hook { agent } => {
            hook::harmlessly(|| hook::record(&agent));
            Ok(())
        }
        Command::Runs(action) => runs::run(action, &data?, printer),
        Command::Spring(action) => spring::run(action, data, printer),
        Command::Workflows { action } => workflows::run(action, printer),
        Command::Doctor => doctor::run(&data?, printer),
        Command::Backup { to } => {
            let path = host::back_up(&data?, &to)?.display().to_string();
            printer.print(&json!({"path": path}), || lang().backed_up(&path));
            Ok(())
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "folderbot", &mut script);
            Ok(stdout().write_all(&script)?)
        }
        Command::SyntaxLicences => Ok(stdout().write_all(host::syntax_licences().as_bytes())?),
        Command::Service(action) => service::run(action, &data?, printer),
        Command::Client(command) => commands::run(&Client::find(&data?)?, command, printer),
    }
}
