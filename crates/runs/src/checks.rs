//! Finding the checks in a shell command, and what its exit status proves of them.

use crate::programs::kind_of;
use brush_parser::{
    Parser, ParserOptions,
    ast::{
        AndOr, AndOrList, Command, CommandPrefixOrSuffixItem, CompoundCommand, CompoundList, Pipeline,
        SeparatorOperator,
    },
    unquote_str,
};
use protocol::{CheckKind, Proof, file_name};

/// The parser backtracks, so a command past these is not looked into.
const LIMIT_BYTES: usize = 16 * 1024;
const NESTING_LIMIT: usize = 6;
/// They fail too seldom to be blamed for a status.
const HARMLESS: [&str; 7] = ["cd", "echo", "printf", "export", "set", "true", "tee"];
/// They set the scene for what follows.
const SETTING: [&str; 4] = ["cd", "export", "source", "."];
/// They pass on all that they read, and do not judge it.
const FILTERS: [&str; 4] = ["cat", "tail", "tee", "sort"];
const GIT_REWRITES: [&str; 10] =
    ["checkout", "restore", "stash", "reset", "revert", "switch", "merge", "pull", "rebase", "clean"];

#[derive(Default)]
pub struct Checks {
    pub kinds: Vec<CheckKind>,
    /// One of them could fail and the status still be 0.
    is_hidden: bool,
    /// Something other than a check could be why it is not 0.
    has_other_cause: bool,
    /// The checks alone, with the commands that set their scene. `None` is one that cannot be taken out of its place.
    alone: Vec<Option<String>>,
    /// The words of every other command. There are none for what was not understood.
    others: Vec<Vec<String>>,
}

#[derive(Clone, Copy, Default)]
struct Shell {
    errexit: bool,
    pipefail: bool,
    depth: usize,
}

impl Checks {
    pub fn result(&self, exit_status: Option<i32>) -> Proof {
        match exit_status {
            Some(0) if !self.is_hidden => Proof::Pass,
            Some(1..) if !self.has_other_cause => Proof::Fail,
            _ => Proof::Unknown,
        }
    }

    fn other(words: Vec<String>) -> Self {
        Self { has_other_cause: true, others: vec![words], ..Self::default() }
    }

    /// As in a shell of its own, whose `cd` ends with it.
    fn apart(self) -> Self {
        Self {
            alone: Vec::from_iter((!self.kinds.is_empty()).then(|| self.script().map(|script| format!("({script})")))),
            ..self
        }
    }

    fn tangled(self) -> Self {
        Self {
            alone: Vec::from_iter((!self.kinds.is_empty()).then_some(None)),
            others: [self.others.clone(), vec![Vec::new()]].concat(),
            ..self.hidden()
        }
    }

    /// A command line that runs the checks and nothing else.
    pub fn script(&self) -> Option<String> {
        self.alone.iter().cloned().collect::<Option<Vec<_>>>().map(|all| all.join(" && "))
    }

    /// Whether it runs anything that may edit files, other than its checks.
    pub fn does_more(&self) -> bool {
        self.others.iter().any(|words| {
            words.first().is_none_or(|program| {
                !FILTERS.iter().chain(&SETTING).chain(&["grep", "head", "echo"]).any(|own| own == program)
            })
        })
    }

    fn hidden(self) -> Self {
        Self { is_hidden: !self.kinds.is_empty(), has_other_cause: true, ..self }
    }

    /// `next` runs only if this has passed. What fails before a check keeps that from passing, and so counts as it.
    fn and(mut self, next: Self) -> Self {
        self.has_other_cause = next.has_other_cause || self.has_other_cause && next.kinds.is_empty();
        self.kinds.extend(next.kinds);
        self.alone.extend(next.alone);
        self.others.extend(next.others);
        Self { is_hidden: self.is_hidden || next.is_hidden, ..self }
    }
}

