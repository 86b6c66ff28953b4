//! Closing a turn with a card of the files that it changed, and its run bundle. The session counts as running until then.

use super::Desk;
use crate::{
    engine::{Core, state::Shared},
    keeper::Place,
    turns::{Call, TICK, Turn},
};
use protocol::{Body, BotId, ChangeSummary, CommandId, Millis, Reply, SessionId, State};
use std::{collections::BTreeSet, path::PathBuf};
use store::SessionRecord;

const UNDONE_NAMED: usize = 20;

#[derive(Default)]
pub struct Review {
    /// While one is being made: when the next turn began, if one has.
    underway: Option<Option<Millis>>,
    /// The files could not be looked at before the turn.
    pub was_blind: bool,
    /// Its changes are on their way to Dropbox.
    pub is_syncing: bool,
}

impl Review {
    pub fn is_underway(&self) -> bool {
        self.underway.is_some()
    }
}

impl Shared {
    /// Where it works, if that is not the vault, and then its own folder.
    fn places_of(&self, bot: &BotId, worktree: Option<&PathBuf>) -> Reply<Vec<Place>> {
        let (Some(vault), Ok(placed)) = (&self.roster.vault, self.placed(bot)) else { return Ok(Vec::new()) };
        let checkout = self.confirmed_repo(bot)?.map(|repo| (worktree.cloned().unwrap_or(repo), String::new()));
        let home = (vault.root().to_owned(), placed.folder.clone().unwrap_or_else(|| placed.entry.path.clone()));
        Ok(checkout.into_iter().chain([home]).collect())
    }

    pub(in crate::engine) fn places(&self, record: &SessionRecord) -> Reply<Vec<Place>> {
        self.places_of(&record.bot, record.worktree.as_ref())
    }
}

impl Desk<'_> {
    pub(super) fn begin_review_span(&mut self) {
        let span = self.session.review.underway.as_mut().unwrap_or(&mut self.session.record.unreviewed);
        span.get_or_insert(self.shared.now - TICK);
        self.session.review.is_syncing = false;
        self.ring_keeper();
    }

    pub(in crate::engine) fn ring_keeper(&self) {
        if self.shared.placed(&self.session.record.bot).is_ok_and(|placed| placed.settings.repo.is_some()) {
            self.shared.engine.keeper_bell.notify_one();
        }
    }
}

impl Core {
    pub fn places_of_bots(&self) -> Reply<Vec<Place>> {
        let active = self.roster().iter().filter(|placed| placed.entry.active && placed.folder.is_some());
        Ok(active.map(|placed| self.shared.places_of(&placed.entry.id, None)).collect::<Reply<Vec<_>>>()?.concat())
    }

    /// Where it works, unless that is the vault.
    pub fn checkout_of(&self, id: &SessionId) -> Reply<Option<PathBuf>> {
        Ok(self.shared.places(&self.session(id)?.record)?.into_iter().rev().nth(1).map(|(root, _)| root))
    }

    pub fn checkouts_at_work(&self) -> Reply<BTreeSet<PathBuf>> {
        let running = self
            .sessions
            .values()
            .filter(|session| session.is_in_turn() && self.shared.state_of(session) == State::Running);
        running.filter_map(|session| self.checkout_of(&session.record.id).transpose()).collect()
    }

    pub fn has_turn(&self) -> bool {
        self.sessions.values().any(|session| session.record.unreviewed.is_some())
    }

