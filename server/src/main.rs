//! The `folderbot` binary: the command line, and the HTTP server that joins the views to the host.

mod cli;
mod http;
mod serve;

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    match cli::run(cli::Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cli::Complaint(cause)) => {
            eprintln!("folderbot: {}", cli::printable(&cause));
            ExitCode::FAILURE
        }
    }
}
