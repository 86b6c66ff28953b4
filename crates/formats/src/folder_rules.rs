//! The `yaml folder-rules` block in the vault's root instructions: which folders play which role.

use crate::{append, fold, yaml};
use comrak::nodes::NodeValue;
use globset::{Glob, GlobMatcher};
use protocol::{Preset, Refusal, Reply, Role};
use serde::Deserialize;
use text::Lang;

/// Searched in this order.
pub const FILES: [&str; 2] = ["CLAUDE.md", "AGENTS.md"];

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a folder or a list of folders")]
enum Names {
    One(String),
    Many(Vec<String>),
}

fn listed(names: Option<Names>) -> Vec<String> {
    match names {
        Some(Names::One(name)) => vec![name],
        Some(Names::Many(names)) => names,
        None => Vec::new(),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Roles {
    inbox: Option<Names>,
    active: Option<Names>,
    reference: Option<Names>,
    archive: Option<Names>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum PresetName {
    #[serde(alias = "PARA", alias = "Para")]
    Para,
    #[serde(alias = "Johnny.Decimal", alias = "Johnny-Decimal")]
    JohnnyDecimal,
    #[serde(alias = "Custom")]
    Custom,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Block {
    preset: Option<PresetName>,
    roles: Option<Roles>,
    harness: Option<Names>,
    /// For the agents to read.
    #[serde(rename = "naming")]
    _naming: Option<serde::de::IgnoredAny>,
}

/// A path in which `*` and `?` stand for characters of one name.
#[derive(Clone, Debug)]
struct Pattern(Vec<GlobMatcher>);

impl Pattern {
    fn new(pattern: &str) -> Option<Self> {
        let name = |name: &str| {
            // Brackets and braces are common in folder names, so they are not special.
            let glob = globset::escape(&fold(name)).replace("[*]", "*").replace("[?]", "?");
            Some(Glob::new(&glob).ok()?.compile_matcher())
        };
        let names = pattern.trim().split(['/', '\\']).filter(|name| !matches!(*name, "" | "."));
        names.map(name).collect::<Option<Vec<_>>>().filter(|names| !names.is_empty()).map(Self)
    }

    /// Whether the two agree as far as the shorter one goes.
    fn agrees(&self, names: &[&str]) -> bool {
        self.0.iter().zip(names).all(|(pattern, name)| pattern.is_match(name))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    pub role: Option<Role>,
    pub candidate: bool,
    pub above_candidates: bool,
}

#[derive(Clone, Debug)]
pub struct Rules {
    patterns: Vec<(Role, Pattern)>,
    /// A folder that holds any of these has a harness.
    pub harness: Vec<String>,
}

fn preset_roles(preset: Preset) -> [(Role, &'static str, &'static [&'static str]); 4] {
    let [inbox, active, reference, archive]: [&[&str]; 4] = match preset {
        Preset::Para => [&["1. Inbox"], &["2. Projects/*", "3. Area/*"], &["4. Resources"], &["5. Archive"]],
        Preset::JohnnyDecimal => {
            [&["00-09 System/01 Inbox"], &["?0-?9*/??*/??.??*"], &[], &["00-09 System/09 Archive"]]
        }
    };
    [
        (Role::Inbox, "inbox", inbox),
        (Role::Active, "active", active),
        (Role::Reference, "reference", reference),
        (Role::Archive, "archive", archive),
    ]
}

impl Default for Rules {
    fn default() -> Self {
        Self::from(Block::default())
    }
}

impl From<Block> for Rules {
    fn from(block: Block) -> Self {
        let preset =
            if matches!(block.preset, Some(PresetName::JohnnyDecimal)) { Preset::JohnnyDecimal } else { Preset::Para };
        let roles = match block.roles {
            Some(Roles { inbox, active, reference, archive }) => {
                [(Role::Inbox, inbox), (Role::Active, active), (Role::Reference, reference), (Role::Archive, archive)]
                    .map(|(role, names)| (role, listed(names)))
            }
            None => {
                preset_roles(preset).map(|(role, _, names)| (role, names.iter().map(|&name| name.into()).collect()))
            }
        };
        let compile = |(role, names): (Role, Vec<String>)| {
            names.into_iter().filter_map(move |name| Some((role, Pattern::new(&name)?)))
        };
        let harness = block.harness.map_or_else(
            || FILES.into_iter().chain([".claude"]).map(Into::into).collect(),
            |names| listed(Some(names)),
        );
        Self {
            patterns: roles.into_iter().flat_map(compile).collect(),
            harness: harness.iter().map(|name| name.trim_end_matches('/').into()).collect(),
        }
    }
}

impl Rules {
    /// `None` when the markdown has no block.
    pub fn parse(markdown: &str, path: &str) -> Reply<Option<Self>> {
        let arena = comrak::Arena::new();
        for node in comrak::parse_document(&arena, markdown, &comrak::Options::default()).descendants() {
            let node = node.data();
            let NodeValue::CodeBlock(code) = &node.value else { continue };
            let info = code.info.to_lowercase();
            if !matches!(info.split_whitespace().collect::<Vec<_>>()[..], ["yaml" | "yml", "folder-rules"]) {
                continue;
            }
            if code.literal.contains(char::REPLACEMENT_CHARACTER) {
                return Err(Refusal::NotUtf8(path.into()));
            }
            // Phones make quotes and spaces typographic, and Obsidian indents with tabs. YAML takes neither as meant.
            let plain = code.literal.replace(['“', '”'], "\"").replace('\u{a0}', " ").replace('\t', "    ");
            let block: Option<Block> = yaml::parse(&plain, path, node.sourcepos.start.line)?;
            return Ok(Some(block.unwrap_or_default().into()));
        }
        Ok(None)
    }

    pub fn place(&self, path: &str) -> Placement {
        let folded = fold(path);
        let names: Vec<&str> = folded.split('/').collect();
        let mut placement = Placement::default();
        for (role, pattern) in self.patterns.iter().filter(|(_, pattern)| pattern.agrees(&names)) {
            let depth = pattern.0.len();
            match role {
                Role::Active => {
                    placement.candidate |= depth == names.len();
                    placement.above_candidates |= depth > names.len();
                    placement.role.get_or_insert(Role::Active);
                }
                // An archive inside an active folder is still an archive.
                _ if depth <= names.len() => return Placement { role: Some(*role), ..Placement::default() },
                _ => {}
            }
        }
        placement
    }
}

/// The folders that an empty vault starts with.
pub fn skeleton(preset: Preset) -> impl Iterator<Item = &'static str> {
    let names = preset_roles(preset).into_iter().flat_map(|(_, _, names)| names);
    names.map(|name| name.trim_end_matches("/*")).filter(|name| !name.contains('*'))
}

/// `markdown` with the preset's section added at its end.
pub fn with_section(markdown: &str, preset: Preset, lang: Lang) -> String {
    let (name, prose) = match preset {
        Preset::Para => ("para", lang.rules_para()),
        Preset::JohnnyDecimal => ("johnny-decimal", lang.rules_johnny_decimal()),
    };
    let roles = preset_roles(preset).map(|(_, key, names)| format!("  {key}: {names:?}\n")).concat();
    let gap = if markdown.is_empty() { "" } else { "\n" };
    let heading = lang.rules_heading();
    append(
        markdown,
        &format!("{gap}## {heading}\n\n{prose}\n\n```yaml folder-rules\npreset: {name}\nroles:\n{roles}```\n"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use unicode_normalization::UnicodeNormalization;

    const SAMPLE: &str = "# Vault\n\n```yaml folder-rules\nroles:\n  active: [\"[1] 프로젝트/*\"]\n  archive: \"[1] 프로젝트/old\"\n```\n";

    fn rules(markdown: &str) -> Rules {
        Rules::parse(markdown, "CLAUDE.md").unwrap().unwrap()
    }

    #[test]
    fn para_applies_without_a_block() {
        assert!(Rules::parse("```yaml\nroles: 1\n```", "CLAUDE.md").unwrap().is_none());
        let rules = Rules::default();
        assert!(rules.place("2. Projects/x").candidate && rules.place("2. Projects").above_candidates);
        assert!(!rules.place("2. Projects/x/notes").candidate);
        assert_eq!(rules.place("5. Archive/2019").role, Some(Role::Archive));
        assert_eq!(rules.place("Other"), Placement::default());
    }

    #[test]
    fn files_as_people_save_them_read_alike() {
        let variants = [
            SAMPLE.into(),
            SAMPLE.replace('\n', "\r\n"),
            SAMPLE.nfd().collect(),
            SAMPLE.replace("  ", "\t").replace("roles:", "preset: PARA\nroles:"),
            SAMPLE.replace("```", "~~~").replace("yaml ", "YAML  "),
            SAMPLE.replace("/*\"", "\\\\*/\""),
            SAMPLE.replace("[\"", "[“").replace("\"]", "”]").replace("  ", "\u{a0}\u{a0}"),
            format!("\u{feff}{}", SAMPLE.trim_start_matches("# Vault\n\n").trim_end()),
        ];
        for markdown in variants {
            let rules = rules(&markdown);
            assert!(rules.place(&"[1] 프로젝트/회계".nfd().collect::<String>()).candidate, "{markdown}");
            assert_eq!(
                rules.place("[1] 프로젝트/old"),
                Placement { role: Some(Role::Archive), ..Placement::default() }
            );
        }
    }

    #[test]
    fn a_quoted_example_is_not_the_block() {
        assert!(Rules::parse(&format!("````md\n{SAMPLE}````\n"), "CLAUDE.md").unwrap().is_none());
    }

    #[test]
    fn a_typo_names_its_line_in_the_file() {
        let Err(Refusal::BadFile { line, cause, .. }) = Rules::parse(&SAMPLE.replace("archive", "archve"), "CLAUDE.md")
        else {
            panic!("accepted");
        };
        assert_eq!(line, 6);
        assert!(cause.contains("archve") && !cause.contains("line"), "{cause}");
    }

    #[test]
    fn presets_are_appended_and_read_back() {
        let text = with_section("mine\r\nno newline", Preset::JohnnyDecimal, Lang::Ko);
        assert!(text.starts_with("mine\r\nno newline\r\n\r\n## 폴더 규칙\r\n"));
        assert!(rules(&text).place("10-19 Life/11 Money/11.01 Tax").candidate);
        assert!(rules(&with_section("", Preset::Para, Lang::En)).place("3. Area/Health").candidate);
    }
}