fn words_of(command: &Command) -> Vec<String> {
    let Command::Simple(simple) = command else { return Vec::new() };
    let arguments = simple.suffix.iter().flat_map(|suffix| &suffix.0).filter_map(|item| match item {
        CommandPrefixOrSuffixItem::Word(word) | CommandPrefixOrSuffixItem::AssignmentWord(_, word) => Some(word),
        _ => None,
    });
    let unquoted = |word: &str| {
        shlex::split(word)
            .and_then(|mut words| words.pop().filter(|_| words.is_empty()))
            .unwrap_or_else(|| unquote_str(word))
    };
    simple.word_or_name.iter().chain(arguments).map(|word| unquoted(&word.value)).collect()
}

/// As it was typed, less its redirections.
fn spelling_of(command: &Command) -> String {
    let Command::Simple(simple) = command else { return String::new() };
    let word = |item: &CommandPrefixOrSuffixItem| match item {
        CommandPrefixOrSuffixItem::Word(word) | CommandPrefixOrSuffixItem::AssignmentWord(_, word) => {
            Some(word.value.clone())
        }
        _ => None,
    };
    let (before, after) =
        (simple.prefix.iter().flat_map(|prefix| &prefix.0), simple.suffix.iter().flat_map(|suffix| &suffix.0));
    Vec::from_iter(
        before
            .filter_map(word)
            .chain(simple.word_or_name.iter().map(|name| name.value.clone()))
            .chain(after.filter_map(word)),
    )
    .join(" ")
}

impl Shell {
    fn obey(&mut self, options: &[String]) {
        for (index, option) in
            options.iter().enumerate().filter(|(_, option)| option.starts_with(['-', '+']) && !option.starts_with("--"))
        {
            let (is_on, named) = (
                option.starts_with('-'),
                options.get(index + 1).filter(|_| option.ends_with('o')).map_or("", String::as_str),
            );
            self.errexit = if option.contains('e') || named == "errexit" { is_on } else { self.errexit };
            self.pipefail = if named == "pipefail" { is_on } else { self.pipefail };
        }
    }

    fn command(&mut self, command: &Command) -> Checks {
        let words = words_of(command);
        let script =
            words.windows(2).find(|pair| pair[0].starts_with('-') && pair[0].ends_with('c')).map(|pair| &pair[1]);
        match (command, words.first().map_or("", |program| file_name(program)), script) {
            (Command::Compound(CompoundCommand::Subshell(group), _), ..) => self.clone().lists([&group.list]).apart(),
            (Command::Compound(CompoundCommand::BraceGroup(group), _), ..) => self.lists([&group.list]),
            (Command::Compound(CompoundCommand::ForClause(clause), _), ..) => self.lists([&clause.body.list]).tangled(),
            (Command::Compound(CompoundCommand::IfClause(clause), _), ..) => {
                self.lists([&clause.condition, &clause.then]).hidden().and(Checks::other(Vec::new()))
            }
            (Command::Simple(_), "sh" | "bash" | "zsh" | "dash", Some(script)) => {
                let mut inner = Self { depth: self.depth + 1, ..Self::default() };
                inner.obey(&words[1..words.len() - 1]);
                inner.script(script).apart()
            }
            (_, program, _) => {
                let (spelling, kind) = (spelling_of(command), kind_of(&words));
                let is_scene =
                    matches!(command, Command::Simple(_)) && (program.is_empty() || SETTING.contains(&program));
                // What is substituted is a command too, and is not looked into.
                let unknown = (spelling.contains("$(") || spelling.contains('`')).then(Vec::new);
                self.obey(if program == "set" { &words } else { &[] });
                Checks {
                    has_other_cause: kind.is_none() && !is_scene && !HARMLESS.contains(&program),
                    alone: Vec::from_iter(
                        (kind.is_some() || is_scene && !spelling.is_empty())
                            .then(|| unknown.is_none().then_some(spelling)),
                    ),
                    others: (kind.is_none() && !(is_scene && program.is_empty()))
                        .then(|| words.clone())
                        .into_iter()
                        .chain(unknown)
                        .collect(),
                    kinds: Vec::from_iter(kind),
                    is_hidden: false,
                }
            }
        }
    }

