//! The conversation's scrolling. It is laid out from the bottom, so it opens at the end and follows new text with
//! no script; what is left to do here is to hold still for someone who has scrolled up.

use super::rows::load_earlier;
use crate::{
    browser::{callback, effect},
    state::Ui,
    widgets::{Icon, icon_button, when},
};
use leptos::{html, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Element, ResizeObserver};

/// The jump button appears past the first and goes under the second; the gap keeps it from flickering.
const AWAY_PIXELS: f64 = 300.0;
const BACK_PIXELS: f64 = 40.0;
const LOAD_AHEAD_PIXELS: f64 = 600.0;

fn from_bottom(scroller: &Element) -> f64 {
    -crate::browser::property(scroller, "scrollTop").as_f64().unwrap_or(0.0)
}

/// The row, or the group of blocks in a long answer, that the reader has at the top.
fn first_in_view(scroller: &Element) -> Option<Element> {
    let (top, parts) = (scroller.get_bounding_client_rect().top(), scroller.query_selector_all(".item, .blocks").ok()?);
    let part = |index: u32| parts.get(index).and_then(|node| node.dyn_into::<Element>().ok());
    let indexes: Vec<u32> = (0..parts.length()).collect();
    let above =
        indexes.partition_point(|index| part(*index).is_some_and(|part| part.get_bounding_client_rect().top() <= top));
    part(above.saturating_sub(1) as u32)
}

/// When the content grows below the reader, scrolls by as much. Growth above them needs nothing.
fn hold_still(scroller: Element, content: Element) {
    let (scrolled, resized) = (scroller.clone(), content.clone());
    let mut anchor: Option<(Element, f64)> = None;
    let hold = callback(move |_| {
        let depth =
            |part: &Element| content.get_bounding_client_rect().bottom() - part.get_bounding_client_rect().top();
        let (offset, previous) = (from_bottom(&scroller), anchor.take());
        if offset < 4.0 {
            return;
        }
        let growth =
            previous.filter(|(part, _)| part.is_connected()).map_or(0.0, |(part, before)| depth(&part) - before);
        if growth.abs() >= 1.0 {
            scroller.scroll_by_with_x_and_y(0.0, -growth);
        }
        // Scrolling is rounded to pixels; the remainders would add up to a slow drift.
        let shortfall = (offset + growth - from_bottom(&scroller)).clamp(-1.0, 1.0);
        anchor = first_in_view(&scroller).map(|part| (part.clone(), depth(&part) - shortfall));
    });
    _ = scrolled.add_event_listener_with_callback("scroll", &hold);
    _ = ResizeObserver::new(&hold).map(|observer| observer.observe(&resized));
}

pub fn scroller(ui: Ui, content: AnyView) -> AnyView {
    let (outer, inner, away, loading) =
        (NodeRef::<html::Div>::new(), NodeRef::<html::Div>::new(), RwSignal::new(false), StoredValue::new(false));
    let has_left_the_end = StoredValue::new(true);
    let jump = move || outer.get_untracked().into_iter().for_each(|scroller| scroller.scroll_to_with_x_and_y(0.0, 0.0));
    effect(move || {
        let Some((outer, inner)) = outer.get().zip(inner.get()) else { return };
        has_left_the_end.set_value(from_bottom(&outer) != 0.0);
        hold_still(outer.into(), inner.into());
    });
    // Only the reader's own acts move them: opening a conversation, or sending.
    let own_act = Memo::new(move |before: Option<&(protocol::Focus, i64)>| {
        let sent_at = ui.outbox.read().last().map_or(0, |pending| pending.at);
        (ui.focus.get(), before.map_or(0, |before| before.1).max(sent_at))
    });
    Effect::new(move |first: Option<()>| {
        own_act.with(|_| ());
        // Asking the scroller would lay the page out in the middle of a change.
        first.filter(|()| has_left_the_end.get_value()).into_iter().for_each(|()| jump());
    });
    let on_scroll = move |_| {
        let Some(scroller) = outer.get_untracked() else { return };
        let distance = from_bottom(&scroller);
        has_left_the_end.set_value(distance != 0.0);
        away.set(distance > if away.get_untracked() { BACK_PIXELS } else { AWAY_PIXELS });
        if f64::from(scroller.scroll_height() - scroller.client_height()) - distance < LOAD_AHEAD_PIXELS
            && !loading.get_value()
        {
            loading.set_value(true);
            ui.attempt(async move {
                let loaded = load_earlier(ui, ui.transcript, 0).await;
                loading.set_value(false);
                loaded
            });
        }
    };
    view! {
        <div class="history">
            <div
                class="scroller"
                node_ref=outer
                on:scroll=on_scroll
                tabindex="0"
                role="region"
                aria-label=ui.lang.conversation()
            >
                <div class="talk" node_ref=inner>
                    {content}
                </div>
            </div>
            {when(move || away.get(), move || icon_button("jump", Icon::Down, ui.lang.jump_to_latest(), jump))}
        </div>
    }
    .into_any()
}
