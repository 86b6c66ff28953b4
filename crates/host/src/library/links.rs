//! Links between the vault's files: where one leads, what leads here, and what could be typed.

use super::{Library, tree::Search};
use formats::{
    links::{self, key, split_target},
    outline::Outline,
};
use protocol::{Backlink, FileKind, Landing, LinkTarget, Refusal, Reply, Suggestion, file_name, parent_path, walk};
use std::collections::{BTreeSet, HashMap};
use text::{Matcher, first_line};
use vault::{Index, join, nfc};

const SUGGESTIONS: usize = 20;
const BACKLINKS: usize = 100;
const EXCERPT_LIMIT_BYTES: usize = 256 * 1024;

/// The files whose names have certain keys.
pub(super) struct Named(HashMap<String, Vec<String>>);

impl Named {
    /// One pass over the index, however many targets there are.
    pub fn collect<'a>(index: &Index, targets: impl IntoIterator<Item = &'a str>) -> Self {
        let mut named: HashMap<_, _> = targets.into_iter().map(|target| (key(target), Vec::new())).collect();
        let initials: BTreeSet<char> = named.keys().map(|key| links::initial(key)).collect();
        for (folder, name) in index.files("").filter(|(_, name)| initials.contains(&links::initial(name))) {
            named.get_mut(&key(name)).into_iter().for_each(|paths| paths.push(join(folder, name)));
        }
        Self(named)
    }

    pub fn like(&self, target: &str) -> &[String] {
        self.0.get(&key(target)).map_or(&[], Vec::as_slice)
    }

    /// `[[#Heading]]` stays in its own note.
    fn resolve<'a>(&'a self, path: &str, from: &'a str) -> Option<&'a str> {
        if path.trim().is_empty() { Some(from) } else { links::resolve(path, from, self.like(path)) }
    }
}

impl Library {
    pub fn resolve_links(&self, from: &str, targets: &[String]) -> Vec<Option<LinkTarget>> {
        let paths = targets.iter().map(|target| split_target(target).0);
        let named = Named::collect(&self.watch.index(), paths.clone());
        // A file that was pasted or written a moment ago is not in the index yet.
        let on_disk = |path: &str| {
            let near = [walk("", path), walk(parent_path(from), path)].into_iter().flatten();
            near.flat_map(|path| [path.clone(), path + ".md"]).find(|path| self.vault.changed(path).is_ok())
        };
        let resolve = |path| named.resolve(path, from).map(String::from).or_else(|| on_disk(path));
        paths.map(|path| resolve(path).map(|path| LinkTarget { kind: FileKind::of(&path), path })).collect()
    }

    pub fn resolve_link(&self, from: &str, target: &str) -> Option<String> {
        Some(self.resolve_links(from, &[target.into()]).pop()??.path)
    }

    pub fn follow_link(&self, from: &str, target: &str) -> Landing {
        let (name, subpath) = split_target(target);
        let Some(path) = self.resolve_link(from, target) else {
            let base = if name.contains('/') && !name.starts_with('.') { "" } else { parent_path(from) };
            let path = walk(base, name.trim()).unwrap_or_default();
            let name = file_name(&path);
            // An empty picture or PDF would be of no use.
            let note = match FileKind::of(name) {
                FileKind::Text => Some(format!("{name}.md")),
                FileKind::Note | FileKind::Canvas => Some(name.into()),
                _ => None,
            };
            return Landing::Missing(parent_path(&path).into(), note);
        };
        let text = (!subpath.is_empty() && FileKind::of(&path) == FileKind::Note).then(|| self.read_text(&path).ok());
        let part = text.flatten().and_then(|text| Outline::of(&text).part(subpath));
        Landing::Found(path, part.map_or(0, |lines| lines.start as u32 + 1))
    }

    /// The part of the note at `path` that `subpath` names.
    pub(super) fn part_of(&self, path: &str, subpath: &str) -> Reply<String> {
        let text = self.read_text(path)?;
        let outline = Outline::of(&text);
        let lines = outline.part(subpath).ok_or_else(|| Refusal::NotFound(format!("{path}#{subpath}")))?;
        let part = outline.lines[lines].concat();
        let end = part.floor_char_boundary(EXCERPT_LIMIT_BYTES);
        Ok([part[..end].trim_matches('\n'), if end < part.len() { "…" } else { "" }].concat())
    }

    pub fn excerpt(&self, from: &str, target: &str) -> Reply<String> {
        self.part_of(
            &self.resolve_link(from, target).ok_or_else(|| Refusal::NotFound(target.into()))?,
            split_target(target).1,
        )
    }

    fn suggest_headings(&self, from: &str, note: &str, query: &str) -> Vec<Suggestion> {
        let text = self.resolve_link(from, note).and_then(|path| self.read_text(&path).ok()).unwrap_or_default();
        let (outline, mut matcher) = (Outline::of(&text), Matcher::new(query));
        let suggestion = |heading: formats::outline::Heading| {
            let linkable = heading.text.split(['#', '|', '^', '[', ']', ' ']).filter(|word| !word.is_empty());
            let insert = format!("{note}#{}", linkable.collect::<Vec<_>>().join(" "));
            Suggestion { label: nfc(heading.text), detail: format!("H{}", heading.level), insert }
        };
        outline
            .headings()
            .filter(|heading| matcher.rank(heading.text).is_some())
            .take(SUGGESTIONS)
            .map(suggestion)
            .collect()
    }

    pub fn suggest_links(&self, from: &str, query: &str) -> Vec<Suggestion> {
        if let Some((note, heading)) = query.split_once('#') {
            return self.suggest_headings(from, note, heading);
        }
        // The note's own folder first; then the whole vault.
        let search = |folder| {
            self.search_names(&Search { folder, query, first: &[], with_folders: false, limit: SUGGESTIONS }).0
        };
        let mut found = if parent_path(from).is_empty() { Vec::new() } else { search(parent_path(from)) };
        found.truncate(SUGGESTIONS / 2);
        found.extend(Vec::from_iter(search("").into_iter().filter(|file| !found.contains(file))));
        found.retain(|file| file.path != from);
        let named = Named::collect(&self.watch.index(), found.iter().map(|file| file.path.as_str()));
        let suggestion = |file: &protocol::FileRow| Suggestion {
            label: file_name(&file.label).trim_end_matches(".md").into(),
            detail: parent_path(&file.label).into(),
            insert: links::shortest(&file.path, from, named.like(&file.path), false),
        };
        found.iter().take(SUGGESTIONS).map(suggestion).collect()
    }

    pub fn backlinks(&self, path: &str) -> Reply<Vec<Backlink>> {
        let path = self.vault.locate(path)?;
        let (named, own_key) = (Named::collect(&self.watch.index(), [path.as_str()]), key(&path));
        let mut found: Vec<Backlink> = Vec::new();
        for holder in self.notes_linking(|| self.watch.index(), &[own_key.clone()].into(), |_| false) {
            if found.len() >= BACKLINKS {
                break;
            }
            let text = if holder == path { String::new() } else { self.read_text(&holder).unwrap_or_default() };
            links::for_each(&holder, &text, |link| {
                let is_new =
                    found.last().is_none_or(|last| (&last.path, last.line) != (&holder, link.line) || link.line == 0);
                if is_new && key(&link.target) == own_key && named.resolve(&link.target, &holder) == Some(&path) {
                    found.push(Backlink {
                        path: holder.clone(),
                        line: link.line,
                        snippet: nfc(&first_line(link.context, 140)),
                    });
                }
            });
        }
        found.dedup();
        found.truncate(BACKLINKS);
        Ok(found)
    }
}
