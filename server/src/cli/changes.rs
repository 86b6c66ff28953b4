//! `folderbot changes` and `folderbot undo`.

use super::{Complaint, Printer, client::Client, printable};
use app::api;
use formats::nfc;
use protocol::{ChangedFile, Refusal, Reversal, Revert, SessionId};
use serde_json::json;

fn print(files: &[ChangedFile], printer: Printer) {
    let row = |file: &ChangedFile| {
        json!({
            "path": nfc(&file.path), "change": file.kind, "from": file.from.as_deref().map(nfc), "added": file.added,
            "removed": file.removed, "attributed": file.is_sure, "covered": file.is_covered, "state": file.state,
        })
    };
    printer.print_rows(&Vec::from_iter(files.iter().map(row)), &["change", "state", "path"]);
}

pub fn list(client: &Client, session: SessionId, printer: Printer) -> Result<(), Complaint> {
    let files = client.call(api::GetLastTurn { session })?.map(|turn| client.call(api::ListChangedFiles { turn }));
    print(&files.transpose()?.unwrap_or_default(), printer);
    Ok(())
}

/// Prints the files that it went through.
pub fn undo(
    client: &Client,
    session: SessionId,
    path: Option<String>,
    redo: bool,
    printer: Printer,
) -> Result<(), Complaint> {
    let turn = client.call(api::GetLastTurn { session })?.ok_or(Refusal::NothingToUndo)?;
    let before = client.call(api::ListChangedFiles { turn: turn.clone() })?;
    let find = |path: String| {
        before.iter().find(|file| nfc(&file.path) == nfc(&path)).map(|file| file.n).ok_or(Refusal::NotFound(path))
    };
    let remarks =
        client.call(api::RevertTurn { turn: turn.clone(), how: Revert { redo, file: path.map(find).transpose()? } })?;
    let mut after = client.call(api::ListChangedFiles { turn })?;
    let left = after.iter().filter(|file| !redo && file.state == Reversal::Stands);
    let (unsure, uncovered) =
        (left.clone().filter(|file| !file.is_sure).count(), left.filter(|file| !file.is_covered).count());
    let mut states = before.iter().map(|file| file.state);
    after.retain(|file| states.next() != Some(file.state));
    let lang = super::lang();
    let left =
        [(unsure > 0).then(|| lang.count_unsure(&unsure)), (uncovered > 0).then(|| lang.count_uncovered(&uncovered))];
    let mut remarks = Vec::from_iter(remarks.into_iter().chain(left.into_iter().flatten()));
    let failure = after.is_empty().then(|| remarks.pop().map_or_else(|| Refusal::NothingToUndo.into(), Complaint));
    remarks.iter().for_each(|remark| eprintln!("{}", printable(remark)));
    failure.map_or(Ok(()), Err)?;
    print(&after, printer);
    Ok(())
}
