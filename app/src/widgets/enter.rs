//! Enter, as input methods deliver it.
//!
//! Hangul is always "composing" its last syllable, so one Enter must both commit it and submit. In Japanese and
//! Chinese that Enter only picks a candidate. Browsers differ in the order of events and in how many keydowns they send.

use crate::browser::{callback, now, property};
use leptos::prelude::*;
use protocol::Millis;
use std::{cell::RefCell, rc::Rc, time::Duration};
use wasm_bindgen::JsCast;
use web_sys::{EventTarget, KeyboardEvent};

/// Events closer together than this belong to one press of the key.
const SAME_PRESS: Millis = 100;
/// The key code of a keydown that an input method has taken.
const IME_KEY: u32 = 229;

/// Safari ends a composition before it sends the key that ended it.
pub fn is_input_method_key(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == IME_KEY
}

#[derive(Default)]
struct Presses {
    /// Enter went down during a composition that has not ended yet.
    pressed_at: Option<Millis>,
    /// When the last composition ended, and whether it was Hangul.
    committed: Option<(Millis, bool)>,
    submitted_at: Option<Millis>,
    composing: bool,
}

fn just(at: Option<Millis>, now: Millis) -> bool {
    at.is_some_and(|at| (0..SAME_PRESS).contains(&(now - at)))
}

impl Presses {
    fn submit_once(&mut self, now: Millis) -> bool {
        !just(self.submitted_at.replace(now), now)
    }

    /// Whether to submit.
    fn enter(&mut self, composing: bool, taken_by_ime: bool, now: Millis) -> bool {
        let just_committed = self.committed.filter(|(at, _)| just(Some(*at), now));
        match just_committed {
            _ if composing => {
                self.pressed_at = Some(now);
                false
            }
            // Safari ends the composition first, and then sends the key that ended it.
            Some((_, hangul)) if taken_by_ime => hangul && self.submit_once(now),
            None if taken_by_ime => false,
            // Chrome follows a commit with a second, ordinary keydown.
            Some(_) => self.submit_once(now),
            None => true,
        }
    }

    /// Whether to submit.
    fn commit(&mut self, text: &str, now: Millis) -> bool {
        let hangul = text.chars().last().is_some_and(text::is_hangul);
        self.committed = Some((now, hangul));
        just(self.pressed_at.take(), now) && hangul && self.submit_once(now)
    }
}

#[derive(Clone)]
pub struct EnterKey {
    presses: Rc<RefCell<Presses>>,
    submit: Rc<dyn Fn()>,
}

impl EnterKey {
    pub fn new(submit: impl Fn() + 'static) -> Self {
        Self { presses: Rc::default(), submit: Rc::new(submit) }
    }

    pub fn is_composing(&self) -> bool {
        self.presses.borrow().composing
    }

    /// Enter submits from `field` whenever `enabled` says so; with Shift it never does.
    pub fn attach(&self, field: &EventTarget, enabled: fn() -> bool) {
        let listen = |name: &str, handler: fn(&Self, &web_sys::Event, bool)| {
            let this = self.clone();
            _ = field.add_event_listener_with_callback(
                name,
                &callback(move |event| handler(&this, event.unchecked_ref(), enabled())),
            );
        };
        listen("keydown", |this, event, enabled| {
            let key: &KeyboardEvent = event.unchecked_ref();
            let is_enter = key.key() == "Enter" || key.code().ends_with("Enter");
            if !is_enter || key.shift_key() || !(enabled || key.meta_key() || key.ctrl_key()) {
                return;
            }
            if !key.is_composing() {
                key.prevent_default();
            }
            if this.presses.borrow_mut().enter(key.is_composing(), key.key_code() == IME_KEY, now()) {
                (this.submit)();
            }
        });
        listen("compositionstart", |this, _, _| this.presses.borrow_mut().composing = true);
        listen("compositionend", |this, event, _| {
            let mut presses = this.presses.borrow_mut();
            presses.composing = false;
            if presses.commit(&property(event, "data").as_string().unwrap_or_default(), now()) {
                // Some browsers write the syllable into the field only after this event.
                let submit = this.submit.clone();
                set_timeout(move || submit(), Duration::ZERO);
            }
        });
        listen("beforeinput", |this, event, _| {
            if just(this.presses.borrow().submitted_at, now()) && property(event, "inputType") == "insertLineBreak" {
                event.prevent_default();
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `c` is Enter while composing, `i` Enter with the IME's key code, `e` a plain Enter, `.` the commit, ` ` a pause.
    fn submits(events: &str, committed: &str) -> Vec<usize> {
        let (mut presses, mut now) = (Presses::default(), 0);
        let mut step = |event| {
            now += if event == ' ' { 500 } else { 1 };
            match event {
                '.' => presses.commit(committed, now),
                ' ' => false,
                _ => presses.enter(event == 'c', event != 'e', now),
            }
        };
        events.char_indices().filter(|(_, event)| step(*event)).map(|(index, _)| index).collect()
    }

    #[test]
    fn one_enter_sends_hangul_once_and_only_after_its_commit() {
        for order in ["c.e", "c.", ".i", ".e", ".ie"] {
            assert_eq!(submits(order, "요"), [1], "{order}");
        }
    }

    #[test]
    fn in_japanese_and_chinese_the_first_enter_only_picks() {
        assert_eq!(submits("c. e", "日本"), [3]);
        assert_eq!(submits(".i e", "你好"), [3]);
    }

    #[test]
    fn a_syllable_that_commits_by_itself_sends_nothing() {
        assert_eq!(submits(". .", "안"), [0; 0]);
        assert_eq!(submits("c .", "안"), [0; 0]);
    }
}
