use crate::Host;
use async_trait::async_trait;
use protocol::{Canvas, CanvasEdit, CanvasOutcome, CommandId, Documents, Opened, Reply, Save, Saved, Table};
use text::Lang;

#[async_trait]
impl Documents for Host {
    async fn open_file(&self, path: String, lang: Lang) -> Reply<Opened> {
        self.in_library(move |library| library.open_file(&path, lang)).await
    }

    async fn file_version(&self, path: String) -> Reply<String> {
        self.in_library(move |library| Ok(format!("{path} {:?}", library.vault.stamp(&library.vault.locate(&path)?))))
            .await
    }

    async fn save(&self, id: CommandId, save: Save, lang: Lang) -> Reply<Saved> {
        // Every open file keeps asking what has changed, which would crowd out the answers worth remembering.
        let only_looks = save.edits.is_empty() && save.base_text.is_none();
        self.in_library(move |library| {
            if only_looks { library.save(&save, lang) } else { library.once(&id, || library.save(&save, lang)) }
        })
        .await
    }

    async fn compare(&self, path: String, copy: String) -> Reply<String> {
        self.in_library(move |library| Ok(render::diff(&library.read_text(&path)?, &library.read_text(&copy)?))).await
    }

    async fn table(&self, path: String, rows: usize) -> Reply<Table> {
        self.in_library(move |library| library.table(&path, rows)).await
    }

    async fn canvas(&self, path: String, lang: Lang) -> Reply<Canvas> {
        self.in_index(move |library| library.canvas(&path, lang)).await
    }

    async fn edit_canvas(
        &self,
        id: CommandId,
        path: String,
        edits: Vec<CanvasEdit>,
        lang: Lang,
    ) -> Reply<CanvasOutcome> {
        self.in_library(move |library| library.once(&id, || library.edit_canvas(&path, &edits, lang))).await
    }
}
