//! The composer. Its text lives in the textarea, so typing redraws nothing and text typed before hydration is kept.

mod attachments;
mod dictation;
mod draft;
mod settings;
mod suggestions;

use crate::{
    api,
    browser::{effect, is_touch, new_command_id},
    state::{Ui, outbox},
    widgets::{EnterKey, Icon},
};
use attachments::Attachments;
use leptos::{html, prelude::*, task::spawn_local};
use protocol::{Choices, MESSAGE_LIMIT_BYTES, Message, Outgoing, Workflow};
use suggestions::Suggestions;

/// A longer name would be cut off in a phone's field.
const NAME_LETTERS: usize = 14;

#[derive(Clone, Copy)]
struct Composer {
    ui: Ui,
    textarea: NodeRef<html::Textarea>,
    attachments: Attachments,
    suggestions: Suggestions,
    /// Those that the host has not confirmed. They go with the next message, so it can never overtake them.
    choices: RwSignal<Choices>,
    /// It stays chosen for the messages that follow.
    workflow: RwSignal<Option<Workflow>>,
    /// Where the text in the field is saved.
    draft_key: RwSignal<String>,
    /// The page is giving the field the focus, and the person may only be looking.
    focusing: StoredValue<bool>,
}

impl Composer {
    fn text(self) -> String {
        self.textarea.get_untracked().map(|textarea| textarea.value()).unwrap_or_default()
    }

    fn set_text(self, text: &str) {
        self.textarea.get_untracked().into_iter().for_each(|textarea| textarea.set_value(text));
        self.fit();
    }

    /// Grows with its text, up to the stylesheet's limit.
    fn fit(self) {
        let Some(textarea) = self.textarea.get_untracked() else { return };
        let style = web_sys::HtmlElement::style(&textarea);
        _ = style.remove_property("height");
        if !textarea.value().is_empty() && textarea.scroll_height() > textarea.client_height() {
            _ = style.set_property("height", &format!("{}px", textarea.scroll_height()));
        }
    }

    fn changed(self) {
        self.fit();
        draft::save(self);
    }

    /// Not on a touch screen, where the keyboard would cover the conversation.
    fn take_focus(self) {
        let textarea = self.textarea;
        // A dialog that is closing still holds the focus.
        request_animation_frame(move || {
            if let Some(textarea) = textarea.try_get_untracked().flatten().filter(|_| !is_touch()) {
                self.focusing.set_value(true);
                _ = textarea.focus();
                self.focusing.set_value(false);
            }
        });
    }

    /// Starting a worker takes longer than its first words, so it starts while the person types.
    fn warm(self) {
        let (to, choices) = (self.ui.focus.get_untracked(), self.choices.get_untracked());
        spawn_local(async move { _ = api::warm(to, choices).await });
    }

    fn send(self) {
        let (ui, text) = (self.ui, self.text().trim().to_owned());
        if text.len() > MESSAGE_LIMIT_BYTES {
            return ui.tell(ui.lang.message_too_long(&text::byte_size(MESSAGE_LIMIT_BYTES)));
        }
        if attachments::is_uploading(self) {
            return ui.tell(ui.lang.wait_for_uploads().into());
        }
        if text.is_empty() && self.attachments.paths.read_untracked().is_empty() {
            return;
        }
        let message = Message {
            attachments: std::mem::take(&mut self.attachments.paths.write()),
            workflow: self.workflow.get_untracked().filter(|_| !text.starts_with('/')),
            ..Message::new(ui.first_message.write_value().take().unwrap_or_else(new_command_id), text)
        };
        outbox::post(ui, Outgoing { to: ui.focus.get_untracked(), message, choices: self.choices.get_untracked() });
        self.set_text("");
        self.suggestions.close();
        draft::save(self);
    }
}

pub fn composer(ui: Ui) -> AnyView {
    let (lang, textarea) = (ui.lang, NodeRef::<html::Textarea>::new());
    let (choices, workflow, draft_key, focusing) = Default::default();
    let this = Composer {
        ui,
        textarea,
        attachments: Attachments::default(),
        suggestions: Suggestions::default(),
        choices,
        workflow,
        draft_key,
        focusing,
    };
    let enter = EnterKey::new(move || {
        if !suggestions::accept_selected(this) {
            this.send()
        }
    });
    let attached = enter.clone();
    effect(move || {
        let Some(textarea) = textarea.get() else { return };
        attached.attach(&textarea, || !is_touch());
        if document().active_element().is_some_and(|focused| focused == **textarea.clone()) {
            this.warm();
        }
    });
    draft::follow(this);
    draft::take_handed(this);
    attachments::take_drops(this);
    let on_send = move |_| {
        // Leaving the field commits the syllable that is being composed.
        if let Some(textarea) = textarea.get_untracked().filter(|_| enter.is_composing()) {
            _ = (textarea.blur(), textarea.focus());
        }
        this.send();
    };
    let before_input = move |_| {
        if this.text().is_empty() {
            this.warm();
        }
    };
    let on_focus = move |_| {
        if !this.focusing.get_value() {
            this.warm();
        }
    };
    let on_input = move |_| {
        this.changed();
        suggestions::refresh(this);
    };
    let placeholder = move || {
        let name = ui.name_of(ui.bot.read().as_ref()?);
        let words =
            if name.chars().count() > NAME_LETTERS { lang.message_short().into() } else { lang.message_to(&name) };
        let hint = if ui.clock.read().is_some() && !is_touch() { lang.composer_hint() } else { "" };
        Some(format!("{words}  {hint}"))
    };
    view! {
        <div class="composer">
            {suggestions::list(this)} {attachments::list(this)}
            <textarea
                node_ref=textarea
                rows="1"
                aria-label=lang.message()
                placeholder=placeholder
                on:focus=on_focus
                on:beforeinput=before_input
                on:click=move |_| this.suggestions.close()
                on:blur=move |_| this.suggestions.close()
                on:input=on_input
                on:keydown=move |event| suggestions::on_key(this, &event)
                on:paste=move |event| attachments::receive(this, &event, event.clipboard_data())
            ></textarea>
            <div class="composer-tools">
                {attachments::pickers(this)} {settings::settings(this)} {dictation::button(this)}
                // Keeping the focus in the field keeps a phone's keyboard up.
                <button
                    class="send"
                    aria-label=lang.send()
                    title=lang.send()
                    disabled=move || ui.clock.read().is_none()
                    on:mousedown=|event| event.prevent_default()
                    on:click=on_send
                >
                    {Icon::Up.view()}
                </button>
            </div>
        </div>
    }
    .into_any()
}
