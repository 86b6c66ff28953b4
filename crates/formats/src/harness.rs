//! The files that give a folder its identity as a bot.

use crate::fold;
use text::Lang;

pub const CONFIG_FOLDER: &str = ".claude";

/// The name and text of each harness file that is not among `present`.
pub fn missing_files(folder: &str, present: &[String], lang: Lang) -> Vec<(&'static str, String)> {
    let find = |name: &str| present.iter().find(|other| fold(other) == fold(name));
    // Claude Code reads AGENTS.md only while there is no CLAUDE.md, so ours must pass it on.
    let instructions = match find("AGENTS.md") {
        Some(agents) => format!("@{agents}\n"),
        None => format!("# {folder}\n\n{}\n", lang.harness_instructions()),
    };
    let files = [
        ("CLAUDE.md", instructions),
        ("readme.md", format!("# {folder}\n\n{}\n", lang.harness_readme())),
        ("todo.md", format!("# {}\n\n## {}\n", lang.harness_todo(), lang.harness_done())),
    ];
    files.into_iter().filter(|(name, _)| find(name).is_none()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_missing_files_are_added_and_agents_md_stays_visible() {
        let present = ["README.md", "todo.md", "AGENTS.md"].map(String::from);
        assert_eq!(missing_files("x", &present, Lang::En), [("CLAUDE.md", "@AGENTS.md\n".into())]);
        assert_eq!(missing_files("x", &[], Lang::En).len(), 3);
    }
}
