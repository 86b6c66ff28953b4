//! Calling the host, and telling the person when that fails.

use super::Ui;
use crate::{
    api::{self, Failure},
    browser::{self, new_command_id, sleep},
};
use futures::future::{Either, LocalBoxFuture, select};
use leptos::{prelude::*, task::spawn_local};
use protocol::{CommandId, SessionCommand};
use std::{pin::pin, sync::Arc};

/// A request that a dead connection swallowed would otherwise wait for minutes.
const PATIENCE_MILLIS: u32 = 8000;
const TOAST_MILLIS: u32 = 6000;

/// Repeats an idempotent call until the host accepts or refuses it.
pub async fn until_answered<T, F: Future<Output = Result<T, Failure>>>(call: impl Fn() -> F) -> Result<T, Failure> {
    let (mut pause, mut patience) = (250, PATIENCE_MILLIS);
    loop {
        match select(pin!(call()), pin!(sleep(patience))).await {
            Either::Left((Err(Failure::Unreachable), _)) => sleep(pause).await,
            Either::Left((answer, _)) => return answer,
            // The link may only be slow.
            Either::Right(_) => patience = (patience * 2).min(60_000),
        }
        pause = (pause * 2).min(3000);
    }
}

/// A button's label and action.
type Offer = (&'static str, Arc<dyn Fn() + Send + Sync>);

#[derive(Clone)]
pub struct Toast {
    pub words: String,
    pub offer: Option<Offer>,
    pub id: CommandId,
}

impl Ui {
    fn show_toast(self, words: String, offer: Option<Offer>) {
        let (id, millis) = (new_command_id(), if offer.is_some() { 2 * TOAST_MILLIS } else { TOAST_MILLIS });
        self.toast.set(Some(Toast { words, offer, id: id.clone() }));
        spawn_local(async move {
            sleep(millis).await;
            self.toast.maybe_update(|toast| toast.take_if(|toast| toast.id == id).is_some());
        });
    }

    pub fn tell(self, words: String) {
        self.show_toast(words, None);
    }

    /// Says what happened, with a button for the next step.
    pub fn offer(self, words: String, label: &'static str, action: impl Fn() + Send + Sync + 'static) {
        self.show_toast(words, Some((label, Arc::new(action))));
    }

    /// Runs `work` once. The page shows that it is under way, and why if it fails.
    pub fn attempt(self, work: impl Future<Output = Result<(), Failure>> + 'static) {
        self.attempt_boxed(Box::pin(work));
    }

    fn attempt_boxed(self, work: LocalBoxFuture<'static, Result<(), Failure>>) {
        *self.calls.write() += 1;
        spawn_local(async move {
            let outcome = work.await;
            *self.calls.write() -= 1;
            if let Err(failure) = outcome {
                self.tell(failure.explain(self.lang));
            }
        });
    }

    /// Not retried: a Stop that arrived minutes late would hit another turn.
    pub fn direct(self, command: SessionCommand) {
        if let Some(session) = self.session.get_untracked() {
            self.attempt(api::direct(new_command_id(), session, command));
        }
    }

    pub fn copy(self, text: String) {
        spawn_local(async move {
            self.tell(if browser::copy(&text).await { self.lang.copied() } else { self.lang.cannot_copy() }.into())
        });
    }
}
