use protocol::{Body, Mode, Refusal, Settlement, Verdict};
use rusqlite::Connection;
use store::Store;

#[test]
fn format_1_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("folderbot.db");
    let rows = [include_str!("../migrations/1.sql"), include_str!("format-1.sql")].concat();
    Connection::open(&path).unwrap().execute_batch(&rows).unwrap();

    let store = Store::open(&path).unwrap();
    let session = store.sessions().unwrap().remove(0);
    assert_eq!((session.name.as_str(), session.settings.mode, session.queue.len()), ("첫 질문", Mode::ReadOnly, 3));
    let items = store.items_before(&session.id, 0, u32::MAX, 100).unwrap();
    assert_eq!((items.len(), &items[22].body), (24, &Body::Answer("답".into())));
    assert_eq!(store.tool_calls(&session.id, 4).unwrap()[0].output_bytes, 7);
    assert_eq!(store.grants(&session.bot).unwrap().len(), 3);
    assert_eq!(store.settlement(&"a1".parse().unwrap()), Ok(Some(Settlement::Answered(Verdict::Always))));
    assert_eq!(store.device_with("hash"), Ok("d1".parse().ok()));
    assert_eq!(store.journal(), Ok(Vec::new()));
}

#[test]
fn a_newer_or_damaged_database_is_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let (newer, damaged) = (folder.path().join("newer.db"), folder.path().join("damaged.db"));
    Connection::open(&newer).unwrap().execute_batch("PRAGMA user_version = 99").unwrap();
    assert_eq!(Store::open(&newer).err(), Some(Refusal::NewerData));
    std::fs::write(&damaged, [7; 4096]).unwrap();
    assert!(
        matches!(Store::open(&damaged).err(), Some(Refusal::DamagedDatabase(path)) if path.ends_with("damaged.db"))
    );
    assert_eq!(std::fs::read(&damaged).unwrap(), [7; 4096]);
}
