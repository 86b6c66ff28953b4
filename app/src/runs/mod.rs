//! The records of a bot's tasks: their list, one with its evidence, and two side by side.

mod comparison;
mod list;
mod record;

pub use list::section;

use crate::{
    sheets::Sheet,
    state::Ui,
    widgets::{nothing, text},
};
use leptos::prelude::*;
use protocol::Proof;

/// Each names runs by their ids.
#[derive(Clone, PartialEq)]
pub enum RunSheet {
    /// With the run that another is to be compared with.
    All(Option<String>),
    One(String),
    Two([String; 2]),
}

fn show(ui: Ui, sheet: RunSheet) {
    ui.sheet.set(Some(Sheet::Runs(sheet)));
}

fn proof(proof: Option<Proof>, lang: text::Lang) -> AnyView {
    proof.map_or_else(nothing, |proof| match proof {
        Proof::Pass => text("tag good", lang.proof_pass()),
        Proof::Unknown => text("tag warn", lang.proof_unknown()),
        Proof::Fail => text("tag bad", lang.proof_fail()),
    })
}

fn seconds(millis: i64) -> String {
    format!("{}.{} s", millis / 1000, millis / 100 % 10)
}

pub fn sheet(ui: Ui, sheet: RunSheet) -> AnyView {
    match sheet {
        RunSheet::All(first) => list::all_runs(ui, first),
        RunSheet::One(id) => record::record(ui, id),
        RunSheet::Two(ids) => comparison::comparison(ui, ids),
    }
}
