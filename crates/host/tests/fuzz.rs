//! Mangled files and commands, through every parser of our own. `PROPTEST_CASES` and `FUZZ_SEED` make a longer run.

use formats::{
    bot_list, bot_settings, canvas, config::Config, conflicts, folder_rules, lines, links, merge::merge,
    outline::Outline, reports, sentence, splices, table, todo,
};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use protocol::{CanvasEdit, Prose, Routine, TodoChange};
use text::Lang;

const SEEDS: [&str; 10] = [
    "---\ntags: [a]\n---\n# 할 일\n\n- [ ] 제목: 설명 <!-- bot -->\n  note\n1. [x] two\n\n## Done\n- [x] old\n```\n- [ ] code\n```\n",
    "# 노트\n[[a/b#제목|별칭]] ![[c.png]] [t](<d e.md> \"x\") [r]: f%20g.md\n> [!note]\n| a | b |\n|---|---|\n`[[no]]` ^block\n",
    "{\"nodes\":[{\"id\":\"a\",\"type\":\"file\",\"file\":\"가.md\",\"x\":0,\"y\":-1,\"width\":9,\"height\":9}],\n\t\"edges\":[{\"id\":\"e\",\"fromNode\":\"a\",\"toNode\":\"a\"}]}",
    "# mine\nvendor: codex\nrepo: ~/code\nroutines:\n  - name: 아침\n    cron: */5 8 * * 1 # early\n    prompt: |\n      #tag “말”\n",
    "- id: \"a1\"\n  path: \"2. Projects/가\"\n  colour: blue\n  active: true\n",
    "## Folder rules\n\n```yaml\nroles:\n  inbox: [\"1. Inbox\"]\n  active: [\"2. Projects/*\", \"?0-?9*/??*\"]\n```\n",
    "port = 7447\npublic_url = \"https://a.example\"\n[agents.claude]\nenv = { A = \"b\" }\n",
    "매주 월요일 아침 8시 30분에, every other weekday at 7:15pm on the 31st 요약해 줘",
    "cd 'a b' && (CI=1 npm test 2>&1 | tail -5) || echo \"$(git status) DB_PASSWORD=x\" <<EOF\nsk-ant-api03-abc\nEOF",
    "sep=;\r\n이름;\"a\"\"b\nc\"\r\n## Findings\n**VERDICT: PASS**\n",
];
const PIECES: [&str; 30] = [
    "",
    "\n",
    "\r\n",
    "\r",
    "\t",
    " ",
    "\"",
    "'",
    "\\",
    "#",
    "- ",
    "[",
    "]]",
    "(",
    "{",
    "}",
    ":",
    ",",
    "|",
    "```",
    "---",
    "*",
    "%",
    "한",
    "\u{1112}\u{1161}",
    "İ",
    "🙂",
    "\u{feff}",
    "\u{a0}",
    "99999999999999999999",
];

fn mangled() -> impl Strategy<Value = String> {
    let cut = (any::<Index>(), 0..6usize, proptest::sample::select(&PIECES[..]));
    (proptest::sample::select(&SEEDS[..]), proptest::collection::vec(cut, 0..6)).prop_map(|(seed, cuts)| {
        let mut letters = Vec::from_iter(seed.chars());
        for (at, length, piece) in cuts {
            let at = at.index(letters.len() + 1);
            letters.splice(at..letters.len().min(at + length), piece.chars());
        }
        String::from_iter(letters)
    })
}

fn seeded() -> ProptestConfig {
    let seed = std::env::var("FUZZ_SEED").ok().and_then(|seed| seed.parse().ok()).unwrap_or(1);
    ProptestConfig { rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_refusal_names_its_file_and_what_is_read_lies_in_the_text(text in mangled()) {
        let refusals = [
            bot_settings::parse(&text, "NAME").err(),
            canvas::parse(&text, "NAME").err(),
            Config::parse(&text, "NAME").err(),
            folder_rules::Rules::parse(&text, "NAME").err(),
        ];
        for refusal in refusals.into_iter().flatten() {
            prop_assert!(refusal.explain(Lang::Ko).contains("NAME"), "{refusal:?}");
        }
        let outline = Outline::of(&text);
        let parts = ["제목", "할 일", "^block"].map(|part| outline.part(part));
        prop_assert!(parts.into_iter().flatten().all(|part| outline.lines.get(part).is_some()));
        prop_assert!(reports::section_range(&text, "Findings").is_none_or(|part| text.get(part).is_some()));
        prop_assert!(table::parse(&text, 3).0.len() <= 3);
        prop_assert!(sentence::read(&text).cron.is_none_or(|cron| cron.split(' ').count() == 5));
        prop_assert!(runs::checks_in(&text).and_then(|checks| checks.script()).is_none_or(|script| !script.contains("git status")));
        prop_assert!(!runs::Mask::knowing([("A_TOKEN", "planted-secret")]).text(&(text.clone() + " planted-secret")).contains("planted-secret"));
        _ = (bot_list::parse(&text), reports::verdict(&text), conflicts::original_of(&text), runs::folder_after(&text, "/a"));
    }

    #[test]
    fn an_edit_is_refused_or_reads_back(text in mangled()) {
        for path in ["a.md", "a.canvas"] {
            prop_assert!(links::rewrite(path, &text, &mut |_| Ok(None)).ok().is_none_or(|same| same == text));
        }
        let count = |text: &str| todo::parse(text).iter().map(|section| section.items.len()).sum::<usize>();
        if let Ok(added) = todo::change(&text, &TodoChange::Add { section: None, text: "새 일".into() }, &[], Lang::Ko) {
            prop_assert_eq!(count(&added.text), count(&text) + 1, "{:?}", added.text);
        }
        for item in todo::parse(&text).into_iter().flat_map(|section| section.items) {
            if let Ok(checked) = todo::change(&text, &TodoChange::Check { item: item.mark, done: !item.done }, &[], Lang::Ko) {
                prop_assert_eq!(count(&checked.text), count(&text), "{:?}", checked.text);
            }
        }
        if let Ok((removed, undo)) = canvas::edit(&text, "a", &[CanvasEdit::Remove { id: "a".into() }]) {
            let back = canvas::edit(&removed, "a", &undo).and_then(|(back, _)| canvas::parse(&back, "a"));
            prop_assert_eq!(back, canvas::parse(&text, "a"));
        }
        let routine = Routine { name: "새".into(), cron: "0 8 * * *".into(), prompt: "a: #b".into(), ..Routine::default() };
        if let Ok(saved) = bot_settings::put_routine(&text, "a", None, Some(&routine)) {
            prop_assert!(bot_settings::parse(&saved, "a").is_ok_and(|settings| settings.routines.contains(&routine)));
        }
    }

    #[test]
    fn one_text_becomes_another_exactly(old in mangled(), new in mangled()) {
        let (old, new) = (lines::to_lf(&old), lines::to_lf(&new));
        prop_assert_eq!(splices::apply_splices(&old, &splices::splices(&old, &new)), Some(new.clone()));
        prop_assert_eq!(merge(&old, &old, &new).clean().ok(), Some(new));
    }

    #[test]
    fn streamed_text_ends_as_whole_text_does(text in mangled(), step in 1..40usize) {
        let context = render::Context { copy_label: "", resolve: &|_| None };
        let (mut stream, mut shown) = (render::Stream::default(), Prose::default());
        for (end, _) in text.char_indices().step_by(step) {
            shown.patch(stream.update(text[..end].into(), false, &context));
        }
        shown.patch(stream.update(text.clone(), true, &context));
        prop_assert_eq!(shown.blocks, render::markdown(&text, &context));
    }
}
