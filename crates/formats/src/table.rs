//! CSV, with whichever separator the spreadsheet that saved it uses.

use crate::lines;
use std::collections::HashMap;

const SEPARATORS: [u8; 4] = [b'|', b',', b';', b'\t'];
const SAMPLE_ROWS: usize = 50;
/// Of a row. No view shows as many.
const CELLS: usize = 1000;

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // Text is always valid, and rows may be of any length, so no record fails.
    reader.into_records().flatten()
}

/// How many rows split alike, and into how many cells.
fn fit(text: &str, separator: u8) -> (usize, usize) {
    let mut widths = HashMap::new();
    for row in records(text, separator).take(SAMPLE_ROWS).filter(|row| row.len() > 1) {
        *widths.entry(row.len()).or_insert(0) += 1;
    }
    widths.into_iter().map(|(width, rows)| (rows, width)).max().unwrap_or_default()
}

/// The first `limit` rows, and how many follow them.
pub fn parse(text: &str, limit: usize) -> (Vec<Vec<String>>, usize) {
    let first_line = lines::split(text).next().unwrap_or_default();
    let (text, separator) = match lines::content(first_line).trim_matches('"').as_bytes() {
        // Excel's way of saying it.
        [b's', b'e', b'p', b'=', separator] => (&text[first_line.len()..], *separator),
        _ => (text, SEPARATORS.into_iter().max_by_key(|separator| fit(text, *separator)).unwrap_or(b',')),
    };
    let mut rows = records(text, separator);
    (rows.by_ref().take(limit).map(|row| row.iter().take(CELLS).map(Into::into).collect()).collect(), rows.count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_separator_gives_the_same_cells() {
        for text in [
            "이름,금액\n\"a\nb\",\"1,5\"\n",
            "이름;금액\r\n\"a\nb\";1,5\r\n",
            "이름\t금액\r\"a\nb\"\t1,5",
            "이름|금액\n\n\"a\nb\"|1,5\n",
            "sep=;\r\n이름;금액\n\"a\nb\";1,5\n",
        ] {
            assert_eq!(parse(text, 9).0, [["이름", "금액"], ["a\nb", "1,5"]], "{text}");
        }
        assert_eq!(
            parse("A title, of sorts\na;b;c\n1;2;3\n4;5;6\n", 2),
            (vec![vec!["A title, of sorts".into()], vec!["a".into(), "b".into(), "c".into()]], 2)
        );
    }
}
