//! Pieces that several screens use.

mod character;
mod dialog;
mod enter;
mod fetch;
mod form;
mod grip;
mod icon;
mod menu;

pub use character::{Face, character, face_of, icon_address};
pub use dialog::dialog;
pub use enter::{EnterKey, is_input_method_key};
pub use fetch::{Fetched, after_change, fetched, loaded};
pub use form::{checkbox, chooser, labelled, select, switch, text_area};
pub use grip::{Edge, grip};
pub use icon::Icon;
pub use menu::{Point, choice, menu, move_focus, point_of};

use leptos::{either::Either, ev, html, prelude::*};

/// A name that shortens in the middle, where dated and numbered names differ least.
pub fn name(name: &str) -> AnyView {
    let (head, tail) = text::split_tail(name);
    view! {
        <b class="name" title=name.to_owned()>
            <span>{head.to_owned()}</span>
            <span>{tail.to_owned()}</span>
        </b>
    }
    .into_any()
}

/// The second half of a double click would repeat the action.
fn once(on_click: Box<dyn Fn()>) -> impl Fn(ev::MouseEvent) {
    move |event| {
        if event.detail() <= 1 {
            on_click();
        }
    }
}

pub fn button(class: &'static str, label: &'static str, on_click: impl Fn() + 'static) -> AnyView {
    fn build(class: &'static str, label: &'static str, on_click: Box<dyn Fn()>) -> AnyView {
        view! {
            <button type="button" class=class on:click=once(on_click)>
                {label}
            </button>
        }
        .into_any()
    }
    build(class, label, Box::new(on_click))
}

pub fn icon_button(class: &'static str, icon: Icon, label: &'static str, on_click: impl Fn() + 'static) -> AnyView {
    fn build(class: &'static str, icon: Icon, label: &'static str, on_click: Box<dyn Fn()>) -> AnyView {
        view! {
            <button type="button" class=class aria-label=label title=label on:click=once(on_click)>
                {icon.view()}
            </button>
        }
        .into_any()
    }
    build(class, icon, label, Box::new(on_click))
}

/// For a button that opens a menu where it was pressed.
pub fn menu_button(icon: Icon, label: &'static str, open: impl Fn(Point) + 'static) -> AnyView {
    fn build(icon: Icon, label: &'static str, open: Box<dyn Fn(Point)>) -> AnyView {
        let on_click = move |event: ev::MouseEvent| open(point_of(&event));
        view! {
            <button type="button" class="tool" aria-haspopup="menu" aria-label=label title=label on:click=on_click>
                {icon.view()}
            </button>
        }
        .into_any()
    }
    build(icon, label, Box::new(open))
}

/// A plain box. One type for all of them keeps the wasm small.
pub fn block<const N: usize>(class: &'static str, children: [AnyView; N]) -> AnyView {
    fn build(class: &'static str, children: Vec<AnyView>) -> AnyView {
        view! { <div class=class>{children}</div> }.into_any()
    }
    build(class, children.into())
}

/// Draws `view` afresh whenever a signal that it reads changes. One type for all of them keeps the wasm small.
pub fn live(view: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fn build(view: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        // Changing sides makes Leptos replace the elements. Patched ones would keep listeners and focus from another view.
        let mut left = false;
        (move || {
            left = !left;
            if left { Either::Left(view()) } else { Either::Right(view()) }
        })
        .into_any()
    }
    build(Box::new(view))
}

/// Shows `view` while `condition` holds, and leaves it alone in between.
pub fn when(
    condition: impl Fn() -> bool + Send + Sync + 'static,
    view: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    fn build(condition: Box<dyn Fn() -> bool + Send + Sync>, view: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        let holds = Memo::new(move |_| condition());
        live(move || if holds.get() { untrack(&view) } else { nothing() })
    }
    build(Box::new(condition), Box::new(view))
}

/// Draws `view` once the next frame is on screen.
pub fn deferred(view: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    let is_due = RwSignal::new(false);
    request_animation_frame(move || set_timeout(move || _ = is_due.try_set(true), std::time::Duration::ZERO));
    when(move || is_due.get(), view)
}

pub fn nothing() -> AnyView {
    ().into_any()
}

pub fn all(views: impl Iterator<Item = AnyView>) -> AnyView {
    views.collect::<Vec<_>>().into_any()
}

pub fn text(class: &'static str, text: impl Into<String>) -> AnyView {
    fn build(class: &'static str, text: String) -> AnyView {
        view! { <span class=class>{text}</span> }.into_any()
    }
    build(class, text.into())
}

/// HTML that the host has sanitised.
pub fn trusted_html(class: &'static str, html: String) -> AnyView {
    view! { <div class=class inner_html=html></div> }.into_any()
}

/// A one-line field. Every field goes through [`EnterKey`], so none submits half a syllable.
pub fn field(label: &'static str, value: RwSignal<String>, autofocus: bool, on_enter: impl Fn() + 'static) -> AnyView {
    fn build(label: &'static str, value: RwSignal<String>, autofocus: bool, enter: EnterKey) -> AnyView {
        let node = NodeRef::<html::Input>::new();
        Effect::new(move |attached: Option<bool>| {
            let (Some(input), wanted) = (node.get(), value.get()) else { return false };
            if attached != Some(true) {
                enter.attach(&input, || true);
                // It was typed before the page came alive.
                if !input.value().is_empty() {
                    value.set(input.value());
                    return true;
                }
                if autofocus {
                    _ = input.focus();
                }
            }
            // Setting the value it already has would cancel a composition.
            if input.value() != wanted {
                input.set_value(&wanted);
            }
            true
        });
        view! {
            <input
                node_ref=node
                class="field"
                type="text"
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                aria-label=label
                placeholder=label
                on:input=move |event| value.set(event_target_value(&event))
            />
        }
        .into_any()
    }
    build(label, value, autofocus, EnterKey::new(on_enter))
}
