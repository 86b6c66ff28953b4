//! Every setting: where it is, what it is called, and its control. Search reads the same table.

use super::{Section, agents, devices, dropbox, host, notifications, personal, usage};
use crate::{
    api,
    browser::{is_touch, matches_media},
    resident::shortcuts,
    sheets::{notices::quiet_hour, remote},
    state::Ui,
    widgets::{Fetched, fetched, live, nothing, text},
};
use leptos::prelude::*;
use protocol::{NoticeKind, Preference, Preferences};
use text::Lang;

type Name = fn(Lang) -> &'static str;

pub const SECTIONS: [(Section, Name); 9] = [
    (Section::General, Lang::general),
    (Section::Host, Lang::host_and_connection),
    (Section::Agents, Lang::agents),
    (Section::Harnesses, Lang::harnesses),
    (Section::Usage, Lang::usage),
    (Section::Display, Lang::display),
    (Section::Todos, Lang::todos),
    (Section::Notifications, Lang::notifications),
    (Section::Security, Lang::security),
];

/// What the controls share.
#[derive(Clone, Copy)]
pub struct Page {
    pub ui: Ui,
    pub preferences: Fetched<Preferences>,
    /// Notified when a control has changed something on the host.
    pub changed: Trigger,
}

impl Page {
    pub fn new(ui: Ui) -> Self {
        let changed = Trigger::new();
        let preferences = fetched(move || {
            changed.track();
            api::preferences()
        });
        Self { ui, preferences, changed }
    }

    /// Runs `work`, and then has the controls look again, however it went.
    pub fn change<T>(self, work: impl Future<Output = Result<T, api::Failure>> + 'static) {
        self.ui.attempt(async move {
            let outcome = work.await;
            self.changed.notify();
            outcome.map(drop)
        });
    }

    pub fn prefer(self, preference: Preference) {
        self.change(api::prefer(preference));
    }

    /// Draws once the preferences are known, and leaves the control alone after that.
    pub fn with_preferences(self, draw: impl Fn(Preferences) -> AnyView + Send + Sync + 'static) -> AnyView {
        let is_known = Memo::new(move |_| matches!(*self.preferences.read(), Some(Ok(_))));
        live(move || {
            is_known.get().then(|| self.preferences.get_untracked()?.ok()).flatten().map_or_else(nothing, &draw)
        })
    }
}

#[derive(Clone, Copy)]
pub struct Row {
    pub section: Section,
    pub title: &'static str,
    pub help: &'static str,
    /// Its control goes under the words, and not beside them.
    pub is_large: bool,
    pub control: fn(Page) -> AnyView,
}

pub fn rows(lang: Lang) -> Vec<Row> {
    use Section::*;
    let small = |section, title, help, control| Some(Row { section, title, help, is_large: false, control });
    let large = |section, title, help, control| Some(Row { section, title, help, is_large: true, control });
    let rows = [
        small(General, lang.language(), lang.on_this_device(), personal::language),
        small(General, lang.install_the_app(), lang.install_help(), |_| nothing())
            .filter(|_| !matches_media("(display-mode: standalone)")),
        small(General, lang.at_a_glance(), lang.glance_help(), host::glance_link),
        small(General, lang.version(), "", |page| text("mono", page.ui.host.read().version.clone())),
        large(General, lang.shortcuts(), "", |page| shortcuts::help(page.ui)).filter(|_| !is_touch()),
        large(Host, lang.from_your_phone(), lang.address_help(), |page| remote::address(page.ui)),
        large(Host, lang.dropbox(), lang.dropbox_help(), dropbox::dropbox),
        large(Host, lang.health(), lang.health_help(), host::health),
        large(Agents, lang.accounts(), lang.accounts_help(), agents::accounts),
        large(Agents, lang.skills(), lang.skills_help(), agents::skills),
        large(Harnesses, lang.harnesses(), lang.harnesses_help(), agents::harnesses),
        large(Usage, lang.tokens(), lang.usage_help(), usage::report),
        large(Usage, lang.budget(), lang.budget_help(), usage::budgets),
        small(Display, lang.theme(), lang.on_this_device(), personal::theme),
        small(Display, lang.character_size(), lang.on_this_device(), personal::character_size),
        large(Todos, lang.swipes(), lang.swipes_help(), personal::swipes),
        large(Notifications, lang.pushes(), lang.pushes_help(), notifications::pushes),
        small(Notifications, lang.sound(), lang.sound_help(), notifications::sound),
        small(Notifications, lang.needs_you(), lang.needs_you_help(), |page| text("faint", page.ui.lang.always_on())),
        small(Notifications, lang.done(), "", |page| notifications::kind(page, NoticeKind::Done, page.ui.lang.done())),
        small(Notifications, lang.problems(), "", |page| {
            notifications::kind(page, NoticeKind::Problem, page.ui.lang.problems())
        }),
        small(Notifications, lang.todos_for_you(), "", |page| {
            notifications::kind(page, NoticeKind::Todo, page.ui.lang.todos_for_you())
        }),
        small(Notifications, lang.routine_results(), lang.routine_results_help(), |page| {
            notifications::kind(page, NoticeKind::Routine, page.ui.lang.routine_results())
        }),
        large(Notifications, lang.quiet_hours(), lang.quiet_hours_help(), notifications::quiet_hours),
        small(Notifications, lang.quiet_for_an_hour(), "", |page| quiet_hour(page.ui)),
        large(Notifications, lang.muted_bots(), lang.muted_bots_help(), notifications::muted_bots),
        large(Notifications, lang.mail_digest(), lang.digest_help(), notifications::digest),
        large(Security, lang.devices(), lang.devices_help(), devices::devices),
    ];
    rows.into_iter().flatten().collect()
}