    /// Subagents that outlast their turn are waited for, unless a message is.
    pub(in crate::engine) fn review_if_due(&mut self, id: &SessionId) -> Reply<()> {
        let (Some(session), shared) = (self.sessions.get(id), &self.shared) else { return Ok(()) };
        let is_at_work = session.turn.is_some() || session.is_in_turn() && !session.has_message_due(shared.now);
        let Some(since) = session.record.unreviewed.filter(|_| !is_at_work && session.review.underway.is_none()) else {
            return Ok(());
        };
        let mut activity = shared.store.activity_since(since)?;
        // Without a tool, an agent writes nothing. With one, the commands of a worker that is ending may still write.
        let (has_tools, is_ending) = (
            activity.iter().any(|call| call.session == *id),
            session.worker.as_ref().is_some_and(|worker| worker.ending),
        );
        let library = shared.roster.library.as_ref().and_then(std::sync::Weak::upgrade);
        let Some(library) = library.filter(|_| !(has_tools && is_ending || shared.closing)) else { return Ok(()) };
        let mut calls = Vec::new();
        for call in activity.drain(..) {
            let Some(caller) = self.sessions.get(&call.session) else { continue };
            let folders = shared.places(&caller.record)?.into_iter().map(|(root, folder)| root.join(folder)).collect();
            calls.extend(Call::of(call, caller.record.id == *id, caller.turn_began, folders));
        }
        let (record, was_blind) = (&session.record, session.review.was_blind);
        let turn =
            Turn { since, places: shared.places(record)?, calls, private: shared.data.memory(&record.bot), was_blind };
        let (engine, id) = (shared.engine.clone(), id.clone());
        let mut desk = self.desk(&id)?;
        desk.session.review.underway = Some(None);
        let addition = desk.addition()?;
        tokio::spawn(async move {
            let (own, up_to, checkout) =
                (id.clone(), addition.up_to, turn.places.first().map(|(root, _)| root.clone()).unwrap_or_default());
            let (summary, files) =
                if has_tools { Some(library.keeper.clone().review(turn).await) } else { None }.unzip();
            let (files, turn) = (files.unwrap_or_default(), summary.as_ref().map(|summary| summary.id.clone()));
            let paths = files.iter().filter(|file| file.is_sure).flat_map(|file| {
                let root = if file.is_in_vault { library.vault.root() } else { &checkout };
                file.from.iter().chain([&file.path]).map(|path| root.join(path))
            });
            addition.write(&id, paths.collect()).await;
            let is_syncing =
                files.iter().any(|file| file.is_in_vault && file.is_sure) && library.dropbox.is_connected();
            let shown_at = engine
                .run(move |core| {
                    core.store()
                        .drop_happenings(&own, up_to)
                        .and_then(|()| core.show_changes(&own, summary, is_syncing))
                })
                .await?;
            match turn {
                Some(turn) if is_syncing && library.wait_until_synced(files).await => {
                    engine.run(move |core| core.note_synced(&id, &turn, shown_at)).await
                }
                _ => Ok(()),
            }
        });
        Ok(())
    }

    fn show_changes(&mut self, id: &SessionId, summary: Option<ChangeSummary>, is_syncing: bool) -> Reply<Millis> {
        let mut desk = self.desk(id)?;
        let review = &mut desk.session.review;
        (desk.session.record.unreviewed, review.is_syncing) = (review.underway.take().flatten(), is_syncing);
        if let Some(summary) = summary.filter(|summary| summary.files > 0 || summary.problem.is_some()) {
            desk.note_aside(Body::Changed(summary.clone()))?;
            match (&mut desk.session.flow, summary.problem) {
                // Without the real changes, its gates would let anything through.
                (Some(_), Some(problem)) => desk.fail(protocol::Problem::Workflow(problem))?,
                (Some(flow), None) => {
                    flow.turns.push(summary.id);
                    flow.is_unsaved = true;
                }
                (None, _) => {}
            }
        }
        Ok(self.shared.now)
    }

    fn change_cards(
        &mut self,
        turn: &CommandId,
        mut change: impl FnMut(&mut ChangeSummary, &mut SessionRecord),
    ) -> Reply<()> {
        for (session, n, body) in self.shared.store.cards_of(turn)? {
            let (Ok(mut desk), Body::Changed(mut summary)) = (self.desk(&session), body) else { continue };
            change(&mut summary, &mut desk.session.record);
            desk.replace(n, &Body::Changed(summary))?;
        }
        Ok(())
    }

    fn note_synced(&mut self, session: &SessionId, turn: &CommandId, shown_at: Millis) -> Reply<()> {
        self.shared.store.mark_synced(session, shown_at, self.shared.now)?;
        self.shared.engine.courier_bell.notify_one();
        self.change_cards(turn, |summary, _| summary.synced = summary.redoable == 0)
    }

    /// The agent hears of it with the next message, or it would go on as if its work were still there.
    pub fn note_reverted(&mut self, summary: ChangeSummary, redo: bool, paths: &[String]) -> Reply<()> {
        let named = paths[..paths.len().min(UNDONE_NAMED)].join(", ")
            + if paths.len() > UNDONE_NAMED { ", and more" } else { "" };
        let words = format!(
            "Meanwhile the user {} an earlier turn's changes to: {named}",
            if redo { "applied again" } else { "undid" }
        );
        self.change_cards(&summary.id, |card, record| {
            card.clone_from(&summary);
            record.unheard.extend((!paths.is_empty()).then(|| words.clone()));
        })
    }

    /// Newest first. `None` is after the latest message.
    pub fn turns_after(&self, id: &SessionId, item: Option<u32>) -> Reply<Vec<CommandId>> {
        self.shared.store.turns_after(id, item.unwrap_or(self.session(id)?.record.prompt))
    }
}
