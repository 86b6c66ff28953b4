//! Raising, wording and closing notices. They commit with the change that they tell of.

use super::{Core, quiet, session::Desk, state::Shared};
use protocol::{
    Ask, Body, BotId, Item, Millis, NOTICES_IN_FEED, Notice, Preference, Preferences, Problem, Reply, Route, SessionId,
    State, file_name,
};
use store::{News, NoticeRecord, StoredNotice};
use text::{Lang, first_line};

pub(super) const PREFERENCES_KEY: &str = "preferences";
const TEXT_LETTERS: usize = 300;
/// How long a push waits to be able to say that the work has reached Dropbox.
const SYNC_WAIT: Millis = 15_000;
const HOUR: Millis = 3_600_000;
/// A page says each minute that it shows an ask. If it falls silent, the person has left without answering.
const ASK_GRACE: Millis = 90_000;

/// What closes it: the ask being settled, the login coming back, or else its session being read.
fn topic(news: &News, session: Option<&SessionId>) -> String {
    match news {
        News::Ask(ask, ..) => ask.to_string(),
        News::SignedOut(agent) => agent.key().into(),
        _ => session.map(SessionId::to_string).unwrap_or_default(),
    }
}

fn words(news: &News, lang: Lang) -> String {
    let joined = |head: &str, rest: &str| if rest.is_empty() { head.into() } else { format!("{head}: {rest}") };
    match news {
        News::Ask(_, kind, summary) => joined(kind.wanted(lang), summary),
        News::Done(answer) => joined(lang.done(), answer),
        News::Problem(problem) => problem.cause(lang),
        News::Todo(title) => format!("{} {title}", lang.left_you_a_todo()),
        News::Routine(name, outcome, answer) => {
            joined(&format!("{} · {}", lang.routine_named(name), outcome.describe(lang)), answer)
        }
        News::RoutinePaused(name) => joined(lang.routine_failing(), name),
        News::SignedOut(agent) => lang.logged_out(&agent.name()),
    }
}

fn set_member<T: PartialEq>(set: &mut Vec<T>, member: T, is_in: bool) {
    set.retain(|other| *other != member);
    set.extend(is_in.then_some(member));
}

impl Shared {
    pub fn announce(&mut self, news: News, place: Option<(BotId, SessionId)>) -> Reply<()> {
        self.announce_after(0, news, place)
    }

    /// Only its push waits.
    fn announce_after(&mut self, wait: Millis, news: News, place: Option<(BotId, SessionId)>) -> Reply<()> {
        let (bot, session) = place.as_ref().map(|(bot, session)| (bot, session)).unzip();
        let due = quiet::due_at(&self.preferences, news.kind(), bot, self.now, self.config.zone())?;
        let topic = topic(&news, session);
        let record = NoticeRecord { at: self.now, news, place, loud: due == Some(self.now), synced: false };
        self.store.add_notice(&topic, &record, due.map(|due| due.max(self.now + wait)))?;
        self.engine.courier_bell.notify_one();
        self.views_changed();
        Ok(())
    }
}

impl Desk<'_> {
    pub(super) fn announce(&mut self, news: News) -> Reply<()> {
        self.shared.announce(news, Some((self.session.record.bot.clone(), self.session.record.id.clone())))
    }

    /// Its work has just ended in `state`.
    pub(super) fn announce_outcome(&mut self, state: State, is_syncing: bool) -> Reply<()> {
        let record = &self.session.record;
        let problem = record.open_problem.map(|n| self.shared.store.item(&record.id, n)).transpose()?.flatten();
        match (state, problem) {
            // The result is announced where it lands.
            _ if record.origin.is_some() => Ok(()),
            (State::Done, _) => {
                let (wait, place) = (if is_syncing { SYNC_WAIT } else { 0 }, (record.bot.clone(), record.id.clone()));
                self.shared.announce_after(wait, News::Done(record.preview.clone()), Some(place))
            }
            // The watchdog says that once for all sessions.
            (_, Some(Item { body: Body::Problem(Problem::LoggedOut(_), _), .. })) => Ok(()),
            (State::Error, Some(Item { body: Body::Problem(problem, _), .. })) => self.announce(News::Problem(problem)),
            _ => Ok(()),
        }
    }
}