    fn pipeline(&mut self, pipeline: &Pipeline) -> Checks {
        let (pipefail, mut all) = (self.pipefail, Checks::default());
        for (index, command) in pipeline.seq.iter().enumerate() {
            let next = self.command(command);
            all = match index > 0 && !all.kinds.is_empty() {
                true if pipefail => all.and(Checks {
                    has_other_cause: words_of(command)
                        .first()
                        .is_none_or(|program| !FILTERS.contains(&program.as_str())),
                    ..next
                }),
                true => all.hidden().and(next),
                false => Checks { has_other_cause: false, ..all }.and(next),
            };
        }
        if pipeline.bang { all.hidden() } else { all }
    }

    fn chain(&mut self, chain: &AndOrList) -> Checks {
        // A shell ignores `-e` in all of a chain but its last command.
        let errexit = self.errexit;
        self.errexit &= chain.additional.is_empty();
        let first = self.pipeline(&chain.first);
        self.errexit |= errexit && !chain.additional.is_empty();
        chain.additional.iter().fold(first, |all, next| match next {
            AndOr::And(next) => all.and(self.pipeline(next)),
            AndOr::Or(next) => match next.seq.first().map(words_of).unwrap_or_default().as_slice() {
                [exit, status @ ..] if (exit == "exit" || exit == "false") && status != ["0"] => all,
                _ => all.and(self.pipeline(next)).hidden(),
            },
        })
    }

    fn lists<'a>(&mut self, lists: impl IntoIterator<Item = &'a CompoundList>) -> Checks {
        let (mut all, mut stops_on_failure) = (Checks::default(), true);
        for item in lists.into_iter().flat_map(|list| &list.0) {
            let (next, is_detached) = (self.chain(&item.0), matches!(item.1, SeparatorOperator::Async));
            all = if stops_on_failure { all } else { all.hidden() }.and(if is_detached { next.hidden() } else { next });
            // Only the last of a chain ends a shell that has `-e`.
            stops_on_failure = self.errexit && item.0.additional.is_empty();
        }
        all
    }

    fn script(mut self, script: &str) -> Checks {
        let depths = script.bytes().scan(0usize, |depth, byte| {
            *depth = if b"({".contains(&byte) {
                *depth + 1
            } else {
                depth.saturating_sub(usize::from(b")}".contains(&byte)))
            };
            Some(*depth)
        });
        let is_tame = script.len() <= LIMIT_BYTES && depths.max().unwrap_or(0) + self.depth <= NESTING_LIMIT;
        let program =
            is_tame.then(|| Parser::new(script.as_bytes(), &ParserOptions::default()).parse_program().ok()).flatten();
        program.map_or_else(|| Checks::other(Vec::new()), |program| self.lists(&program.complete_commands))
    }
}

/// `None` when it checks nothing.
pub fn checks_in(command: &str) -> Option<Checks> {
    let mut checks = Shell::default().script(command);
    checks.kinds.sort();
    checks.kinds.dedup();
    (!checks.kinds.is_empty()).then_some(checks)
}

fn is_git(words: &[String], verbs: &[&str]) -> bool {
    matches!(words, [program, verb, ..] if program == "git" && verbs.contains(&verb.as_str()))
}

/// Whether git puts files back or replaces them, which can leave no change to be seen afterwards.
pub fn rewrites_tree(command: &str) -> bool {
    let only_branches = |words: &[String]| {
        words.iter().any(|word| matches!(word.as_str(), "-b" | "-c" | "--staged" | "--soft" | "list"))
    };
    command.contains("git ")
        && Shell::default()
            .script(command)
            .others
            .iter()
            .any(|words| is_git(words, &GIT_REWRITES) && !only_branches(words))
}

/// Where a shell that was in `folder` is after it.
pub fn folder_after(command: &str, folder: &str) -> Option<String> {
    let script = if command.contains("cd ") { Shell::default().script(command).alone } else { Vec::new() };
    let mut targets = script.into_iter().flatten().filter_map(|line| shlex::split(line.strip_prefix("cd ")?)?.pop());
    let walked = targets
        .try_fold(folder.to_owned(), |from, to| protocol::walk(if to.starts_with('/') { "" } else { &from }, &to))?;
    Some(format!("/{}", walked.trim_start_matches('/')))
}

