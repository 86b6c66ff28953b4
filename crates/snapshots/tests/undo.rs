//! Turns on a real folder with a real watcher, beside another writer.
#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use proptest::prelude::*;
use protocol::{ChangeKind, CommandId, Reversal, Revert};
use snapshots::{Author, Baseline, Leftover, Limits, Snapshots};
use std::{
    collections::BTreeMap,
    fs::{self, Permissions},
    os::unix::fs::{MetadataExt, PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::Command,
    thread::sleep,
    time::Duration,
};
use text::Lang;
use vault::{Vault, Watch, now};

const LIMITS: Limits = Limits { bytes: 64 << 20, file_bytes: 1 << 20, age: 86_400_000 };
const UNDO: Revert = Revert { redo: false, file: None };
const REDO: Revert = Revert { redo: true, file: None };

type Act<'a> = &'a dyn Fn(&Path);

struct Scene {
    _folder: tempfile::TempDir,
    root: PathBuf,
    snapshots: Snapshots,
}

fn shell(root: &Path, script: &str) {
    assert!(Command::new("sh").args(["-ec", script]).current_dir(root).status().unwrap().success(), "{script}");
}

/// Each path with its mode and its bytes.
fn tree(root: &Path) -> BTreeMap<PathBuf, (u32, Vec<u8>)> {
    let mut all = BTreeMap::new();
    for path in fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path()) {
        let found = path.symlink_metadata().unwrap();
        let link = fs::read_link(&path).map(|target| target.into_os_string().into_encoded_bytes());
        all.extend(found.is_dir().then(|| tree(&path)).into_iter().flatten());
        all.insert(path.clone(), (found.mode(), link.or_else(|_| fs::read(&path)).unwrap_or_default()));
    }
    all
}

impl Scene {
    fn new(script: &str, is_watched: bool) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join("vault");
        fs::create_dir_all(root.join(".folderbot")).unwrap();
        shell(&root, script);
        let vault = Vault::at(root.clone());
        let watch = is_watched.then(|| Watch::start(vault.clone(), || {}));
        let mut snapshots = Snapshots::open(&folder.path().join("snapshots.db"), vault, watch, LIMITS).unwrap();
        let mut baseline = Baseline::of(root.clone(), String::new());
        while !snapshots.advance(&mut baseline, Duration::ZERO).unwrap() {}
        Self { _folder: folder, root, snapshots }
    }

    /// Each act is seen by itself, as it is when a turn is followed.
    fn turn_of(&mut self, acts: &[(Author, Act)]) -> CommandId {
        self.snapshots.catch_up(&self.root).unwrap();
        let mut times = Vec::new();
        for (author, act) in acts {
            // Longer than a tick of the clock that dates files, on both sides.
            sleep(Duration::from_millis(25));
            times.push((now() - 12, *author));
            act(&self.root);
            self.snapshots.catch_up(&self.root).unwrap();
        }
        let turn = CommandId::from_random(times[0].0 as u64);
        let author = |_: &str, at| times.iter().rfind(|(from, _)| *from <= at).unwrap().1;
        self.snapshots.record_turn(&turn, &self.root, times[0].0, &[], author).unwrap();
        turn
    }

    fn turn(&mut self, script: &str) -> CommandId {
        self.turn_of(&[(Author::Turn, &|root| shell(root, script))])
    }

    fn revert(&mut self, turn: &CommandId, how: Revert) -> Vec<Leftover> {
        self.snapshots.revert(turn, how, Lang::En).unwrap().1
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }
}

#[test]
fn everything_comes_back_with_its_bytes_and_its_mode() {
    let start = "mkdir -p a/deep/.hidden a/empty moved swap; printf '\\307\\321\\r\\n' > a/euc.md; printf '\\0\\1' > a/deep/.hidden/bin
        echo run > a/run.sh; chmod 750 a/run.sh a/deep; ln -s euc.md a/link; echo m > moved/m.md; echo s > swap/s
        printf 'one\\ntwo\\n' > note.md; echo x > mode; echo file > kind; echo locked > locked; chmod 444 locked";
    let work =
        "rm -rf a; mv moved elsewhere; echo three >> note.md; chmod 755 mode; mkdir -p new/er; echo n > new/er/n.md
        rm kind; mkdir kind; echo inner > kind/inner; rm -r swap; echo flat > swap; rm -f locked; echo open > locked";
    for is_watched in [true, false] {
        let mut scene = Scene::new(start, is_watched);
        let (before, turn, after) = (tree(&scene.root), scene.turn(work), tree(&scene.root));
        let files = scene.snapshots.changed_files(&turn).unwrap();
        let of = |path| files.iter().find(|file| file.path == path).map(|file| (file.kind, file.added, file.removed));
        assert_eq!(
            ["note.md", "elsewhere/m.md", "moved/m.md", "a/run.sh"].map(of),
            [
                Some((ChangeKind::Changed, 1, 0)),
                Some((ChangeKind::Renamed, 0, 0)),
                None,
                Some((ChangeKind::Deleted, 0, 1))
            ]
        );
        assert_eq!((scene.revert(&turn, UNDO), tree(&scene.root)), (vec![], before));
        assert_eq!((scene.revert(&turn, REDO), tree(&scene.root)), (vec![], after));
    }
}

