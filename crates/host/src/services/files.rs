use crate::{Host, blocking};
use async_trait::async_trait;
use protocol::{Agent, BotId, Files, Preview, Refusal, Reply, Suggestion, UPLOAD_LIMIT_BYTES};
use text::{Lang, Matcher, first_line};

const COMMANDS_SUGGESTED: usize = 8;

impl Host {
    /// Saves an attachment in the bot's folder, and returns its path from the vault root.
    pub async fn upload(&self, bot: BotId, name: String, bytes: impl AsRef<[u8]> + Send + 'static) -> Reply<String> {
        let (library, folder) = (self.library()?, self.folder_of(bot).await?);
        blocking(move || library.attach(&folder, &name, bytes.as_ref())).await
    }

    pub async fn download(&self, path: String) -> Reply<Vec<u8>> {
        let library = self.library()?;
        blocking(move || {
            library.vault.read(&library.vault.locate(&path)?, UPLOAD_LIMIT_BYTES)?.ok_or(Refusal::NotFound(path))
        })
        .await
    }
}

#[async_trait]
impl Files for Host {
    async fn suggest_files(&self, bot: BotId, query: String, recent: Vec<String>) -> Reply<Vec<Suggestion>> {
        let (library, folder) = (self.library()?, self.folder_of(bot).await?);
        library.wait_for_index().await;
        blocking(move || Ok(library.suggest_files(&folder, &query, &recent))).await
    }

    async fn suggest_commands(&self, bot: BotId, agent: Agent, query: String) -> Reply<Vec<Suggestion>> {
        let commands = self.engine.run(move |core| core.commands(&bot, agent)).await?;
        let mut matcher = Matcher::new(&query);
        let mut found: Vec<_> =
            commands.into_iter().filter_map(|command| Some((matcher.rank(&command.label)?, command))).collect();
        found.sort_by_key(|(rank, _)| *rank);
        let shorten =
            |(_, command): (u32, Suggestion)| Suggestion { detail: first_line(&command.detail, 100), ..command };
        Ok(found.into_iter().take(COMMANDS_SUGGESTED).map(shorten).collect())
    }

    async fn preview(&self, path: String, lang: Lang) -> Reply<Preview> {
        let library = self.library()?;
        blocking(move || library.preview(&path, lang)).await
    }
}
