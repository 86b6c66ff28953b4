//! Finds a typed query in a name: mid-word, in NFD, by initial consonants, or half-way through a syllable.

use crate::hangul::{Place, initial, spell};

#[derive(Clone, Copy)]
struct Key {
    key: char,
    place: Place,
    opens_word: bool,
}

/// Separators are dropped, so `봄강의` finds `봄_강의`.
fn keys_into(text: &str, keys: &mut Vec<Key>) {
    keys.clear();
    let mut opens_word = true;
    for letter in text.chars() {
        if letter.is_whitespace() || matches!(letter, '_' | '-' | '.' | '/') {
            opens_word = true;
        } else {
            spell(letter, |key, place| keys.push(Key { key, place, opens_word: std::mem::take(&mut opens_word) }));
        }
    }
}

fn opens_with(mut name: &[Key], word: &[Key]) -> bool {
    word.iter().all(|typed| {
        let Some((found, rest)) = name.split_first() else { return false };
        name = rest;
        if typed.place == Place::Alone {
            name = &rest[rest.iter().take_while(|key| key.place == Place::Inside).count()..];
        }
        found.key == typed.key && (typed.place == Place::Inside || found.place != Place::Inside)
    })
}

pub struct Matcher {
    words: Vec<Vec<Key>>,
    name: Vec<Key>,
    /// The [`sketch`] of what was typed.
    needs: u128,
}

/// Vowels and final consonants have none, since a half-typed syllable may lend its last key to the next.
fn bit(key: char, place: Place) -> u128 {
    match key {
        _ if place == Place::Inside => 0,
        '0'..='z' => 1 << (key as u32 - '0' as u32),
        'ㄱ'..='ㅎ' => 1 << (key as u32 - 'ㄱ' as u32 + 96),
        _ => 0,
    }
}

/// A bit for each letter, digit and initial consonant in `text`, which rules most names out before they are spelled.
fn sketch(text: &str) -> u128 {
    let mut all = 0;
    for letter in text.chars() {
        match initial(letter) {
            _ if letter.is_ascii() => all |= bit(letter.to_ascii_lowercase(), Place::Start),
            Some(key) => all |= bit(key, Place::Start),
            None => spell(letter, |key, place| all |= bit(key, place)),
        }
    }
    all
}

impl Matcher {
    pub fn new(query: &str) -> Self {
        let mut words = Vec::new();
        for word in query.split_whitespace() {
            let mut keys = Vec::new();
            keys_into(word, &mut keys);
            words.extend((!keys.is_empty()).then_some(keys));
        }
        let needs = words.iter().flatten().fold(0, |all, key| all | bit(key.key, key.place));
        Self { needs, words, name: Vec::new() }
    }

    /// `None` unless every word of the query is in `name`. Lower is better: its start, a word's start, mid-word.
    pub fn rank(&mut self, name: &str) -> Option<u32> {
        if self.needs & !sketch(name) != 0 {
            return None;
        }
        keys_into(name, &mut self.name);
        let name = &self.name;
        let rank_of = |word: &Vec<Key>| {
            let found = (0..name.len()).filter(|&at| name[at].key == word[0].key && opens_with(&name[at..], word));
            found.map(|at| u32::from(at > 0) + u32::from(!name[at].opens_word)).min()
        };
        self.words.iter().map(rank_of).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NFD: &str = "\u{1110}\u{1173}\u{1105}\u{1166}\u{1107}\u{1161}\u{1105}\u{1175}";

    fn rank(query: &str, name: &str) -> Option<u32> {
        Matcher::new(query).rank(name)
    }

    #[test]
    fn every_keystroke_on_the_way_to_a_name_finds_it() {
        for query in ["ㅌ", "트", "틀", "트레", "트렙", "트레바", "트레발", "트레바리", "레바", NFD]
        {
            assert!(rank(query, "트레바리").is_some() && rank(query, NFD).is_some(), "{query}");
        }
        assert!(rank("고", "과일").is_some());
        assert!(rank("닭", "달걀").is_some());
    }

    #[test]
    fn initial_consonants_match_even_when_the_keyboard_merged_them() {
        for query in ["ㅌㄹㅂㄹ", "ㅌㄼㄹ", "ㄹㅂ", "트ㄹㅂ"] {
            assert!(rank(query, "2026_트레바리").is_some() && rank(query, NFD).is_some(), "{query}");
        }
        assert_eq!(rank("ㅌㅂ", "트레바리"), None);
        assert_eq!(rank("ㄴ", "간"), None, "a final consonant is not an initial");
    }

    #[test]
    fn all_words_must_match_in_any_order_and_case() {
        assert!(rank("LEASE 2026", "2026-12_Studio-lease").is_some());
        assert!(rank("봄강의", "2026-11_봄_강의_준비").is_some());
        assert_eq!(rank("lease 2027", "2026-12_Studio-lease"), None);
    }

    #[test]
    fn starts_rank_above_middles() {
        assert_eq!(["lease", "studio lease", "release"].map(|name| rank("lease", name)), [Some(0), Some(1), Some(2)]);
    }
}
