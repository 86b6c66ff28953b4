//! `folderbot status --menubar`: the glance page as a SwiftBar or xbar plugin prints it.

use super::{Complaint, Printer, client::Client, lang};
use app::api;
use host::DataDir;
use protocol::{Ask, BotId, Overview, Route, State, combined_state, sentence};
use std::path::{Path, absolute};

/// A bar starts a line's parameters, which can run commands, and dashes at its start make a submenu.
fn item(text: &str, parameters: &str) -> String {
    let text = text::first_line(text, 200).replace('|', "¦");
    let guard = if text.starts_with('-') { "\u{2060}" } else { "" };
    format!("{guard}{text} | emojize=false symbolize=false ansi=false {parameters}").trim_end().into()
}

fn face(state: State) -> &'static str {
    match state {
        State::Idle => "📁",
        State::Done => "📁✓",
        State::Error => "📁✗",
        State::Running => "📂…",
        State::Asking => "📂!",
    }
}

fn menu(client: &Client, data_dir: Option<&Path>) -> Result<Vec<String>, Complaint> {
    let (lang, url, program) = (lang(), client.call(api::GetStatus {})?.url, std::env::current_exe()?);
    let (Overview { bots, asks, .. }, usage) = (client.call(api::GetOverview {})?, client.call(api::GetUsage {})?);
    let opens = |route: Route| format!("href={url}{}", route.path());
    let name = |id: &BotId| bots.iter().find(|bot| bot.id == *id).map_or("", |bot| bot.called(lang));
    let own_data = data_dir
        .map(absolute)
        .transpose()?
        .map(|data| format!(r#" param4="--data-dir={}""#, data.display()))
        .unwrap_or_default();
    let answers = |ask: &Ask, verdict: &str| {
        format!(
            r#"bash="{}" param1=answer param2={} param3={verdict}{own_data} terminal=false refresh=true"#,
            program.display(),
            ask.id
        )
    };
    let count = if asks.is_empty() { String::new() } else { format!(" {}", asks.len()) };
    let mut lines = vec![
        format!("{}{count}", face(combined_state(&bots))),
        "---".into(),
        item(&sentence(&bots, lang), &opens(Route::Glance)),
    ];
    for ask in &asks {
        let card = opens(Route::to(&ask.bot, Some(&ask.session)));
        lines.extend([
            "---".into(),
            item(&format!("{}: {}", name(&ask.bot), ask.kind.wanted(lang)), &card),
            item(&ask.summary, &card),
        ]);
        lines.extend(ask.is_answerable_from_summary().then(|| item(lang.allow(), &answers(ask, "allow"))));
        lines.push(item(lang.deny(), &answers(ask, "deny")));
    }
    lines.push("---".into());
    for (bot, progress) in
        bots.iter().filter(|bot| bot.state == State::Running).filter_map(|bot| Some((bot, bot.progress.as_ref()?)))
    {
        lines.push(item(
            &format!("{}: {}", bot.called(lang), progress.activity.describe(lang)),
            &opens(Route::to(&bot.id, bot.session.as_ref())),
        ));
    }
    lines.extend(usage.agents.iter().map(|agent| item(&agent.describe(lang), "")));
    lines.push(item(lang.tell_the_orchestrator(), &opens(Route::to(&BotId::orchestrator(), None))));
    Ok(lines)
}

/// A plugin that fails shows only a warning sign, so the cause goes into the menu.
pub fn run(data: &DataDir, data_dir: Option<&Path>, printer: Printer) -> Result<(), Complaint> {
    let lines = Client::find(data).and_then(|client| menu(&client, data_dir));
    let lines = lines.unwrap_or_else(|Complaint(cause)| vec!["📁z".into(), "---".into(), item(&cause, "")]);
    printer.print(&lines, || lines.join("\n"));
    Ok(())
}
