use crate::{Host, blocking, engine::shelf_of, now};
use async_trait::async_trait;
use protocol::{BotId, Refusal, Reply, RunRecord, RunSummary, Runs, join};
use runs::{Bundle, Shelf};
use serde_json::Value;
use text::Lang;

const EXPORTS: &str = "runs";

/// A field at a time, so that commands and output keep their lines.
fn shown(title: &str, value: &Value) -> String {
    match value {
        Value::Null | Value::Bool(false) => String::new(),
        Value::String(text) if text.is_empty() => String::new(),
        Value::String(text) => render::heading(title) + &render::verbatim(&text.replace("\r\n", "\n")),
        Value::Object(fields) => fields.iter().map(|(key, value)| shown(&format!("{title} · {key}"), value)).collect(),
        other => shown(title, &serde_json::to_string_pretty(other).unwrap_or_default().into()),
    }
}

impl Host {
    /// Its own, and the one that hooks fill when a terminal is used in its folder.
    async fn shelves(&self, bot: BotId) -> Reply<Vec<Shelf>> {
        let (library, folder, id, data) =
            (self.library()?, self.folder_of(bot.clone()).await?, bot.clone(), self.data.clone());
        let project = self
            .engine
            .run(move |core| core.confirmed_repo(&id))
            .await?
            .unwrap_or_else(|| library.vault.absolute(&folder));
        let mut all =
            vec![shelf_of(&data, library.vault.root(), &bot, &project), Shelf { path: project.join(runs::FOLDER) }];
        all.dedup();
        Ok(all)
    }

    async fn in_bundle<T: Send + 'static>(
        &self,
        bot: BotId,
        run: String,
        work: impl FnOnce(Bundle) -> Reply<T> + Send + 'static,
    ) -> Reply<T> {
        let shelves = self.shelves(bot).await?;
        blocking(move || work(shelves.iter().find_map(|shelf| shelf.find(&run)).ok_or(Refusal::NoRun(run))?)).await
    }
}

#[async_trait]
impl Runs for Host {
    async fn runs(&self, bot: BotId) -> Reply<Vec<RunSummary>> {
        let shelves = self.shelves(bot).await?;
        let mut all = blocking(move || Ok(Vec::from_iter(shelves.iter().flat_map(|shelf| shelf.list(now()))))).await?;
        all.sort_by_key(|run| std::cmp::Reverse(run.at));
        Ok(all)
    }

    async fn run_record(&self, bot: BotId, run: String) -> Reply<RunRecord> {
        self.in_bundle(bot, run, |bundle| Ok(bundle.state())).await
    }

    async fn evidence(&self, bot: BotId, run: String, artifact: String, lang: Lang) -> Reply<String> {
        self.in_bundle(bot, run, move |bundle| {
            let text = bundle.read(&artifact)?;
            Ok(match bundle.call(&artifact) {
                Some((input, output)) => shown(lang.run_input(), &input) + &shown(lang.run_output(), &output),
                None if artifact.ends_with(".patch") => render::patch(&text::shorten(text, 1 << 20)),
                None if artifact.ends_with(".md") => {
                    render::markdown(&text, &render::Context { copy_label: lang.copy(), resolve: &|_| None }).concat()
                }
                None => render::verbatim(&text),
            })
        })
        .await
    }

    async fn export_run(&self, bot: BotId, run: String) -> Reply<String> {
        let (library, folder) = (self.library()?, self.folder_of(bot.clone()).await?);
        self.in_bundle(bot, run, move |bundle| {
            let (vault, name) =
                (&library.vault, bundle.path.file_name().unwrap_or_default().to_string_lossy().into_owned());
            let copy = vault.free_path(&vault.make_place(&join(&folder, EXPORTS))?, &name)?;
            for file in bundle.files() {
                let (bytes, path) = (
                    std::fs::read(bundle.path.join(&file)).map_err(|error| Refusal::io(&file, error))?,
                    join(&copy, &file),
                );
                vault.put_new(&path, &bytes, Some(0o644))?;
            }
            Ok(join(&copy, "run.md"))
        })
        .await
    }
}
