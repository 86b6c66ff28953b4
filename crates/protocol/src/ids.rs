//! Ids end up in URLs, file names and argument lists, so their alphabet is checked wherever one is read.

use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

#[derive(Debug, PartialEq)]
pub struct BadId;

impl fmt::Display for BadId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an id is 1 to 64 letters, digits and dashes")
    }
}

impl std::error::Error for BadId {}

fn check(text: &str) -> Result<(), BadId> {
    let plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    (plain && (1..=64).contains(&text.len()) && !text.starts_with('-')).then_some(()).ok_or(BadId)
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            pub fn from_random(bits: u64) -> Self {
                Self(format!("{bits:016x}"))
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = BadId;
            fn try_from(text: String) -> Result<Self, BadId> {
                check(&text).map(|()| Self(text))
            }
        }

        impl FromStr for $name {
            type Err = BadId;
            fn from_str(text: &str) -> Result<Self, BadId> {
                text.to_owned().try_into()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    )*};
}

ids! {
    BotId,
    SessionId,
    AskId,
    DeviceId,
    /// Chosen by the client, so that a retried command counts once.
    CommandId,
}

impl BotId {
    const ORCHESTRATOR: &str = "orchestrator";

    pub fn orchestrator() -> Self {
        Self(Self::ORCHESTRATOR.into())
    }

    pub fn is_orchestrator(&self) -> bool {
        self.0 == Self::ORCHESTRATOR
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_cannot_be_a_path_or_a_flag() {
        for text in ["", "../x", "--resume", "a b", "a/b", &"a".repeat(65)] {
            assert_eq!(text.parse::<BotId>(), Err(BadId), "{text}");
            assert!(serde_json::from_value::<SessionId>(text.into()).is_err(), "{text}");
        }
        assert_eq!("00000000000000ff".parse(), Ok(AskId::from_random(255)));
    }
}
