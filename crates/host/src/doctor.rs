//! `doctor`: whatever could keep the host from working, each with its fix. A running host examines itself, since a
//! login service has another environment and other permissions than a terminal.

use crate::{DataDir, Host, accounts::cli_of, blocking, courier::digest, library::Library};
use formats::config::Config;
use protocol::{Account, Agent, Check, Device, Health, Login, Problem, Reply};
use snapshots::Snapshots;
use std::{
    path::{Path, PathBuf},
    time::Duration,
};
use store::Store;
use text::{Lang, byte_size};

const LOW_DISK_BYTES: u64 = 1 << 30;
const FULL_DISK_BYTES: u64 = 50 << 20;

fn check(name: &str, state: Health, summary: impl Into<String>, fix: impl Into<String>) -> Check {
    Check {
        check: name.into(),
        state,
        summary: summary.into(),
        fix: if state == Health::Ok { String::new() } else { fix.into() },
    }
}

fn config_check(data: &DataDir, lang: Lang) -> Check {
    match data.config() {
        Ok(_) => check("config", Health::Ok, lang.config_is_fine(), ""),
        Err(refusal) => check("config", Health::Fail, refusal.explain(lang), lang.fix_config()),
    }
}

fn database_check(data: &DataDir, lang: Lang) -> Check {
    let examine = |path: PathBuf, examine: fn(&Path) -> Reply<()>| if path.exists() { examine(&path) } else { Ok(()) };
    let verdict = data
        .check_not_emptied()
        .and_then(|()| examine(data.database(), |path| Store::examine(path).map(drop)))
        .and_then(|()| examine(data.snapshots(), Snapshots::examine));
    match verdict {
        Ok(()) => check("databases", Health::Ok, lang.databases_are_fine(), ""),
        Err(refusal) => check("databases", Health::Fail, refusal.explain(lang), ""),
    }
}

/// One agent is enough, so the other's troubles are only warnings.
fn agent_checks(accounts: &[Account], lang: Lang) -> Vec<Check> {
    let trouble =
        if accounts.iter().any(|account| account.login == Login::SignedIn) { Health::Warn } else { Health::Fail };
    let of_agent = |agent: Agent| {
        let (key, name, tested) = (agent.key(), agent.name(), agents::tested_version(agent));
        let Some(Account { version, login, .. }) = accounts.iter().find(|account| account.agent == agent) else {
            return vec![check(key, trouble, lang.agent_missing(&name), Problem::AgentMissing(agent).fix(lang))];
        };
        let version = match version {
            Some(version) if version == tested => check(key, Health::Ok, format!("{name} {version}"), ""),
            Some(version) => {
                check(key, Health::Warn, lang.untested_version(&name, version, &tested), lang.fix_version(&tested))
            }
            None => check(key, trouble, lang.does_not_run(&name), lang.fix_does_not_run(&key)),
        };
        let (state, fix) = match login {
            Login::SignedIn => (Health::Ok, String::new()),
            Login::SignedOut => {
                (trouble, format!("{} {}", Problem::LoggedOut(agent).fix(lang), lang.or_sign_in_from_settings()))
            }
            Login::Unknown => (Health::Warn, lang.fix_does_not_run(&key)),
        };
        vec![version, check(&format!("{key}-login"), state, format!("{name}: {}", login.describe(lang)), fix)]
    };
    Agent::ALL.into_iter().flat_map(of_agent).collect()
}

fn disk_check(name: &str, path: &Path, lang: Lang) -> Option<Check> {
    let disk = rustix::fs::statvfs(path).ok()?;
    let free = disk.f_bavail.saturating_mul(disk.f_frsize);
    let state = match free {
        ..FULL_DISK_BYTES => Health::Fail,
        FULL_DISK_BYTES..LOW_DISK_BYTES => Health::Warn,
        _ => Health::Ok,
    };
    Some(check(name, state, lang.disk_free(&byte_size(free as usize), &path.display()), lang.fix_disk()))
}

fn vault_checks(library: &Library, lang: Lang) -> Vec<Check> {
    let root = library.vault.root();
    let written =
        || tempfile::tempfile_in(root.join(vault::MARKER)).map_err(|error| protocol::Refusal::io(root, error));
    let access = match library.vault.check_present().and_then(|()| library.vault.list("")).and_then(|_| written()) {
        Ok(_) => check("vault", Health::Ok, lang.vault_at(&root.display()), ""),
        Err(refusal) => check("vault", Health::Fail, refusal.explain(lang), lang.fix_vault_access()),
    };
    let watcher = match library.is_polling() {
        true => check("watcher", Health::Warn, lang.watcher_is_polling(), lang.fix_watcher()),
        false => check("watcher", Health::Ok, lang.watcher_is_fine(), ""),
    };
    [access, watcher].into_iter().chain(disk_check("vault-disk", root, lang)).collect()
}

