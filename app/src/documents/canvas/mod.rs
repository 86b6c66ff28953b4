//! A `.canvas` file as a board. The host splices the file; the page sends it what changed, by id.

mod board;
mod geometry;
mod gestures;
mod items;
mod tools;
mod watched;

use super::sheet::Pane;
use crate::{
    api,
    widgets::{fetched, live, nothing, text, when},
};
use board::Board;
use geometry::{around, curve};
use gestures::Gesture;
use items::Items;
use leptos::{ev, prelude::*};

/// An answer from before the latest edit would take that edit off the page.
fn follow_file(board: Board) -> Memo<Option<Result<(), String>>> {
    let pane = board.pane;
    let answer = fetched(move || {
        pane.track_disk();
        let (progress, fetching) = (board.progress.get_untracked(), api::canvas(pane.path.get()));
        async move { Ok((progress, fetching.await?)) }
    });
    Effect::new(move |fitted: Option<bool>| {
        let Some(Ok((progress, canvas))) = answer.get() else { return fitted == Some(true) };
        if progress == board.progress.get_untracked() && progress.0 == progress.1 {
            board.canvas.set(canvas);
        }
        (fitted != Some(true)).then(|| board.fit());
        true
    });
    Memo::new(move |_| {
        answer
            .read()
            .as_ref()
            .map(|answer| answer.as_ref().map(drop).map_err(|failure| failure.clone().explain(pane.ui.lang)))
    })
}

fn loose_edge(board: Board) -> AnyView {
    let drawn = Memo::new(move |_| {
        let ends = board.loose_edge.get().and_then(|(from, side, to)| {
            Some([(board.rect(&from)?, Some(side), false), (around(to, 0, 0), None, true)])
        });
        ends.map(curve).unwrap_or_default()
    });
    view! { <div class="edge loose">{items::line(drawn)}</div> }.into_any()
}

fn lasso(board: Board) -> AnyView {
    let node = NodeRef::new();
    items::placed(node, move || board.lasso.get().unwrap_or_default());
    view! { <div class="lasso" node_ref=node hidden=move || board.lasso.read().is_none()></div> }.into_any()
}

/// A careless file may use an id twice; the first is drawn.
fn distinct<'a>(ids: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    ids.filter(|id| seen.insert(*id)).cloned().collect()
}

pub fn canvas(pane: Pane) -> AnyView {
    let (lang, board, gesture) = (pane.ui.lang, Board::new(pane), StoredValue::new(Gesture::default()));
    let (state, items) = (follow_file(board), Items::of(board));
    let leaving = window_event_listener(ev::beforeunload, move |event| {
        _ = (!untrack(|| board.is_saved())).then(|| event.prevent_default())
    });
    on_cleanup(move || leaving.remove());
    let transform = move || {
        board.view.with(|view| {
            format!(
                "translate({}px,{}px) scale({}e-4)",
                view.offset.0 as i32,
                view.offset.1 as i32,
                (view.zoom * 1e4) as i32
            )
        })
    };
    let notice = move || match state.get() {
        None => text("hint late", lang.loading()),
        Some(Err(problem)) => text("bar warn", problem),
        Some(Ok(())) if board.canvas.read().nodes.is_empty() => text("hint", lang.empty_canvas()),
        Some(Ok(())) => nothing(),
    };
    let release = move |event| gesture.write_value().release(board, &event);
    view! {
        <div
            node_ref=board.root
            class="canvas"
            role="application"
            tabindex="0"
            aria-label=lang.canvas()
            data-saved=move || board.is_saved()
            on:pointerdown=move |event| gesture.write_value().press(board, &event)
            on:pointermove=move |event| gesture.write_value().drag(board, &event)
            on:pointerup=release
            on:pointercancel=release
            on:dblclick=move |event| gestures::double_click(board, &event)
            on:wheel=move |event| gestures::wheel(board, &event)
            on:keydown=move |event| gestures::key(board, &event)
        >
            <div class="plane" style:transform=transform style=("--zoom", move || ((board.view.read().zoom * 100.0) as i32).to_string())>
                <For each=move || distinct(board.canvas.read().edges.iter().map(|edge| &edge.id)) key=String::clone children=move |id| items::edge(items, id) />
                <For each=move || distinct(board.canvas.read().nodes.iter().map(|node| &node.id)) key=String::clone children=move |id| items::node(items, id) />
                {loose_edge(board)}
                {lasso(board)}
            </div>
            {live(notice)}
            {when(move || state.get() == Some(Ok(())), move || tools::tools(board))}
        </div>
    }
    .into_any()
}
