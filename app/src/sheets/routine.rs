//! The form for a routine, with its next runs and its history.

use crate::{
    Route, api,
    browser::new_command_id,
    dates::moment,
    state::Ui,
    widgets::{all, block, button, dialog, fetched, field, labelled, live, nothing, select, text, text_area},
};
use futures::future::OptionFuture;
use leptos::{prelude::*, task::spawn_local};
use protocol::{Agent, BotId, Mode, Routine, RoutineCommand, RoutineState, RoutineView, Run, RunOutcome, Sentence};
use text::first_line;

const MODES: [Mode; 5] = [Mode::ReadOnly, Mode::Plan, Mode::Ask, Mode::Edits, Mode::All];

#[derive(Clone, PartialEq)]
pub enum RoutineSheet {
    /// To be filled from these words, if there are any.
    Sentence(String),
    Starter(Routine),
    Saved(Routine),
}

#[derive(Clone, Copy)]
struct Form {
    ui: Ui,
    bot: StoredValue<BotId>,
    name: RwSignal<String>,
    cron: RwSignal<String>,
    timezone: RwSignal<String>,
    prompt: RwSignal<String>,
    /// 0 is the bot's own.
    agent: RwSignal<usize>,
    mode: RwSignal<usize>,
    /// What the sentence left open.
    doubt: RwSignal<Option<&'static str>>,
}

impl Form {
    fn new(ui: Ui, routine: &Routine) -> Self {
        let typed = |text: &str| RwSignal::new(text.to_owned());
        Self {
            ui,
            bot: StoredValue::new(ui.focus.get_untracked().bot),
            name: typed(&routine.name),
            cron: typed(&routine.cron),
            timezone: typed(routine.timezone.as_deref().unwrap_or_default()),
            prompt: typed(&routine.prompt),
            agent: RwSignal::new(
                Agent::ALL.iter().position(|agent| Some(*agent) == routine.vendor).map_or(0, |at| at + 1),
            ),
            mode: RwSignal::new(MODES.iter().position(|mode| *mode == routine.mode()).unwrap_or(0)),
            doubt: RwSignal::default(),
        }
    }

    fn routine(self, was: Option<&Routine>) -> Routine {
        let mode = MODES[self.mode.get()];
        Routine {
            name: self.name.get(),
            cron: self.cron.get(),
            prompt: self.prompt.get(),
            vendor: self.agent.get().checked_sub(1).map(|at| Agent::ALL[at]),
            approve: Some(mode).filter(|_| mode != Mode::ReadOnly || was.is_some_and(|was| was.approve.is_some())),
            timezone: Some(self.timezone.get()).filter(|zone| !zone.is_empty()),
        }
    }

    fn fill(self, words: String) {
        self.ui.attempt(async move {
            let Sentence { cron, time_is_guessed, prompt } = api::read_sentence(words).await?;
            let lang = self.ui.lang;
            self.doubt.try_set(if cron.is_none() {
                Some(lang.no_schedule_found())
            } else {
                time_is_guessed.then(|| lang.time_is_guessed())
            });
            self.name.try_set(first_line(&prompt, 30));
            self.cron.try_set(cron.unwrap_or_default());
            self.prompt.try_set(prompt);
            Ok(())
        });
    }

    /// The form closes only when the host has agreed, so nothing typed is lost.
    fn command(self, command: RoutineCommand, closes: bool) {
        let (ui, sending) = (self.ui, api::change_routine(new_command_id(), self.bot.get_value(), command));
        ui.attempt(async move { sending.await.map(|_| closes.then(|| ui.sheet.set(None))).map(drop) });
    }
}

fn sentence_field(form: Form, words: String) -> AnyView {
    if !words.is_empty() {
        let words = words.clone();
        spawn_local(async move { form.fill(words) });
    }
    let (lang, words) = (form.ui.lang, RwSignal::new(first_line(&words, 500)));
    let fill = move || form.fill(words.get_untracked());
    let doubt = live(move || form.doubt.get().map_or_else(nothing, |doubt| text("warn", doubt)));
    all([
        block("inline", [field(lang.routine_sentence(), words, false, fill), button("button", lang.fill_in(), fill)]),
        doubt,
    ]
    .into_iter())
}

fn next_runs(form: Form) -> AnyView {
    let (ui, next) = (form.ui, fetched(move || api::next_runs(form.cron.get(), Some(form.timezone.get()))));
    live(move || match (next.get().filter(|_| !form.cron.read().trim().is_empty()), ui.clock.get()) {
        (Some(Ok(next)), Some(now)) => {
            let times = Vec::from_iter(next.at.iter().map(|at| moment(*at, now, ui.lang))).join(", ");
            text("faint next-runs", format!("{} · {}", ui.lang.next_runs(&times), ui.lang.schedule_zone(&next.zone)))
        }
        (Some(Err(failure)), _) => text("faint bad next-runs", failure.explain(ui.lang)),
        _ => nothing(),
    })
}

