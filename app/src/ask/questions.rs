//! The body of a question card: choices, or the person's own words.

use super::Reply;
use crate::widgets::{all, button, field, text};
use leptos::prelude::*;
use protocol::{Choice, Question, Verdict};
use text::Lang;

#[derive(Clone, Default)]
pub struct AnswerDraft {
    chosen: ArcRwSignal<Vec<String>>,
    typed: ArcRwSignal<String>,
}

#[derive(Clone, Copy)]
struct Answer {
    chosen: RwSignal<Vec<String>>,
    typed: RwSignal<String>,
    multiple: bool,
}

impl Answer {
    /// Where only one answer is wanted, typed words take the place of a choice.
    fn parts(self) -> Vec<String> {
        let typed = Some(self.typed.read().trim().to_owned()).filter(|typed| !typed.is_empty());
        let chosen = if self.multiple || typed.is_none() { self.chosen.get() } else { Vec::new() };
        chosen.into_iter().chain(typed).collect()
    }

    fn toggle(self, label: String) {
        let was_chosen = untrack(|| self.parts()).contains(&label);
        if !self.multiple {
            self.typed.set(String::new());
        }
        let mut chosen = self.chosen.write();
        chosen.retain(|other| self.multiple && *other != label);
        chosen.extend((!was_chosen).then_some(label));
    }
}

fn question(
    Question { text: asked, choices, .. }: Question,
    answer: Answer,
    lang: Lang,
    submit: impl Fn() + 'static,
) -> AnyView {
    let choice = move |Choice { label, description }| {
        let own = StoredValue::new(label.clone());
        let pressed = move || answer.parts().contains(&own.read_value()).to_string();
        view! {
            <button class="choice" aria-pressed=pressed on:click=move |_| answer.toggle(own.get_value())>
                {text("", label)}
                {text("faint", description)}
            </button>
        }
        .into_any()
    };
    view! {
        <div class="question">
            {text("", asked)}{all(choices.into_iter().map(choice))}
            {field(lang.own_answer(), answer.typed, false, submit)}
        </div>
    }
    .into_any()
}

/// Those of this ask, made now if it has none. Those of settled asks are dropped.
fn drafts(Reply { ui, ask, .. }: Reply, count: usize) -> Vec<AnswerDraft> {
    let (mut all, id) = (ui.answers.write_value(), ask.get_value());
    all.retain(|(id, _)| ui.asks.read_untracked().iter().any(|open| open.id == *id));
    let known = all.iter().find(|(other, _)| *other == id).map(|(_, drafts)| drafts.clone());
    known.unwrap_or_else(|| {
        let drafts: Vec<AnswerDraft> = (0..count).map(|_| AnswerDraft::default()).collect();
        all.push((id, drafts.clone()));
        drafts
    })
}

pub fn questions(questions: Vec<Question>, reply: Reply) -> AnyView {
    let bind = |(asked, draft): (&Question, AnswerDraft)| Answer {
        chosen: draft.chosen.into(),
        typed: draft.typed.into(),
        multiple: asked.multiple,
    };
    let (lang, answers) = (
        reply.ui.lang,
        StoredValue::new(questions.iter().zip(drafts(reply, questions.len())).map(bind).collect::<Vec<_>>()),
    );
    let complete = move || {
        let joined: Vec<String> = answers.get_value().into_iter().map(|answer| answer.parts().join(", ")).collect();
        Some(joined).filter(|joined| !joined.contains(&String::new()))
    };
    let submit = move || untrack(complete).into_iter().for_each(|answers| reply.give(Verdict::Answers(answers)));
    view! {
        {all(
            questions.into_iter().zip(answers.get_value()).map(|(asked, answer)| question(asked, answer, lang, submit)),
        )}
        <div class="actions">
            <button class="button primary" disabled=move || complete().is_none() on:click=move |_| submit()>
                {lang.answer()}
            </button>
            {button("button", lang.skip(), move || reply.give(Verdict::Deny(String::new())))}
        </div>
    }
    .into_any()
}
