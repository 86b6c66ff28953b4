#![expect(clippy::unwrap_used, reason = "helpers of tests")]

use formats::canvas::{self, EMPTY};
use proptest::prelude::*;
use protocol::{CanvasEdit, CanvasList, Refusal};

const COMPACT: &str = "{\n\t\"nodes\":[\n\t\t{\"id\":\"a\",\"x\":0,\"y\":1.50,\"type\":\"text\",\"text\":\"\\ud55c one\",\"own\":{\"id\":\"b\"}},\n\t\t{\"color\":\"2\",\"type\":\"group\",\"id\":\"b\",\"x\":5}\n\t],\n\t\"edges\":[\n\t\t{\"id\":\"e\",\"fromNode\":\"a\",\"toNode\":\"b\"}\n\t],\n\t\"metadata\":{}\n}";

fn expanded() -> String {
    format!("{:#}\n", COMPACT.parse::<serde_json::Value>().unwrap()).replace('\n', "\r\n")
}

fn edited(text: &str, edit: CanvasEdit) -> String {
    canvas::edit(text, "x.canvas", &[edit]).unwrap().0
}

fn add(id: &str, index: u32) -> CanvasEdit {
    CanvasEdit::Add {
        list: CanvasList::Nodes,
        index,
        fields: vec![("id".into(), format!("\"{id}\"")), ("x".into(), "7".into())],
    }
}

fn set(id: &str, key: &str, json: Option<&str>) -> CanvasEdit {
    CanvasEdit::Set { id: id.into(), key: key.into(), json: json.map(Into::into), index: u32::MAX }
}

#[test]
fn a_change_touches_its_value_and_a_new_node_looks_like_its_neighbours() {
    assert_eq!(edited(COMPACT, set("b", "x", Some("-9"))), COMPACT.replace("\"x\":5", "\"x\":-9"));
    assert_eq!(edited(COMPACT, add("c", 9)), COMPACT.replace("\"x\":5}", "\"x\":5},\n\t\t{\"id\":\"c\",\"x\":7}"));
    assert!(
        edited(&expanded(), add("c", 9))
            .contains("},\r\n    {\r\n      \"id\": \"c\",\r\n      \"x\": 7\r\n    }\r\n  ]")
    );
    assert_eq!(edited("", add("c", 0)), EMPTY.replacen("[]", "[\n\t\t{\"id\":\"c\",\"x\":7}\n\t]", 1));
}

#[test]
fn text_that_two_people_wrote_is_kept_from_both() {
    let write = |base: &str, text: &str| {
        let edit = CanvasEdit::Write { id: "a".into(), key: "text".into(), base: base.into(), text: text.into() };
        canvas::parse(&edited(COMPACT, edit), "").unwrap().nodes.remove(0).text
    };
    assert_eq!([write("one", "one two"), write("한 1", "한 2")], ["한 one two", "한 2\n\n한 one"]);
}

#[test]
fn what_is_broken_is_named_and_left_alone() {
    assert!(matches!(canvas::edit("{\n\"nodes\":[,]}", "x", &[add("c", 0)]), Err(Refusal::BadFile { line: 2, .. })));
    for edit in [set("a", "x", Some("1,\"evil\":2")), set("gone", "x", Some("1")), add("a", 0)] {
        assert_eq!(canvas::edit(COMPACT, "x", &[edit]), Err(Refusal::BadEdit("x".into())));
    }
}

proptest! {
    #[test]
    fn undoing_any_edits_restores_every_byte(wide: bool, steps in prop::collection::vec((0..4, "[abe]", "x|color|type|new", 0..3u32), 1..8)) {
        let original = if wide { expanded() } else { COMPACT.into() };
        let (mut text, mut undo) = (original.clone(), Vec::new());
        for (n, (kind, id, key, index)) in steps.into_iter().enumerate() {
            let edit = match kind {
                0 => add(&format!("n{n}"), index),
                1 => CanvasEdit::Remove { id },
                2 => set(&id, &key, None),
                _ => set(&id, &key, Some("\"3\"")),
            };
            let Ok((next, back)) = canvas::edit(&text, "x", &[edit]) else { continue };
            let drawn = canvas::parse(&next, "x").unwrap();
            prop_assert!(drawn.edges.iter().flat_map(|edge| &edge.ends).all(|end| drawn.nodes.iter().any(|node| node.id == end.node)));
            text = next;
            undo.splice(..0, back);
        }
        prop_assert_eq!(canvas::edit(&text, "x", &undo).unwrap().0, original);
    }
}

#[test]
fn an_edge_without_an_id_comes_back_with_its_node() {
    let text = r#"{"nodes":[{"id":"a","type":"text","x":"40"}],"edges":[{"fromNode":"a","toNode":"a"}]}"#;
    let (removed, undo) = formats::canvas::edit(text, "a", &[CanvasEdit::Remove { id: "a".into() }]).unwrap();
    assert_eq!(formats::canvas::edit(&removed, "a", &undo).unwrap().0, text);
    assert_eq!(formats::canvas::parse(text, "a").unwrap().nodes[0].rect.x, 40);
}
