//! What is remembered of each bot's tree: how it is arranged, and its last rows, which show while it is fetched again.

use crate::{api, browser};
use leptos::task::spawn_local;
use protocol::{BotId, Tree, TreeQuery};
use std::cell::RefCell;

const SORT_KEY: &str = "sort";

thread_local! {
    static TREES: RefCell<Vec<(BotId, Tree)>> = const { RefCell::new(Vec::new()) };
}

fn open_key(bot: &BotId) -> String {
    format!("open/{bot}")
}

pub fn arrangement(bot: &BotId) -> TreeQuery {
    let (open, sort) = (browser::load(&open_key(bot)).unwrap_or_default(), browser::load(SORT_KEY).unwrap_or_default());
    TreeQuery { open, sort, more: Vec::new(), filter: String::new() }
}

pub fn last_tree(bot: &BotId) -> Option<Tree> {
    TREES.with_borrow(|trees| trees.iter().find(|(own, _)| own == bot).map(|(_, tree)| tree.clone()))
}

pub fn fetch(bot: BotId, query: TreeQuery) -> impl Future<Output = Result<Tree, api::Failure>> {
    browser::save(&open_key(&bot), &query.open);
    browser::save(SORT_KEY, &query.sort);
    async move {
        let is_usual = query.filter.is_empty() && query.more.is_empty();
        let tree = api::tree(bot.clone(), query).await?;
        if is_usual {
            TREES.with_borrow_mut(|trees| {
                trees.retain(|(other, _)| *other != bot);
                trees.push((bot, tree.clone()));
            });
        }
        Ok(tree)
    }
}

/// For a bot that is about to be chosen.
pub fn prefetch(bot: &BotId) {
    if last_tree(bot).is_none() {
        let fetching = fetch(bot.clone(), arrangement(bot));
        spawn_local(async { _ = fetching.await });
    }
}
