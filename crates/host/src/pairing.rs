//! Pairing codes and the credentials that they are traded for.

use protocol::Millis;
use sha2::{Digest, Sha256};

pub const CODE_MINUTES: Millis = 10;
/// After this many wrong guesses, by anyone, every open code is void.
const ATTEMPTS: u32 = 5;
const OPEN_CODES: usize = 5;

pub fn new_token() -> String {
    hex::encode(rand::random::<[u8; 32]>())
}

/// Credentials are stored and compared as hashes, so neither the database nor timing gives one away.
pub fn hash(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

#[derive(Default)]
pub struct Codes {
    /// Each code's hash, and when it was issued.
    open: Vec<(String, Millis)>,
    misses: u32,
}

impl Codes {
    /// Digits only, so that a Korean keyboard types it as it is.
    pub fn issue(&mut self, number: u32, now: Millis) -> String {
        let digits = format!("{:08}", number % 100_000_000);
        self.open.insert(0, (hash(&digits), now));
        self.open.truncate(OPEN_CODES);
        self.misses = 0;
        format!("{}-{}", &digits[..4], &digits[4..])
    }

    pub fn redeem(&mut self, typed: &str, now: Millis) -> bool {
        self.open.retain(|(_, issued)| (0..CODE_MINUTES * 60_000).contains(&(now - issued)));
        let guess = hash(&typed.replace(|letter: char| !letter.is_ascii_digit(), ""));
        let found = self.open.iter().position(|(code, _)| *code == guess).map(|index| self.open.remove(index));
        self.misses = self.misses.saturating_add(found.is_none().into());
        if self.misses >= ATTEMPTS {
            self.open.clear();
        }
        found.is_some()
    }
}

/// A label for a device, from its `User-Agent`. It admits nothing.
pub fn device_name(user_agent: &str) -> String {
    let first = |names: &[(&str, &'static str)]| {
        names.iter().find(|(mark, _)| user_agent.contains(mark)).map(|(_, name)| *name)
    };
    let system = [
        ("iPhone", "iPhone"),
        ("iPad", "iPad"),
        ("Android", "Android"),
        ("Mac", "Mac"),
        ("Windows", "Windows"),
        ("Linux", "Linux"),
    ];
    let browser = [
        ("Edg", "Edge"),
        ("Firefox", "Firefox"),
        ("FxiOS", "Firefox"),
        ("Chrom", "Chrome"),
        ("CriOS", "Chrome"),
        ("Safari", "Safari"),
    ];
    [first(&system), first(&browser)].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_works_once_however_it_is_typed() {
        let mut codes = Codes::default();
        assert_eq!(codes.issue(1_234_567, 0), "0123-4567");
        assert!(codes.redeem(" 0123 4567\n", 1));
        assert!(!codes.redeem("0123-4567", 2));
    }

    #[test]
    fn a_code_expires_and_does_not_survive_a_clock_set_back() {
        for now in [1000 + CODE_MINUTES * 60_000, 999] {
            let mut codes = Codes::default();
            let code = codes.issue(1, 1000);
            assert!(!codes.redeem(&code, now));
        }
    }

    #[test]
    fn five_wrong_guesses_void_the_code() {
        for (guesses, accepted) in [(4, true), (5, false)] {
            let mut codes = Codes::default();
            let code = codes.issue(1, 0);
            assert!(!(0..guesses).any(|_| codes.redeem("9999-9999", 0)));
            assert_eq!(codes.redeem(&code, 0), accepted);
        }
    }
}
