//! The first screen, rendered on the server so that it can be read before any wasm arrives.

use super::{
    Server,
    assets::{BUILD, ICONS},
    guard::{POLICY, Visitor},
    refused,
};
use app::{Boot, Look, Route};
use axum::{
    Extension,
    extract::State,
    http::{Uri, header},
    response::{AppendHeaders, Html, IntoResponse, Redirect, Response},
};
use leptos::prelude::{Owner, RenderHtml};
use protocol::{MANIFEST, Millis};

fn document(boot: Boot, look: &Look) -> String {
    let ((on_dark, on_light), look) = (look.bar_colours(), look.words(" "));
    // Inside a script element, only `<` can end the data early.
    let data = serde_json::json!(boot).to_string().replace('<', "\\u003c");
    let (lang, id, owner) = (boot.lang.tag(), Boot::ELEMENT_ID, Owner::new_root(None));
    let body = owner.with(|| app::app(boot).to_html());
    owner.unset_with_forced_cleanup();
    format!(
        r#"<!doctype html><html lang="{lang}" data-look="{look}"><head><meta charset="utf-8"><title>Folder Bot</title>
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<meta name="theme-color" content="{on_dark}" media="(prefers-color-scheme: dark)"><meta name="theme-color" content="{on_light}">
<link rel="manifest" href="{MANIFEST}" crossorigin="use-credentials"><link rel="apple-touch-icon" href="/assets/{ICONS}/icon-full.png">
<meta name="color-scheme" content="dark light"><link rel="stylesheet" href="/assets/{BUILD}/app.css">
<link rel="preload" href="/assets/{BUILD}/app_bg.wasm" as="fetch" crossorigin><link rel="modulepreload" href="/assets/{BUILD}/split.js">
<script type="module" src="/assets/{BUILD}/app.js"></script><link rel="icon" href="/assets/{BUILD}/icon.svg">
<script type="application/json" id="{id}">{data}</script></head><body>{body}</body></html>"#
    )
}

pub async fn page(State(server): State<Server>, Extension(visitor): Extension<Visitor>, uri: Uri) -> Response {
    let Some(route) = Route::parse(uri.path()) else { return Redirect::to("/").into_response() };
    render(server, visitor, route, None).await
}

pub async fn render(server: Server, visitor: Visitor, route: Route, saved_at: Option<Millis>) -> Response {
    // The editor writes a stylesheet of its own.
    let nonce = format!("{:032x}", rand::random::<u128>());
    let policy = [(header::CONTENT_SECURITY_POLICY, format!("{POLICY} 'nonce-{nonce}'"))];
    let mut boot =
        Boot { nonce, lang: visitor.lang, build: BUILD.into(), path: route.path(), snapshot: None, saved_at };
    if visitor.caller.is_some() {
        match server.host.subscribe(route.focus().into(), None, visitor.lang).poll().await {
            Ok(snapshot) => boot.snapshot = snapshot,
            Err(refusal) => return refused(&refusal, visitor.lang),
        }
    }
    // Browsers cap a cookie's life, so each visit renews it.
    let credential = visitor.token.iter().flat_map(|token| server.addresses.cookie(token, visitor.is_secure()));
    let look = (visitor.look != Look::default()).then(|| (header::SET_COOKIE, visitor.look.cookie()));
    (AppendHeaders(Vec::from_iter(credential.chain(look))), policy, Html(document(boot, &visitor.look))).into_response()
}