#[test]
fn later_edits_are_merged_or_kept() {
    let mut scene =
        Scene::new("printf 'a\\nb\\nc\\n' | tee merged clash > /dev/null; echo old > gone; echo r > from", true);
    let turn = scene.turn("printf 'A\\nb\\nc\\n' | tee merged clash > /dev/null; rm gone; echo new > made; mv from to");
    shell(
        &scene.root,
        "echo d >> merged; printf 'Z\\nb\\nc\\n' > clash; echo mine > gone; echo mine >> made; echo more >> to",
    );
    let leftovers = scene.revert(&turn, UNDO);
    let copies = ["clash (conflicted copy)", "gone (conflicted copy)"];
    assert_eq!(
        leftovers,
        [Leftover::Kept("made".into()), Leftover::Beside(copies[0].into()), Leftover::Beside(copies[1].into())]
    );
    assert_eq!(
        ["merged", "clash", copies[0], "gone", copies[1], "made", "from"].map(|path| scene.read(path)),
        ["a\nb\nc\nd\n", "Z\nb\nc\n", "a\nb\nc\n", "mine\n", "old\n", "new\nmine\n", "r\nmore\n"]
    );
    assert_eq!(scene.revert(&turn, UNDO), []);
}

#[test]
fn what_others_wrote_during_the_turn_is_marked_and_stays() {
    let mut scene = Scene::new("printf '1\\n2\\n3\\n4\\n' > shared", true);
    let edit = |from: &'static str, to: &'static str| {
        move |root: &Path| {
            fs::write(root.join("shared"), fs::read_to_string(root.join("shared")).unwrap().replace(from, to)).unwrap()
        }
    };
    let turn = scene.turn_of(&[
        (Author::Unknown, &edit("1", "person")),
        (Author::Turn, &edit("2", "bot")),
        (Author::Unknown, &edit("4", "person again")),
        (Author::Turn, &edit("bot", "robot")),
        (Author::Unknown, &|root| shell(root, "echo mine > unknown")),
        (Author::Other, &|root| shell(root, "echo mine > known")),
    ]);
    assert_eq!(scene.revert(&turn, UNDO), []);
    let files = scene.snapshots.changed_files(&turn).unwrap();
    assert_eq!(
        Vec::from_iter(files.iter().map(|file| (file.path.as_str(), file.is_sure, file.state))),
        [("shared", true, Reversal::Undone), ("unknown", false, Reversal::Stands)]
    );
    assert_eq!([scene.read("shared"), scene.read("unknown")], ["person\n2\n3\nperson again\n", "mine\n"]);
    scene.revert(&turn, Revert { file: Some(files[1].n), ..UNDO });
    assert!(!scene.root.join("unknown").exists());
}

#[test]
fn what_has_no_copy_is_named_and_left_alone() {
    let mut scene = Scene::new(
        "mkdir -p old/node_modules/x old/.git/refs; echo 1 > old/node_modules/x/i.js; echo small > grows",
        true,
    );
    let turn = scene.turn(
        "rm -rf old; head -c 2000000 /dev/zero > grows; mkdir -p env/lib; touch env/pyvenv.cfg env/lib/a; mkfifo pipe",
    );
    let files = scene.snapshots.changed_files(&turn).unwrap();
    let paths = Vec::from_iter(files.iter().filter(|file| !file.is_covered).map(|file| file.path.as_str()));
    assert_eq!((paths, files.len()), (vec!["env/pyvenv.cfg", "grows", "old/.git", "old/node_modules", "pipe"], 5));
    scene.revert(&turn, UNDO);
    assert_eq!(scene.read("grows").len(), 2_000_000);
    assert_eq!(scene.snapshots.versions("grows").unwrap().len(), 1);
}

