//! Ending what a worker leaves behind, by identity and never by name.

use rustix::process::{Signal, kill_process, kill_process_group};
use serde::{Deserialize, Serialize};
use std::{
    ffi::OsString,
    thread,
    time::{Duration, Instant},
};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

/// Commands run in sessions of their own and outlive a killed worker; they keep this variable.
pub const MARK_VARIABLE: &str = "FOLDERBOT_WORKER";
pub(crate) const GRACE: Duration = Duration::from_secs(2);
const GROUP_GRACE: Duration = Duration::from_millis(200);

/// Enough to recognise a worker and its commands after the host has restarted. Stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Footprint {
    pub pid: u32,
    started: u64,
    pub mark: String,
}

fn bare() -> ProcessRefreshKind {
    ProcessRefreshKind::nothing().without_tasks()
}

pub(crate) fn signal(pid: u32, signal: Signal) {
    if let Some(pid) = rustix::process::Pid::from_raw(pid as i32) {
        // It may have just ended by itself.
        _ = kill_process(pid, signal);
    }
}

/// A group's id is not used again while it has a member.
pub(crate) async fn end_group(leader: u32) {
    let Some(group) = rustix::process::Pid::from_raw(leader as i32) else { return };
    if kill_process_group(group, Signal::TERM).is_ok() {
        tokio::time::sleep(GROUP_GRACE).await;
        _ = kill_process_group(group, Signal::KILL);
    }
}

impl Footprint {
    pub(crate) fn of(pid: u32, mark: String) -> Self {
        let id = Pid::from_u32(pid);
        let started = System::new().ok().and_then(|mut system| {
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), true, bare());
            system.process(id).map(Process::start_time)
        });
        Self { pid, started: started.unwrap_or(u64::MAX), mark }
    }

    fn survivors(&self) -> Vec<u32> {
        let Ok(mut system) = System::new() else { return Vec::new() };
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, bare());
        // Start times are derived from the boot time, which can read a second apart.
        let could_be_ours =
            |process: &&Process| process.start_time() + 1 >= self.started && process.status() != ProcessStatus::Zombie;
        let younger: Vec<Pid> = system.processes().values().filter(could_be_ours).map(Process::pid).collect();
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&younger),
            true,
            bare().with_environ(UpdateKind::Always),
        );
        let mark = OsString::from(format!("{MARK_VARIABLE}={}", self.mark));
        let is_worker =
            |process: &Process| process.pid().as_u32() == self.pid && process.start_time().abs_diff(self.started) <= 1;
        let ours = younger
            .iter()
            .filter_map(|pid| system.process(*pid))
            .filter(|process| is_worker(process) || process.environ().contains(&mark));
        ours.map(|process| process.pid().as_u32()).filter(|pid| *pid != std::process::id()).collect()
    }

    /// Ends the worker and every command that it started, and waits for them. Blocks.
    pub fn sweep(&self) {
        let mut asked = Vec::new();
        let began = Instant::now();
        while began.elapsed() < 2 * GRACE {
            let survivors = self.survivors();
            if survivors.is_empty() {
                return;
            }
            for pid in survivors {
                if began.elapsed() > GRACE {
                    signal(pid, Signal::KILL);
                } else if !asked.contains(&pid) {
                    signal(pid, Signal::TERM);
                    asked.push(pid);
                }
            }
            thread::sleep(Duration::from_millis(30));
        }
    }
}

pub fn system_name() -> String {
    System::long_os_version().unwrap_or_else(|_| std::env::consts::OS.into())
}

pub fn free_memory_mib() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    Some(system.available_memory() >> 20).filter(|free| *free > 0)
}

pub(crate) const PATIENCE: Duration = Duration::from_secs(20);

/// Runs a command that should answer at once. Fails with the cause, when it does not start or does not end.
pub async fn run_briefly(command: &mut tokio::process::Command) -> Result<std::process::Output, String> {
    let output = command.stdin(std::process::Stdio::null()).kill_on_drop(true).output();
    tokio::time::timeout(PATIENCE, output).await.map_err(|late| late.to_string())?.map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stranger_that_got_a_workers_id_is_spared() {
        let mut child = std::process::Command::new("sleep").arg("60").spawn().unwrap();
        let own = Footprint::of(child.id(), "mark".into());
        Footprint { started: own.started - 60, ..own.clone() }.sweep();
        assert!(child.try_wait().unwrap().is_none());
        own.sweep();
        assert!(!child.wait().unwrap().success());
    }
}