/// The manifest is public, and no other server answers with it.
fn https_check(url: Option<&str>, lang: Lang) -> Check {
    let Some(url) = url else { return check("https", Health::Warn, lang.no_public_url(), lang.fix_public_url()) };
    let agent = ureq::Agent::config_builder()
        .proxy(None)
        .max_redirects(0)
        .timeout_global(Some(Duration::from_secs(10)))
        .build()
        .new_agent();
    let answer = agent
        .get(format!("{url}{}", protocol::MANIFEST))
        .call()
        .and_then(|mut response| response.body_mut().read_to_string());
    match answer {
        _ if !url.starts_with("https:") => check("https", Health::Warn, lang.not_https(&url), lang.fix_public_url()),
        Ok(manifest) if manifest.contains("Folder Bot") => check("https", Health::Ok, lang.reachable_at(&url), ""),
        Ok(_) => check("https", Health::Fail, lang.another_server(&url), lang.fix_proxy()),
        Err(error) => check("https", Health::Fail, lang.not_reachable_at(&url, &error), lang.fix_proxy()),
    }
}

fn push_check(devices: &[Device], lang: Lang) -> Check {
    let failed = devices.iter().find_map(|device| Some((device, device.last_push.as_ref()?.failure.as_ref()?)));
    match (failed, devices.iter().filter(|device| device.push).count()) {
        (Some((device, cause)), _) => {
            check("push", Health::Warn, format!("{}: {}", device.name, lang.push_failed(cause)), lang.fix_push())
        }
        (None, 0) => check("push", Health::Warn, lang.no_push_devices(), lang.fix_push()),
        (None, count) => check("push", Health::Ok, lang.push_devices(&count), ""),
    }
}

pub async fn examine_without_host(data: &DataDir, lang: Lang) -> Vec<Check> {
    let (config, mut accounts): (Option<Config>, _) = (data.config().ok(), Vec::new());
    for cli in Agent::ALL.into_iter().filter_map(|agent| cli_of(agent, config.as_ref()?, data)) {
        let (version, probe) = tokio::join!(cli.version(), cli.probe());
        accounts.push(Account {
            agent: cli.agent,
            version,
            login: probe.login,
            has_token: false,
            connectors: Vec::new(),
        });
    }
    let host = check("host", Health::Fail, lang.host_is_not_running(), lang.fix_host());
    let agents = config.map(|_| agent_checks(&accounts, lang)).unwrap_or_default();
    [host, config_check(data, lang), database_check(data, lang)]
        .into_iter()
        .chain(agents)
        .chain(disk_check("disk", data.path(), lang))
        .collect()
}

impl Host {
    pub(crate) async fn examine(&self, lang: Lang) -> Reply<Vec<Check>> {
        let (data, library, url) = (self.data.clone(), self.library().ok(), self.public_url());
        let on_disk = blocking(move || {
            let no_vault = || vec![check("vault", Health::Fail, lang.no_vault(), lang.fix_no_vault())];
            let vault = library.map_or_else(no_vault, |library| vault_checks(&library, lang));
            let config = [config_check(&data, lang), database_check(&data, lang)].into_iter();
            Ok(Vec::from_iter(
                config
                    .chain(vault)
                    .chain(disk_check("disk", data.path(), lang))
                    .chain([https_check(url.as_deref(), lang)]),
            ))
        });
        let (on_disk, accounts) = tokio::join!(on_disk, self.check_accounts());
        let stored = self
            .engine
            .run(|core| Ok((core.store().devices()?, core.store().memo::<Option<String>>(digest::FAILURE_KEY)?)));
        let ((devices, mail_failure), mail) = (stored.await?, self.config().await?.mail);
        let mail = mail.map(|mail| match digest::mailboxes(&mail).err().or(mail_failure.flatten()) {
            Some(cause) => check("mail", Health::Warn, lang.mail_failed(&cause), lang.fix_mail()),
            None => check("mail", Health::Ok, lang.digest_goes_to(&mail.to), ""),
        });
        let host = [check("host", Health::Ok, lang.running_at(&self.url()), "")].into_iter();
        Ok(host
            .chain(agent_checks(&accounts?, lang))
            .chain(on_disk?)
            .chain([push_check(&devices, lang)])
            .chain(mail)
            .collect())
    }
}