impl Core {
    pub fn notice(&self, StoredNotice { id, open, record }: &StoredNotice, lang: Lang) -> Notice {
        let NoticeRecord { at, news, place, loud, synced } = record;
        let (bot, session) = place.clone().unzip();
        let former = || Some(self.sessions.get(session.as_ref()?)?.record.folder.clone());
        let title = match &bot {
            Some(bot) if bot.is_orchestrator() => Some(lang.orchestrator().into()),
            Some(bot) => self
                .shared
                .placed(bot)
                .ok()
                .map(|placed| placed.path())
                .or_else(former)
                .map(|path| file_name(&path).into()),
            None => None,
        };
        let is_answerable =
            |ask: &&Ask| matches!(news, News::Ask(id, ..) if *id == ask.id) && ask.is_answerable_from_summary();
        Notice {
            id: *id,
            at: *at,
            kind: news.kind(),
            ask: self.shared.asks.iter().map(|open| &open.ask).find(is_answerable).map(|ask| ask.id.clone()),
            title: title.unwrap_or("Folder Bot".into()),
            text: first_line(&words(news, lang), TEXT_LETTERS)
                + &if *synced { format!(" · {}", lang.in_dropbox()) } else { String::new() },
            link: bot.as_ref().map_or("/?show=agents".into(), |bot| Route::to(bot, session.as_ref()).path()),
            bot,
            session,
            open: *open,
            loud: *loud,
        }
    }

    pub fn open_notices(&self, lang: Lang) -> Reply<Vec<Notice>> {
        Ok(self.store().open_notices(NOTICES_IN_FEED)?.iter().map(|notice| self.notice(notice, lang)).collect())
    }

    pub fn read_notices(&mut self, ids: Option<&[u32]>) -> Reply<()> {
        self.shared.views_changed();
        let open = self.store().open_notices(u32::MAX as usize)?;
        open.iter().filter(|notice| ids.is_none_or(|ids| ids.contains(&notice.id))).try_for_each(|notice| match notice
            .record
            .news
        {
            News::Ask(..) => self.store().move_push(notice.id, Some(self.shared.now + ASK_GRACE)),
            _ => self.store().close_notice(notice.id),
        })
    }

    pub fn preferences(&self) -> &Preferences {
        &self.shared.preferences
    }

    pub fn prefer(&mut self, preference: Preference) -> Reply<()> {
        let (shared, day) = (&mut self.shared, 24 * 60);
        let preferences = &mut shared.preferences;
        match preference {
            Preference::Tell(kind, wanted) => set_member(&mut preferences.off, kind, !wanted),
            Preference::Mute(bot, muted) => set_member(&mut preferences.muted, bot, muted),
            Preference::QuietAtNight(quiet) => preferences.quiet_at_night = quiet,
            Preference::Night(from, to) => preferences.night = (from % day, to % day),
            Preference::QuietForAnHour(quiet) => preferences.quiet_until = if quiet { shared.now + HOUR } else { 0 },
            Preference::Budget(agent, tokens) => {
                preferences.budgets.retain(|(other, _)| *other != agent);
                preferences.budgets.extend((tokens > 0).then_some((agent, tokens)));
            }
        }
        let open = shared.store.open_notices(u32::MAX as usize)?;
        for StoredNotice { id, record, .. } in open.iter().filter(|notice| !notice.record.loud) {
            let bot = record.place.as_ref().map(|(bot, _)| bot);
            let due = quiet::due_at(&shared.preferences, record.news.kind(), bot, shared.now, shared.config.zone())?;
            shared.store.move_push(*id, due)?;
        }
        shared.views_changed();
        shared.engine.courier_bell.notify_one();
        shared.store.set_memo(PREFERENCES_KEY, &shared.preferences)
    }

    pub fn next_morning(&self, after: Millis) -> Reply<Millis> {
        quiet::next_morning(self.preferences(), after, self.config().zone())
    }
}