fn run_row(form: Form, Run { at, slots, outcome, session }: Run) -> AnyView {
    let (ui, times) = (form.ui, if slots > 1 { format!(" ×{slots}") } else { String::new() });
    let tone = if matches!(outcome, RunOutcome::Running | RunOutcome::Done) { "faint" } else { "faint warn" };
    view! {
        <a class="entry run" href=session.map(|session| Route::to(&form.bot.read_value(), Some(&session)).path())>
            {text("grow", moment(at, ui.clock.get_untracked().unwrap_or_default(), ui.lang))}
            {text(tone, format!("{}{times}", outcome.describe(ui.lang)))}
        </a>
    }
    .into_any()
}

fn delete(ui: Ui, bot: BotId, routine: Routine, state: RoutineState) {
    let change = move |command| {
        let changing = api::change_routine(new_command_id(), bot.clone(), command);
        async move { changing.await.map(|_| ui.disk.notify()) }
    };
    let (deleting, said) = (change(RoutineCommand::Delete(routine.name.clone())), ui.lang.deleted(&routine.name));
    let restore = move || {
        let saving = change(RoutineCommand::Save { routine: routine.clone(), was: None });
        let pausing = matches!(state, RoutineState::Paused | RoutineState::Failing)
            .then(|| change(RoutineCommand::Pause(routine.name.clone())));
        ui.attempt(async move {
            saving.await?;
            OptionFuture::from(pausing).await.unwrap_or(Ok(()))
        });
    };
    ui.attempt(async move {
        deleting.await?;
        ui.sheet.set(None);
        // Saving it again would confirm it.
        if state == RoutineState::Unconfirmed {
            ui.tell(said)
        } else {
            ui.offer(said, ui.lang.undo(), restore)
        }
        Ok(())
    });
}

fn controls(form: Form, RoutineView { routine, state, history, .. }: RoutineView) -> AnyView {
    let lang = form.ui.lang;
    let act = |label, command: fn(String) -> RoutineCommand| {
        let name = routine.name.clone();
        button("button", label, move || form.command(command(name.clone()), false))
    };
    let running = match state {
        RoutineState::Unconfirmed | RoutineState::Dormant => Vec::new(),
        RoutineState::Scheduled => {
            vec![act(lang.run_now(), RoutineCommand::Run), act(lang.pause(), RoutineCommand::Pause)]
        }
        RoutineState::Paused | RoutineState::Failing => {
            vec![act(lang.run_now(), RoutineCommand::Run), act(lang.resume(), RoutineCommand::Resume)]
        }
    };
    let delete =
        button("button danger", lang.delete(), move || delete(form.ui, form.bot.get_value(), routine.clone(), state));
    let buttons = block("inline", [running.into_any(), text("grow", ""), delete]);
    let title = (!history.is_empty()).then(|| text("faint", lang.history()));
    all([buttons]
        .into_iter()
        .chain(title)
        .chain([block("runs", [all(history.into_iter().map(|run| run_row(form, run)))])]))
}

pub fn routine(ui: Ui, sheet: RoutineSheet) -> AnyView {
    let (lang, blank) = (ui.lang, Routine::default());
    let (shown, was, words) = match &sheet {
        RoutineSheet::Sentence(words) => (&blank, None, Some(words.clone())),
        RoutineSheet::Starter(routine) => (routine, None, None),
        RoutineSheet::Saved(routine) => (routine, Some(routine.clone()), None),
    };
    let (form, title) = (Form::new(ui, shown), if was.is_some() { lang.routine() } else { lang.new_routine() });
    let (was, all_routines) =
        (StoredValue::new(was), fetched(move || (ui.disk.track(), api::routines(form.bot.get_value(), false)).1));
    let saved = Memo::new(move |_| {
        let name = was.get_value()?.name;
        all_routines.get()?.ok()?.into_iter().find(|view| view.routine.name == name)
    });
    let state = Memo::new(move |_| saved.read().as_ref().map(|view| view.state));
    let notice = live(move || match state.get() {
        Some(RoutineState::Unconfirmed) => text("warn", lang.routine_waits_help()),
        Some(RoutineState::Failing) => text("warn", lang.routine_failing()),
        _ => nothing(),
    });
    let save = move || {
        let was = was.get_value();
        form.command(RoutineCommand::Save { routine: untrack(|| form.routine(was.as_ref())), was }, true);
    };
    let typed = |label, value| labelled(label, field(label, value, false, || {}));
    let prompt = text_area(lang.prompt(), form.prompt);
    let agents = [lang.usual_agent()].into_iter().chain(Agent::ALL.map(Agent::short_name)).collect();
    let fields = block(
        "scroll padded",
        [
            notice,
            words.map_or_else(nothing, |words| sentence_field(form, words)),
            typed(lang.name(), form.name),
            block("pair", [typed(lang.schedule(), form.cron), typed(lang.time_zone(), form.timezone)]),
            next_runs(form),
            labelled(lang.prompt(), prompt),
            block(
                "pair",
                [
                    select(lang.mode(), MODES.map(|mode| mode.name(lang)).into(), form.mode),
                    select(lang.agent(), agents, form.agent),
                ],
            ),
            live(move || saved.get().map_or_else(nothing, |view| controls(form, view))),
        ],
    );
    let primary = live(move || {
        button(
            "button primary",
            if state.get() == Some(RoutineState::Unconfirmed) { lang.confirm() } else { lang.save() },
            save,
        )
    });
    dialog(ui, "sheet", title.into(), view! { {fields}<footer>{block("actions", [primary])}</footer> }.into_any())
}
