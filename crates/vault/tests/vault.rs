#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use protocol::Refusal;
use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    sync::mpsc,
    time::Duration,
};
use vault::{Index, Vault, Watch};

const NFD: &str = "\u{1112}\u{116C}\u{1100}\u{1168}";

fn scratch() -> (tempfile::TempDir, Vault) {
    let home = tempfile::tempdir().unwrap();
    let root = home.path().canonicalize().unwrap().join("vault");
    fs::create_dir_all(root.join("a").join(NFD)).unwrap();
    (home, Vault::at(root))
}

#[test]
fn a_name_is_found_in_either_normalisation() {
    let (_home, vault) = scratch();
    assert_eq!(vault.locate_folder("./a/회계/"), Ok(format!("a/{NFD}")));
    assert_eq!(vault.create_folder("a", "회계"), Err(Refusal::Exists("a/회계".into())));
    assert_eq!(vault.locate_folder("a/none/x"), Err(Refusal::NotFound("a/none/x".into())));
}

#[test]
fn nothing_leads_outside() {
    let (home, vault) = scratch();
    fs::write(home.path().join("secret"), "x").unwrap();
    symlink(home.path(), vault.absolute("out")).unwrap();
    for path in ["..", "a/../..", "/etc", "out"] {
        assert_eq!(vault.locate_folder(path), Err(Refusal::OutsideVault(path.into())));
    }
    assert!(vault.read("out/secret", 10).is_err() && vault.create_file("out/new", b"x").is_err());
    assert!(!home.path().join("new").exists());
}

#[test]
fn creating_never_overwrites() {
    let (_home, vault) = scratch();
    fs::write(vault.absolute("a/Note.md"), "mine").unwrap();
    assert_eq!(vault.create_file("a/Note.md", b"x"), Ok(false));
    assert_eq!(vault.create_beside("a", "note.md", b"x"), Ok("a/note 2.md".into()));
    assert_eq!(fs::read(vault.absolute("a/Note.md")).unwrap(), b"mine");
}

#[test]
fn an_edit_keeps_the_link_the_mode_and_another_writers_change() {
    let (_home, vault) = scratch();
    let real = vault.absolute("AGENTS.md");
    fs::write(&real, "one\n").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("AGENTS.md", vault.absolute("CLAUDE.md")).unwrap();
    let mut interfere = Some(|| fs::write(&real, "one\ntheirs\n").unwrap());
    let edit = vault.edit("CLAUDE.md", |text| {
        interfere.take().into_iter().for_each(|write| write());
        Ok(format!("{text}ours\n"))
    });
    assert_eq!(edit, Ok(()));
    assert_eq!(fs::read_to_string(&real).unwrap(), "one\ntheirs\nours\n");
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    assert!(vault.absolute("CLAUDE.md").is_symlink());
}

#[test]
fn the_index_follows_the_disk_and_outlasts_a_missing_vault() {
    let (home, vault) = scratch();
    fs::create_dir_all(vault.absolute("a/node_modules/x")).unwrap();
    let (sender, changes) = mpsc::channel();
    let watch = Watch::start(vault.clone(), move || _ = sender.send(()));
    let until = |holds: &dyn Fn(&Index) -> bool| {
        while !holds(&watch.index()) {
            changes.recv_timeout(Duration::from_secs(20)).unwrap();
        }
    };
    until(&|index| index.find("a/회계").is_some());
    assert!(watch.index().get("a/node_modules").is_none());
    let identity = watch.index().get("a").unwrap().identity;

    fs::rename(vault.absolute("a"), vault.absolute("b")).unwrap();
    until(&|index| index.get("a").is_none() && index.find("b/회계").is_some());
    assert_eq!(watch.index().get("b").unwrap().identity, identity);
    fs::write(vault.absolute(&format!("b/{NFD}/new.md")), "x").unwrap();
    until(&|index| index.find("b/회계/new.md").is_some());

    changes.try_iter().for_each(drop);
    fs::rename(vault.root(), home.path().join("away")).unwrap();
    changes.recv_timeout(Duration::from_secs(20)).unwrap();
    assert!(matches!(vault.check_present(), Err(Refusal::VaultMissing(_))));
    assert!(watch.index().get("b").is_some());
}
