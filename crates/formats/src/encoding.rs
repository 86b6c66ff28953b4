//! Bytes as text, and back in the encoding that they came in.

use crate::lines::usual_ending;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use protocol::{Refusal, Reply, Revision};

pub struct TextFile {
    /// With the file's own line ends, and without its byte order mark.
    pub text: String,
    encoding: &'static Encoding,
    has_bom: bool,
}

pub fn decode(bytes: &[u8]) -> String {
    TextFile::read(bytes).text
}

/// Unless they are the whole file, the bytes may end inside a letter.
pub fn decode_opening(bytes: &[u8], is_whole: bool) -> String {
    TextFile::detect(bytes, is_whole).text
}

pub fn check_is_text(bytes: &[u8], path: &str) -> Reply<()> {
    let is_utf16 = Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8);
    if is_utf16 || !bytes.contains(&0) { Ok(()) } else { Err(Refusal::NotText(path.into())) }
}

impl TextFile {
    /// A file with nothing in it, in the form that `revision` had.
    pub fn like(revision: &Revision) -> Self {
        Self { text: revision.line_end.clone(), has_bom: revision.has_bom, ..Self::read_as(b"", &revision.encoding) }
    }

    pub fn revision(&self, hash: String) -> Revision {
        Revision {
            hash,
            encoding: self.encoding().into(),
            has_bom: self.has_bom,
            line_end: usual_ending(&self.text).into(),
        }
    }

    pub fn read(bytes: &[u8]) -> Self {
        Self::detect(bytes, true)
    }

    fn detect(bytes: &[u8], is_whole: bool) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, is_whole);
        Self::read_as(bytes, detector.guess(Some(b"kr"), Utf8Detection::Allow).name())
    }

    /// For bytes whose encoding is known.
    pub fn read_as(bytes: &[u8], encoding: &str) -> Self {
        let (text, encoding, _) = Encoding::for_label(encoding.as_bytes()).unwrap_or(UTF_8).decode(bytes);
        Self { text: text.into_owned(), encoding, has_bom: Encoding::for_bom(bytes).is_some() }
    }

    pub fn encoding(&self) -> &'static str {
        self.encoding.name()
    }

    pub fn convert_to_utf8(&mut self) {
        self.encoding = UTF_8;
    }

    /// `text` as this file would hold it.
    pub fn encode(&self, text: &str, path: &str) -> Reply<Vec<u8>> {
        let text = [if self.has_bom { "\u{feff}" } else { "" }, text].concat();
        // The library reads UTF-16 and does not write it.
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let bytes_of = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Ok(text.encode_utf16().flat_map(bytes_of).collect());
        }
        let (bytes, _, lost) = self.encoding.encode(&text);
        let misfit = |letter: &char| self.encoding.encode(letter.encode_utf8(&mut [0; 4])).2;
        match lost.then(|| text.chars().find(misfit)).flatten() {
            Some(letter) => Err(Refusal::CannotEncode { path: path.into(), letter, encoding: self.encoding() }),
            None => Ok(bytes.into_owned()),
        }
    }

    /// Only a file that writes back as the `bytes` that it was read from may be changed.
    pub fn check_editable(&self, bytes: &[u8], path: &str) -> Reply<()> {
        check_is_text(bytes, path)?;
        let intact = self.encode(&self.text, path).is_ok_and(|again| again == bytes);
        if intact { Ok(()) } else { Err(Refusal::Damaged(path.into())) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_is_read_and_written_back() {
        let files: [(&[u8], &str); 5] = [
            ("한글\r\n".as_bytes(), "UTF-8"),
            ("\u{feff}한글\r\n".as_bytes(), "UTF-8"),
            (b"\xc7\xd1\xb1\xdb\r\n", "EUC-KR"),
            (b"\xff\xfe\x5c\xd5\x00\xae\r\0\n\0", "UTF-16LE"),
            (b"\xfe\xff\xd5\x5c\xae\x00\0\r\0\n", "UTF-16BE"),
        ];
        for (bytes, encoding) in files {
            let file = TextFile::read(bytes);
            assert_eq!((file.text.as_str(), file.encoding()), ("한글\r\n", encoding));
            assert_eq!(file.check_editable(bytes, "a"), Ok(()));
        }
    }

    #[test]
    fn what_would_be_lost_is_refused() {
        let refusal = TextFile::read(b"\xc7\xd1\xb1\xdb").encode("한글 🙂", "a");
        assert_eq!(refusal, Err(Refusal::CannotEncode { path: "a".into(), letter: '🙂', encoding: "EUC-KR" }));
        let check = |bytes: &[u8]| TextFile::read(bytes).check_editable(bytes, "a");
        assert_eq!(check(b"\xef\xbb\xbfcut \xed\x95"), Err(Refusal::Damaged("a".into())));
        assert_eq!(check(b"PK\x03\x04\0\0"), Err(Refusal::NotText("a".into())));
    }
}
