//! A bot's `.bot.yml`, and the orchestrator's `.claude/routines.yml`.

use crate::{nfc, schedule::Schedule, yaml, yaml_list};
use protocol::{Agent, MESSAGE_LIMIT_BYTES, Mode, Refusal, Reply, Routine};
use serde::Deserialize;
use serde_saphyr::Spanned;

pub const BOT_FILE: &str = ".bot.yml";
pub const ORCHESTRATOR_FILE: &str = ".claude/routines.yml";
const ROUTINES_LIMIT: usize = 50;
const NAME_LIMIT: usize = 80;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BotSettings {
    pub vendor: Option<Agent>,
    /// As it was typed, with its line.
    pub repo: Option<(String, usize)>,
    pub is_no_candidate: bool,
    pub routines: Vec<Routine>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: Spanned<String>,
    cron: Spanned<String>,
    prompt: Spanned<String>,
    vendor: Option<Agent>,
    approve: Option<Mode>,
    timezone: Option<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    vendor: Option<Agent>,
    repo: Option<Spanned<String>>,
    candidate: Option<bool>,
    routines: Option<Vec<Written>>,
}

/// In the form that reading it back gives.
pub fn tidied(routine: &Routine) -> Routine {
    Routine {
        name: nfc(routine.name.trim()),
        cron: routine.cron.split_whitespace().collect::<Vec<_>>().join(" "),
        prompt: crate::lines::to_lf(routine.prompt.trim()),
        timezone: routine.timezone.as_deref().map(str::trim).filter(|zone| !zone.is_empty()).map(Into::into),
        ..*routine
    }
}

pub fn check(routine: &Routine, earlier: &[Routine]) -> Reply<()> {
    if routine.name.is_empty() || routine.name.chars().count() > NAME_LIMIT || routine.name.contains(char::is_control) {
        return Err(Refusal::BadRoutineName(NAME_LIMIT));
    }
    if earlier.iter().any(|other| other.name == routine.name) {
        return Err(Refusal::Exists(routine.name.clone()));
    }
    if earlier.len() >= ROUTINES_LIMIT {
        return Err(Refusal::TooManyRoutines(ROUTINES_LIMIT));
    }
    Schedule::new(&routine.cron, routine.timezone.as_deref().or(Some("UTC")))?;
    match routine.prompt.len() {
        0 => Err(Refusal::Empty),
        length if length > MESSAGE_LIMIT_BYTES => Err(Refusal::MessageTooLong),
        _ => Ok(()),
    }
}

/// The file may also be nothing but the list of routines.
pub fn parse(text: &str, path: &str) -> Reply<BotSettings> {
    let plain = yaml::as_meant(text);
    let file = match yaml_list::is_bare(&plain) {
        true => File { routines: yaml::parse(&plain, path, 0)?, ..File::default() },
        false => yaml::parse::<Option<File>>(&plain, path, 0)?.unwrap_or_default(),
    };
    let (line_of, mut routines) = (|value: &Spanned<String>| value.referenced.line() as usize, Vec::new());
    for Written { name, cron, prompt, vendor, approve, timezone } in file.routines.unwrap_or_default() {
        let [name_text, cron_text, prompt_text] = [&name, &cron, &prompt].map(|field| field.value.clone());
        let zone = timezone.as_ref().map(|zone| zone.value.clone());
        let routine =
            tidied(&Routine { name: name_text, cron: cron_text, prompt: prompt_text, vendor, approve, timezone: zone });
        check(&routine, &routines).map_err(|refusal| {
            let field = match &refusal {
                Refusal::BadCron(_) | Refusal::NeverDue(_) => &cron,
                Refusal::BadZone(_) => timezone.as_ref().unwrap_or(&name),
                Refusal::Empty | Refusal::MessageTooLong => &prompt,
                _ => &name,
            };
            Refusal::AtLine { path: path.into(), line: line_of(field), refusal: refusal.into() }
        })?;
        routines.push(routine);
    }
    let repo =
        file.repo.map(|repo| (repo.value.trim().to_owned(), line_of(&repo))).filter(|(path, _)| !path.is_empty());
    Ok(BotSettings { vendor: file.vendor, repo, is_no_candidate: file.candidate == Some(false), routines })
}

fn fields(routine: &Routine) -> yaml_list::Fields {
    let Routine { name, cron, prompt, vendor, approve, timezone } = routine.clone();
    let (vendor, approve) = (vendor.map(|agent| agent.key().into()), approve.map(|mode| mode.key().into()));
    vec![
        ("name", Some(name)),
        ("cron", Some(cron)),
        ("timezone", timezone),
        ("vendor", vendor),
        ("approve", approve),
        ("prompt", Some(prompt)),
    ]
}

/// Replaces the routine called `was` by `routine`. Without the first it adds, and without the second it removes.
pub fn put_routine(text: &str, path: &str, was: Option<&str>, routine: Option<&Routine>) -> Reply<String> {
    let (mut expected, routine) = (parse(text, path)?, routine.map(tidied));
    let old: Vec<_> = expected.routines.iter().map(fields).collect();
    let at = match was {
        Some(was) => expected
            .routines
            .iter()
            .position(|other| other.name == was)
            .ok_or_else(|| Refusal::NoRoutine(was.into()))?,
        None => old.len(),
    };
    expected.routines.drain(at..old.len().min(at + 1));
    routine.iter().try_for_each(|routine| check(routine, &expected.routines))?;
    expected.routines.splice(at..at, routine.clone());
    let edited = yaml_list::put(text, "routines", &old, at, routine.as_ref().map(fields).as_ref());
    let without_lines =
        |settings: BotSettings| BotSettings { repo: settings.repo.clone().map(|(repo, _)| (repo, 0)), ..settings };
    let reads_back = |edited: &String| parse(edited, path).map(without_lines) == Ok(without_lines(expected.clone()));
    edited.filter(reads_back).ok_or_else(|| Refusal::CannotSplice(path.into()))
}