pub fn result_of(command: &str, exit_status: Option<i32>) -> Proof {
    checks_in(command).map_or(Proof::Unknown, |checks| checks.result(exit_status))
}

#[cfg(test)]
mod tests {
    use super::*;
    use CheckKind::*;
    use Proof::*;

    #[test]
    fn checks_are_known_by_their_program() {
        for (command, kinds) in [
            ("cd 'a b' && CI=1 npm --prefix web run test:unit -- -t x 2>&1", &[Test][..]),
            ("/bin/bash -lc 'cargo +nightly clippy && timeout 60 cargo test -p build'", &[Test, Lint]),
            ("./gradlew :app:detekt", &[Lint]),
            ("uv run python3 -m pytest -q", &[Test]),
            ("npx tsc --noEmit; (make)", &[Build, TypeCheck]),
            ("uv run --extra dev pytest; yarn workspace web test; pnpm -w test; pnpm -F web test", &[Test]),
            ("make -j 4 && timeout -k 5 60 cargo t", &[Test, Build]),
            ("docker compose run --rm app pytest", &[Test]),
            ("mvn test -DskipTests=true", &[Build]),
            ("./scripts/test", &[Test]),
            ("node --test && sh scripts/test.sh", &[Test]),
        ] {
            assert_eq!(checks_in(command).unwrap().kinds, kinds, "{command}");
        }
        for command in [
            "grep test src/build.rs",
            "echo 'npm test && cargo build' # pytest",
            "test -f a && cat test.log",
            "cat > run.sh <<EOF\nnpm test\nEOF",
            "git commit -m 'make test'",
            "npm install jest && pytest --version && which tsc && command -v eslint",
            "./gradlew spotlessApply -x test",
            "cargo run -- test",
            "pytest --co -q; npx vitest list; cargo nextest list; npx cypress install; tsc -v; rustc --explain E0382",
            "uv run --with pytest python script.py",
            &"(".repeat(5000),
        ] {
            assert!(checks_in(command).is_none(), "{command:.40}");
        }
    }

    #[test]
    fn a_status_proves_only_what_nothing_hides() {
        for (command, on_zero, on_one) in [
            ("cd a; npm ci && npm test > log", Pass, Fail),
            ("npm test | tail -5", Unknown, Unknown),
            ("set -euo pipefail\nnpm test | tail -5\necho done", Pass, Fail),
            ("echo y | npm test", Pass, Fail),
            ("npm test || true", Unknown, Unknown),
            ("npm test || exit 1", Pass, Fail),
            ("npm test; echo $?", Unknown, Unknown),
            ("npm run lint; npm test", Unknown, Fail),
            ("npm test && git push", Pass, Unknown),
            ("set -o pipefail; npm test | grep FAIL", Pass, Unknown),
            ("set -e; (npm test; echo done) && echo ok", Unknown, Unknown),
            ("npm test && cat missing.txt", Pass, Unknown),
            ("npm test &", Unknown, Unknown),
            ("! npm test", Unknown, Unknown),
            ("if npm test; then echo ok; fi", Unknown, Unknown),
        ] {
            let checks = checks_in(command).unwrap();
            assert_eq!(
                [Some(0), Some(1), None].map(|status| checks.result(status)),
                [on_zero, on_one, Unknown],
                "{command}"
            );
        }
    }

    #[test]
    fn a_check_is_taken_out_of_its_line() {
        let alone = |command| checks_in(command).unwrap().script();
        assert_eq!(
            alone("echo 42 > a; cd 'a b' && CI=1 make test 2>&1 | tail -5 && git push").unwrap(),
            "cd 'a b' && CI=1 make test"
        );
        assert_eq!(alone("(cd web; npm test) && cargo test").unwrap(), "(cd web && npm test) && cargo test");
        assert_eq!(alone("for d in a b; do make -C $d test; done"), None);
        assert_eq!(folder_after("cd ../web && (cd x; make)", "/r/api").unwrap(), "/r/web");
    }
}
