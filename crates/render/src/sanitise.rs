//! The last step for all markdown: only what is listed here reaches a page.

use ammonia::{Builder, UrlRelative};
use std::sync::LazyLock;

const TAGS: &str = "a blockquote br button code del div em h1 h2 h3 h4 h5 h6 hr input \
    li ol p pre span strong table tbody td th thead tr ul";

static POLICY: LazyLock<Builder> = LazyLock::new(|| {
    let mut policy = Builder::empty();
    policy
        .add_tags(TAGS.split(' '))
        .generic_attributes(Default::default())
        .tag_attributes(Default::default())
        .add_tag_attributes("a", ["href"])
        .add_tag_attributes("button", ["data-path"])
        .add_tag_attributes("input", ["checked"])
        .add_tag_attributes("ol", ["start"])
        .add_tag_attributes("td", ["align"])
        .add_tag_attributes("th", ["align"])
        .add_allowed_classes("button", ["chip", "copy"])
        .add_allowed_classes("div", ["code"])
        .add_allowed_classes("span", crate::highlight::CLASSES.map(|(_, class)| class))
        .set_tag_attribute_value("a", "target", "_blank")
        .set_tag_attribute_value("input", "type", "checkbox")
        .set_tag_attribute_value("input", "disabled", "")
        .link_rel(Some("noopener noreferrer"))
        .url_schemes(["http", "https", "mailto"].into())
        .url_relative(UrlRelative::Deny);
    policy
});

pub fn sanitise(html: &str) -> String {
    POLICY.clean(html).to_string()
}
