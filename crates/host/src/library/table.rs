//! A table file of any size, of which no more is read than is shown.

use super::Library;
use formats::{check_is_text, decode_opening, lines::to_lf, table::parse};
use protocol::{Refusal, Reply, TEXT_LIMIT_BYTES, Table, TableRest};
use std::io::Read;

const FIRST_READ_BYTES: usize = 256 * 1024;

impl Library {
    pub fn table(&self, path: &str, limit: usize) -> Reply<Table> {
        let (file, mut bytes, mut wanted) = (self.vault.open(&self.vault.locate(path)?)?, Vec::new(), FIRST_READ_BYTES);
        loop {
            let more = (wanted - bytes.len()) as u64;
            (&file).take(more).read_to_end(&mut bytes).map_err(|error| Refusal::io(path, error))?;
            check_is_text(&bytes, path)?;
            let is_whole = bytes.len() < wanted;
            let (mut rows, omitted) = parse(&to_lf(&decode_opening(&bytes, is_whole)), limit);
            let rest = match omitted {
                _ if is_whole => TableRest::Rows(omitted),
                1.. => TableRest::Uncounted,
                0 if wanted < TEXT_LIMIT_BYTES => {
                    wanted *= 2;
                    continue;
                }
                0 => {
                    // It is cut short.
                    rows.pop();
                    TableRest::PastLimit
                }
            };
            return Ok(Table { html: render::table(&rows), rest });
        }
    }
}