#[test]
fn an_empty_git_that_a_sandbox_takes_away_is_no_change() {
    let mut scene = Scene::new("mkdir -p a/.git b; touch b/.git", true);
    let turn = scene.turn("rmdir a/.git; rm b/.git; echo 1 > a/f");
    let files = scene.snapshots.changed_files(&turn).unwrap();
    assert_eq!(Vec::from_iter(files.iter().map(|file| file.path.as_str())), ["a/f"]);
}

#[test]
fn a_link_in_a_folder_s_place_is_not_followed() {
    let mut scene = Scene::new("mkdir a ../outside; echo in > a/f; echo secret > ../outside/f", false);
    let before = tree(scene.root.parent().unwrap().join("outside").as_path());
    let turn = scene.turn_of(&[(Author::Turn, &|root| {
        fs::remove_dir_all(root.join("a")).unwrap();
        symlink("../outside", root.join("a")).unwrap();
    })]);
    assert_eq!(scene.revert(&turn, UNDO), []);
    assert_eq!(
        (scene.read("a/f").as_str(), tree(&scene.root.join("../outside").canonicalize().unwrap())),
        ("in\n", before)
    );
}

#[test]
fn a_version_is_restored_and_old_ones_expire() {
    let mut scene = Scene::new("echo first > f", true);
    let turn = scene.turn("echo second > f");
    let first = scene.snapshots.versions("f").unwrap()[1].id;
    shell(&scene.root, "echo third > f");
    scene.snapshots.restore("f", first).unwrap();
    let versions = scene.snapshots.versions("f").unwrap();
    assert_eq!(scene.snapshots.compare("f", versions[1].id).unwrap(), [b"first\n", b"third\n"]);

    scene.snapshots.prune(LIMITS, now() + 2 * LIMITS.age).unwrap();
    assert_eq!(
        (scene.snapshots.changed_files(&turn).unwrap().len(), scene.snapshots.versions("f").unwrap().len()),
        (0, 0)
    );
    let turn = scene.turn("rm f");
    scene.revert(&turn, UNDO);
    assert_eq!(scene.read("f"), "first\n");
}

#[test]
fn past_the_cap_nothing_more_is_kept() {
    let mut scene = Scene::new("true", false);
    scene.snapshots.prune(Limits { bytes: 1 << 20, ..LIMITS }, now()).unwrap();
    let turn = scene.turn("for n in 1 2 3 4; do head -c 300000 /dev/urandom > big$n; done; echo note > note");
    let files = scene.snapshots.changed_files(&turn).unwrap();
    assert_eq!((files.iter().filter(|file| file.is_covered).count(), files[4].is_covered), (3, true));
}

#[derive(Clone, Debug)]
enum Edit {
    Insert(usize, usize),
    Rewrite(usize, usize),
    Delete(usize),
    Move(usize, usize),
    Mode(usize),
}

const PATHS: [&str; 5] = ["a.md", "b.md", "d/a.md", "d/e/c.md", ".h/x"];

/// `word` is on no line yet.
fn edit(root: &Path, edit: &Edit, word: &str) {
    let at = |index: &usize| root.join(PATHS[*index]);
    let make_room = |path: &Path| fs::create_dir_all(path.parent().unwrap()).unwrap();
    match edit {
        Edit::Insert(file, line) | Edit::Rewrite(file, line) => {
            let text = fs::read_to_string(at(file)).unwrap_or_default();
            let mut lines = Vec::from_iter(text.lines().map(|line| format!("{line}\n")));
            let line = line % (lines.len() + 1);
            let end = if matches!(edit, Edit::Rewrite(..)) { lines.len().min(line + 1) } else { line };
            lines.splice(line..end, [format!("{word}\n")]);
            make_room(&at(file));
            fs::write(at(file), lines.concat()).unwrap();
        }
        Edit::Delete(file) => _ = fs::remove_file(at(file)),
        Edit::Move(from, to) => {
            make_room(&at(to));
            _ = fs::rename(at(from), at(to));
        }
        Edit::Mode(file) => _ = fs::set_permissions(at(file), Permissions::from_mode(0o700)),
    }
}

