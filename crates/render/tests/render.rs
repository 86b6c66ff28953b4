use protocol::Prose;
use render::{Context, Stream, diff, mark_invisible, markdown, plain_text, verbatim};

fn resolve(mention: &str) -> Option<String> {
    ["계획 초안.md", "초안.md", "quotes", "a\"b.md"].contains(&mention).then(|| format!("bot/{mention}"))
}

const CONTEXT: Context = Context { copy_label: "Copy", resolve: &resolve };

fn html(text: &str) -> String {
    markdown(text, &CONTEXT).concat()
}

#[test]
fn markup_in_the_text_stays_text() {
    let page = html("<script>alert(1)</script>\n\nx <img src=x onerror=y> <button class=\"chip\" data-path=\"z\">");
    assert!(page.contains("&lt;script&gt;alert(1)") && page.contains("&lt;img src=x"), "{page}");
    assert!(!page.contains("<script") && !page.contains("<img") && !page.contains("<button"), "{page}");
}

#[test]
fn links_open_outside_and_only_with_known_schemes() {
    let page = html("[a](https://example.com) [b](javascript:alert(1)) [c](/api/pair) [d](data:text/html,x)");
    assert_eq!(page.matches("href=").count(), 1, "{page}");
    assert!(page.contains("target=\"_blank\"") && page.contains("rel=\"noopener noreferrer\""));
}

#[test]
fn a_picture_becomes_its_address() {
    let page = html("![chart](https://example.com/p.png?secret=1)");
    assert!(!page.contains("<img") && page.contains(">https://example.com/p.png?secret=1</a>"), "{page}");
}

#[test]
fn korean_emphasis_and_ranges_render_as_meant() {
    assert_eq!(
        html("**성수(동)**이 1~4월과 5~6월, ~~취소~~"),
        "<p><strong>성수(동)</strong>이 1~4월과 5~6월, <del>취소</del></p>"
    );
}

#[test]
fn paths_that_exist_become_chips() {
    let page = html("새 계획 초안.md에 적었고 없음.md, `quotes`, `other`, [글](%EC%B4%88%EC%95%88.md), a\"b.md");
    let chips: Vec<&str> = page.split("data-path=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert_eq!(chips, ["bot/계획 초안.md", "bot/quotes", "bot/초안.md", "bot/a&quot;b.md"], "{page}");
}

#[test]
fn code_is_coloured_and_can_be_copied() {
    let page = html("```kotlin\nval x = \"<b>\"\n```");
    assert!(
        page.contains("class=\"t-string\"") && page.contains("&lt;b&gt;") && page.contains("class=\"copy\""),
        "{page}"
    );
}

#[test]
fn absurd_nesting_is_shown_as_typed() {
    assert!(html(&">".repeat(20_000)).starts_with("<pre><code>&gt;&gt;"));
}

#[test]
fn streaming_sends_only_changed_blocks_and_ends_like_a_whole_render() {
    let part =
        "## 절\n\n문단 **굵게**\n\n1. a\n\n2. b\n\n| a | b |\n|---|--:|\n| 1 | 2 |\n\n```js\nlet a;\n\nlet b;\n```\n\n";
    let text = part.repeat(10) + "end";
    let (mut stream, mut shown) = (Stream::default(), Prose::default());
    for (end, _) in text.char_indices().step_by(3).chain([(text.len(), ' ')]) {
        let frame = stream.update(text[..end].into(), false, &CONTEXT);
        assert!(frame.blocks.len() <= 3, "{} blocks resent", frame.blocks.len());
        shown.patch(frame);
    }
    assert_eq!(shown.blocks, markdown(&text, &CONTEXT));
    assert_eq!(stream.update(text, true, &CONTEXT).blocks, [""; 0]);
    shown.patch(stream.update("taken back".into(), false, &CONTEXT));
    assert_eq!(shown.blocks, ["<p>taken back</p>"]);
}

#[test]
fn of_one_long_block_only_the_end_is_sent_again() {
    let (mut stream, mut shown, mut text) = (Stream::default(), Prose::default(), String::new());
    for piece in ["- **가**", "각\n"].into_iter().cycle().take(200) {
        text += piece;
        let frame = stream.update(text.clone(), false, &CONTEXT);
        assert!(frame.blocks.concat().len() < 60, "{frame:?}");
        shown.patch(frame);
    }
    assert_eq!(shown.blocks, markdown(&text, &CONTEXT));
}

#[test]
fn approvals_show_invisible_characters() {
    assert_eq!(
        verbatim("ls\u{202e}<\r\u{3164}"),
        "<pre>ls<mark>U+202E</mark>&lt;<mark>U+000D</mark><mark>U+3164</mark></pre>"
    );
    assert_eq!(mark_invisible("a\u{1b}[2K\u{200b}한"), "a⟨U+001B⟩[2K⟨U+200B⟩한");
}

#[test]
fn a_diff_shows_what_goes_and_what_comes() {
    let page = diff("a\nb\n", "a\n<c>\rd");
    assert!(
        page.contains("<span class=\"del\">-b</span><span class=\"add\">+&lt;c&gt;<mark>U+000D</mark>d</span>"),
        "{page}"
    );
}

#[test]
fn previews_drop_markup() {
    assert_eq!(plain_text("## Done\n\n**Sign** `a.md`"), "Done Sign a.md");
}
