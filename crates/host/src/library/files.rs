//! Files as a conversation meets them: mentioned, attached, previewed or saved from it.

use super::Library;
use protocol::{Preview, Refusal, Reply, Suggestion, file_name, image_type, parent_path};
use std::{cmp::Reverse, path::Path};
use text::{Lang, Matcher, natural_order};
use vault::{join, nfc, tame_name};

const PREVIEW_LIMIT_BYTES: usize = 512 * 1024;
const SUGGESTIONS: usize = 8;
const ATTACHMENTS: &str = "attachments";

impl Library {
    /// The path from the vault root of a file or folder that a bot in `folder` mentions, if it exists.
    pub fn resolve_mention(&self, folder: &str, mention: &str) -> Option<String> {
        let mention = mention.trim_end_matches('/');
        if mention.is_empty() || mention.len() > 1024 {
            return None;
        }
        let find = |base: &str, path: &str| {
            let path = path.split('/').try_fold(base.to_owned(), |walked, name| match name {
                ".." => (!walked.is_empty()).then(|| parent_path(&walked).into()),
                "." | "" => Some(walked),
                name => Some(join(&walked, name)),
            })?;
            // A file written a moment ago is not in the index yet.
            let indexed = self.watch.index().find(&path);
            indexed
                .or_else(|| self.vault.exists(&path).then_some(path))
                .filter(|path| path != folder && !path.is_empty())
        };
        match Path::new(mention).strip_prefix(self.vault.root()) {
            Ok(inside) => find("", inside.to_str()?),
            Err(_) if mention.starts_with('/') => None,
            Err(_) => find(folder, mention).or_else(|| find("", mention).filter(|_| mention.contains('/'))),
        }
    }

    pub fn suggest_files(&self, folder: &str, query: &str, recent: &[String]) -> Vec<Suggestion> {
        let (index, mut matcher) = (self.watch.index(), Matcher::new(query));
        let mut found = Vec::new();
        for (holder, info) in index.get(folder).map(|info| (folder, info)).into_iter().chain(index.below(folder)) {
            let itself = (holder != folder).then(|| (parent_path(holder), file_name(holder), "/"));
            for (parent, name, slash) in
                info.names().filter(|name| !name.starts_with('.')).map(|name| (holder, name, "")).chain(itself)
            {
                let rank = if query.contains('/') {
                    matcher.rank(&join(parent, name)[folder.len()..])
                } else {
                    matcher.rank(name)
                };
                let Some(rank) = rank else { continue };
                let opened = recent.iter().position(|path| file_name(path) == name && parent_path(path) == parent);
                found.push((
                    opened.unwrap_or(usize::MAX),
                    rank,
                    parent.matches('/').count(),
                    Reverse(info.changed),
                    parent,
                    name,
                    slash,
                ));
            }
        }
        if found.len() > SUGGESTIONS {
            found.select_nth_unstable(SUGGESTIONS);
            found.truncate(SUGGESTIONS);
        }
        found.sort_unstable();
        let suggestion = |(.., parent, name, slash): (_, _, _, _, &str, &str, &str)| {
            let within = parent[folder.len()..].trim_start_matches('/');
            let path = join(within, name) + slash;
            let insert = if path.contains(' ') { format!("@\"{path}\"") } else { format!("@{path}") };
            Suggestion { label: nfc(name) + slash, detail: nfc(within), insert }
        };
        found.into_iter().map(suggestion).collect()
    }

    pub fn preview(&self, path: &str, lang: Lang) -> Reply<Preview> {
        let path = self.vault.locate(path)?;
        if self.vault.is_folder(&path) {
            let mut names = self.vault.list(&path)?;
            names.retain(|name| !name.starts_with('.'));
            names.sort_by(|left, right| natural_order(left, right));
            return Ok(Preview::Folder(names.iter().take(1000).map(|name| join(&path, name)).collect()));
        }
        if image_type(&path).is_some() {
            return Ok(Preview::Image);
        }
        let bytes = match self.vault.read(&path, PREVIEW_LIMIT_BYTES) {
            Err(Refusal::TooLarge { .. }) => return Ok(Preview::DownloadOnly),
            other => other?.ok_or_else(|| Refusal::NotFound(path.clone()))?,
        };
        let text = formats::decode(&bytes);
        let resolve = |mention: &str| self.resolve_mention(parent_path(&path), mention);
        Ok(match path.rsplit_once('.').map_or("", |(_, extension)| extension) {
            _ if text.contains(['\0', char::REPLACEMENT_CHARACTER]) => Preview::DownloadOnly,
            "md" => Preview::Html(
                render::markdown(&text, &render::Context { copy_label: lang.copy(), resolve: &resolve }).concat(),
            ),
            extension => Preview::Html(render::code(&text, extension)),
        })
    }

    /// Returns the new file's path.
    pub fn attach(&self, folder: &str, name: &str, bytes: &[u8]) -> Reply<String> {
        let attachments = join(&self.vault.locate_folder(folder)?, ATTACHMENTS);
        self.vault.ensure_folder(&attachments)?;
        self.vault.create_beside(&attachments, &tame_name(name), bytes)
    }

    pub fn add_note(&self, folder: &str, title: &str, markdown: &str) -> Reply<String> {
        self.vault.create_beside(folder, &format!("{}.md", tame_name(title.trim_end_matches('…'))), markdown.as_bytes())
    }
}