#[derive(Clone, Debug)]
enum Event {
    Turn(Vec<Edit>),
    Outside(Edit),
    Revert(usize, bool, Option<u32>),
}

fn events() -> impl Strategy<Value = Vec<Event>> {
    let (file, line) = (0..PATHS.len(), 0..8usize);
    let edit = prop_oneof![
        4 => (file.clone(), line.clone()).prop_map(|(file, line)| Edit::Insert(file, line)),
        2 => (file.clone(), line).prop_map(|(file, line)| Edit::Rewrite(file, line)),
        1 => file.clone().prop_map(Edit::Delete),
        1 => (file.clone(), file.clone()).prop_map(|(from, to)| Edit::Move(from, to)),
        1 => file.prop_map(Edit::Mode),
    ];
    let event = prop_oneof![
        2 => prop::collection::vec(edit.clone(), 1..4).prop_map(Event::Turn),
        3 => edit.prop_map(Event::Outside),
        4 => (0..8usize, any::<bool>(), prop::option::weighted(0.3, 0..4u32)).prop_map(|(turn, redo, file)| Event::Revert(turn, redo, file)),
    ];
    prop::collection::vec(event, 1..24)
}

fn words_on_disk(root: &Path) -> Vec<String> {
    tree(root)
        .values()
        .flat_map(|(_, bytes)| Vec::from_iter(String::from_utf8_lossy(bytes).lines().map(String::from)))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: std::env::var("PROPTEST_CASES").map_or(96, |cases| cases.parse().unwrap()), failure_persistence: None, ..ProptestConfig::default() })]
    #[test]
    fn no_byte_that_anyone_wrote_is_lost(events in events(), is_watched: bool) {
        let mut scene = Scene::new("mkdir d; printf 'w0x\\nw0y\\nw0z\\n' > a.md; printf 'w0p\\nw0q\\n' > d/a.md", is_watched);
        let (root, mut turns) = (scene.root.clone(), Vec::new());
        for (time, event) in (1..).zip(&events) {
            match event {
                Event::Outside(own) => edit(&root, own, &format!("w{time}p")),
                Event::Turn(edits) => {
                    let before = words_on_disk(&root);
                    let act = |root: &Path| (b'a'..).zip(edits).for_each(|(n, own)| edit(root, own, &format!("w{time}{}", n as char)));
                    let turn = scene.turn_of(&[(Author::Turn, &act)]);
                    let touched = [before, words_on_disk(&root)].concat();
                    turns.extend((!scene.snapshots.changed_files(&turn).unwrap().is_empty()).then_some((turn, touched)));
                }
                Event::Revert(..) if turns.is_empty() => {}
                Event::Revert(index, redo, file) => {
                    let ((turn, touched), before) = (&turns[index % turns.len()], words_on_disk(&root));
                    let leftovers = scene.revert(turn, Revert { redo: *redo, file: *file });
                    prop_assert!(!leftovers.iter().any(|leftover| matches!(leftover, Leftover::Failed(_))), "{leftovers:?}");
                    let (after, mut history) = (words_on_disk(&root), String::new());
                    for path in PATHS {
                        for version in scene.snapshots.versions(path).unwrap() {
                            history += &String::from_utf8_lossy(&scene.snapshots.compare(path, version.id).unwrap()[1]);
                        }
                    }
                    // Only what the turn itself had before it or after it may leave the disk, and that stays in the history.
                    for word in before.iter().filter(|word| !after.contains(word)) {
                        prop_assert!(touched.contains(word) && history.lines().any(|line| line == word), "{word}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_removal_is_not_dated_by_the_next_write_in_its_folder() {
    let mut scene = Scene::new("echo a > gone; echo b > old", true);
    scene.snapshots.catch_up(&scene.root).unwrap();
    let (turn, since) = (CommandId::from_random(1), now() - 12);
    shell(&scene.root, "sleep 0.03; rm gone; mv old new; sleep 0.5");
    let ended = now() - 12;
    shell(&scene.root, "echo c > theirs");
    let author = |_: &str, at| if at < ended { Author::Turn } else { Author::Other };
    scene.snapshots.record_turn(&turn, &scene.root, since, &[], author).unwrap();
    let files = scene.snapshots.changed_files(&turn).unwrap();
    let changes = Vec::from_iter(files.iter().map(|file| (file.path.as_str(), file.kind)));
    assert_eq!(changes, [("gone", ChangeKind::Deleted), ("new", ChangeKind::Renamed)]);
}
