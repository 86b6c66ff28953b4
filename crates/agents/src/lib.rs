//! Claude Code and Codex behind one vocabulary. Each vendor is a [`Dialect`]: a pure translation between its
//! lines and our commands and events. One driver runs either. Nothing here knows of SQLite or HTTP.

mod account;
mod claude;
mod codex;
mod connectors;
mod discover;
mod event;
mod guides;
mod instructions;
mod launch;
mod processes;
mod public_places;
mod scripts;
mod terminal;
mod trust;
mod wire;
mod worker;

pub use account::{Cli, Probe, tested_version};
pub use claude::tools::{Meaning, exit_status, meaning};
pub use connectors::connectors;
pub use discover::find_program;
pub use event::*;
pub use guides::guides;
pub use instructions::Instructions;
pub use launch::{Launch, TOOL_SERVER, worker_environment};
pub use processes::{Footprint, MARK_VARIABLE, free_memory_mib, run_briefly, system_name};
pub use public_places::public_places;
pub use terminal::{Said, Transcript, resume_command};
pub use trust::{FolderConfig, inspect};
pub use wire::{Dialect, Fields, Output, dialect, mend_surrogates, script_of};
pub use worker::Worker;
