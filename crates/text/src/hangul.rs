//! Hangul as the keys that type it, so that composed, decomposed and half-typed text compare alike.

const INITIALS: [&str; 19] =
    ["ㄱ", "ㄲ", "ㄴ", "ㄷ", "ㄸ", "ㄹ", "ㅁ", "ㅂ", "ㅃ", "ㅅ", "ㅆ", "ㅇ", "ㅈ", "ㅉ", "ㅊ", "ㅋ", "ㅌ", "ㅍ", "ㅎ"];
#[rustfmt::skip]
const VOWELS: [&str; 21] = [
    "ㅏ", "ㅐ", "ㅑ", "ㅒ", "ㅓ", "ㅔ", "ㅕ", "ㅖ", "ㅗ", "ㅗㅏ", "ㅗㅐ", "ㅗㅣ", "ㅛ", "ㅜ", "ㅜㅓ", "ㅜㅔ", "ㅜㅣ", "ㅠ",
    "ㅡ", "ㅡㅣ", "ㅣ",
];
#[rustfmt::skip]
const FINALS: [&str; 28] = [
    "", "ㄱ", "ㄲ", "ㄱㅅ", "ㄴ", "ㄴㅈ", "ㄴㅎ", "ㄷ", "ㄹ", "ㄹㄱ", "ㄹㅁ", "ㄹㅂ", "ㄹㅅ", "ㄹㅌ", "ㄹㅍ", "ㄹㅎ", "ㅁ",
    "ㅂ", "ㅂㅅ", "ㅅ", "ㅆ", "ㅇ", "ㅈ", "ㅊ", "ㅋ", "ㅌ", "ㅍ", "ㅎ",
];
/// U+3131 to U+314E. A keyboard merges neighbours, so typing ㄹ then ㅂ gives ㄼ.
#[rustfmt::skip]
const LONE_CONSONANTS: [&str; 30] = [
    "ㄱ", "ㄲ", "ㄱㅅ", "ㄴ", "ㄴㅈ", "ㄴㅎ", "ㄷ", "ㄸ", "ㄹ", "ㄹㄱ", "ㄹㅁ", "ㄹㅂ", "ㄹㅅ", "ㄹㅌ", "ㄹㅍ", "ㄹㅎ", "ㅁ",
    "ㅂ", "ㅃ", "ㅂㅅ", "ㅅ", "ㅆ", "ㅇ", "ㅈ", "ㅉ", "ㅊ", "ㅋ", "ㅌ", "ㅍ", "ㅎ",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// Opens a syllable, or is a letter of another script.
    Start,
    /// A vowel or final consonant.
    Inside,
    /// A consonant typed by itself, which stands for any syllable that it opens.
    Alone,
}

pub fn is_hangul(letter: char) -> bool {
    matches!(letter, '가'..='힣' | 'ㄱ'..='ㅣ' | '\u{1100}'..='\u{11FF}')
}

/// The consonant that a composed syllable opens with.
pub fn initial(letter: char) -> Option<char> {
    INITIALS.get((letter as usize).checked_sub('가' as usize)? / (21 * 28))?.chars().next()
}

/// Calls `emit` for each key of `letter`. Other scripts come out in lower case.
pub fn spell(letter: char, mut emit: impl FnMut(char, Place)) {
    let offset = |first: char| letter as usize - first as usize;
    let mut keys = |keys: &str, place| keys.chars().for_each(|key| emit(key, place));
    match letter {
        '가'..='힣' => {
            let index = offset('가');
            keys(INITIALS[index / (21 * 28)], Place::Start);
            keys(VOWELS[index / 28 % 21], Place::Inside);
            keys(FINALS[index % 28], Place::Inside);
        }
        '\u{1100}'..='\u{1112}' => keys(INITIALS[offset('\u{1100}')], Place::Start),
        '\u{1161}'..='\u{1175}' => keys(VOWELS[offset('\u{1161}')], Place::Inside),
        '\u{11A8}'..='\u{11C2}' => keys(FINALS[offset('\u{11A7}')], Place::Inside),
        'ㄱ'..='ㅎ' => keys(LONE_CONSONANTS[offset('ㄱ')], Place::Alone),
        _ => letter.to_lowercase().for_each(|key| emit(key, Place::Start)),
    }
}
