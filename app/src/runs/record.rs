//! One run: what it proves first, and then who did what, each with its evidence.

use super::{RunSheet, proof, seconds, show};
use crate::{
    api,
    browser::now,
    dates::moment,
    state::Ui,
    widgets::{Icon, all, block, button, dialog, fetched, live, loaded, nothing, text, trusted_html, when},
};
use leptos::prelude::*;
use protocol::{CallRecord, Millis, RoleRecord, RunRecord, WorkStatus, role_name};

const STEPS_AT_FIRST: usize = 100;

#[derive(Clone, Copy)]
struct Page {
    ui: Ui,
    id: StoredValue<String>,
}

#[derive(Clone)]
enum Step {
    Call(CallRecord),
    Report(RoleRecord),
    Intervention(String),
}

impl Page {
    fn contents(self, artifact: String) -> AnyView {
        let (ui, class) = (self.ui, if artifact.ends_with(".md") { "prose" } else { "subject" });
        let html = fetched(move || api::evidence(ui.focus.get_untracked().bot, self.id.get_value(), artifact.clone()));
        loaded(ui, html, move |html| trusted_html(class, html))
    }

    /// A line that opens on a file of the bundle.
    fn evidence(self, line: AnyView, artifact: Option<String>) -> AnyView {
        let (is_open, has_none) = (RwSignal::new(false), artifact.is_none());
        let artifact = StoredValue::new(artifact.unwrap_or_default());
        let contents = move || self.contents(artifact.get_value());
        view! {
            <button class="summary" disabled=has_none aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|open| *open = !*open)>
                {Icon::Right.view()}
                {line}
            </button>
            {when(move || is_open.get(), contents)}
        }
        .into_any()
    }

    fn stale(self, is_stale: bool) -> AnyView {
        if is_stale { text("tag warn", self.ui.lang.before_last_edit()) } else { nothing() }
    }

    fn call(self, call: CallRecord) -> AnyView {
        let end = match (&call.verification, call.status) {
            (Some(check), _) => (self.stale(check.is_stale), proof(Some(check.result), self.ui.lang)).into_any(),
            (None, WorkStatus::Done) => nothing(),
            (None, WorkStatus::Running) => text("tag warn", self.ui.lang.running()),
            (None, WorkStatus::Failed) => text("tag warn", self.ui.lang.failed()),
            (None, WorkStatus::Cut) => text("tag warn", self.ui.lang.cut_short()),
        };
        self.evidence(
            (text("faint", call.tool), text("mono cut grow", call.summary), end).into_any(),
            Some(call.artifact),
        )
    }

    fn step(self, step: Step) -> AnyView {
        match step {
            Step::Call(call) => self.call(call),
            Step::Intervention(words) => text("words", words),
            Step::Report(role) => {
                let verdict = role.verdict.map_or_else(nothing, |verdict| {
                    text(if verdict == "PASS" { "tag good" } else { "tag bad" }, verdict)
                });
                let line = (
                    text("faint", self.ui.lang.run_report()),
                    text("cut grow", role.summary),
                    self.stale(role.is_stale),
                    verdict,
                );
                // A workflow's hand-off is a form for the agent, which the conversation shows.
                let task = if role.task.starts_with("WORK_ITEM") { nothing() } else { text("faint cut", role.task) };
                (task, self.evidence(line.into_any(), role.artifact)).into_any()
            }
        }
    }

    fn timeline(self, run: &RunRecord) -> AnyView {
        let calls = run.calls.iter().map(|call| (call.at, call.owner.role.clone(), Step::Call(call.clone())));
        let reports = run
            .roles
            .iter()
            .map(|role| (role.ended.unwrap_or(run.summary.updated), role.role.clone(), Step::Report(role.clone())));
        let words = run
            .interventions
            .iter()
            .map(|(at, words)| (*at, self.ui.lang.me().to_owned(), Step::Intervention(words.clone())));
        let (mut steps, began, shown) =
            (Vec::from_iter(calls.chain(reports).chain(words)), run.summary.at, RwSignal::new(STEPS_AT_FIRST));
        steps.sort_by_key(|(at, ..)| *at);
        let lane = move |steps: &[(Millis, String, Step)]| {
            let head = block(
                "inline",
                [
                    text("role", role_name(&steps[0].1, self.ui.lang)),
                    text("faint", format!("+{}", seconds((steps[0].0 - began).max(0)))),
                ],
            );
            block(
                if steps[0].1 == protocol::MAIN_ROLE { "lane" } else { "lane other" },
                [head, all(steps.iter().map(|(.., step)| self.step(step.clone())))],
            )
        };
        live(move || {
            let (first, rest) = steps.split_at(shown.get().min(steps.len()));
            let more = view! { <button class="entry faint" on:click=move |_| *shown.write() *= 4>{self.ui.lang.show_more(&rest.len())}</button> };
            (all(first.chunk_by(|left, right| left.1 == right.1).map(lane)), (!rest.is_empty()).then_some(more))
                .into_any()
        })
    }

    fn body(self, run: RunRecord) -> AnyView {
        let (lang, summary) = (self.ui.lang, &run.summary);
        let part = |title: &str, is_empty: bool, body: AnyView| {
            if is_empty { nothing() } else { block("stack", [text("title", title), body]) }
        };
        let commit = run.head.as_ref().map(|head| format!("{} {head:.8}", run.branch.as_deref().unwrap_or_default()));
        let facts = [
            summary.state.describe(lang).into(),
            moment(summary.at, now(), lang),
            seconds(summary.updated - summary.at),
            run.model.clone(),
        ];
        let facts = Vec::from_iter(facts.into_iter().chain(commit).filter(|fact| !fact.is_empty())).join(" · ");
        let checks = match &run.checks()[..] {
            [] => text("faint", lang.nothing_verified()),
            checks => all(checks.iter().map(|(call, _)| self.call((*call).clone()))),
        };
        let files = text("mono words", run.files.join("\n"));
        let patch =
            run.head.as_ref().map(|_| self.evidence(text("mono", "git/after.patch"), Some("git/after.patch".into())));
        all([
            text("faint", facts),
            part(lang.run_request(), run.request.is_empty(), text("words", run.request.clone())),
            part(lang.run_verification(), false, checks),
            part(
                lang.run_timeline(),
                run.calls.len() + run.roles.len() + run.interventions.len() == 0,
                self.timeline(&run),
            ),
            part(lang.run_files(), run.files.is_empty(), (files, patch).into_any()),
            part(lang.run_answer(), run.answer.is_empty(), self.contents("final.md".into())),
        ]
        .into_iter())
    }
}

pub fn record(ui: Ui, id: String) -> AnyView {
    let (lang, page, bot) = (ui.lang, Page { ui, id: StoredValue::new(id) }, move || ui.focus.get_untracked().bot);
    let run = fetched(move || api::run_record(bot(), page.id.get_value()));
    let export = move || {
        let exporting = api::export_run(bot(), page.id.get_value());
        ui.attempt(async move {
            ui.open_file(&exporting.await?, false);
            ui.sheet.set(None);
            Ok(())
        });
    };
    let compare = button("button", lang.compare_with(), move || show(ui, RunSheet::All(Some(page.id.get_value()))));
    let body = view! {
        <div class="scroll padded run-record" tabindex="0">{loaded(ui, run, move |run| untrack(|| page.body(run)))}</div>
        <footer>{block("actions", [button("button", lang.export_run(), export), compare])}</footer>
    };
    dialog(ui, "sheet tall broad", lang.runs().into(), body.into_any())
}
