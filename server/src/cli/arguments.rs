//! The commands and their options. Their names are a contract.

use super::lang;
use clap::{
    Args, Parser, Subcommand, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};
use protocol::{Agent, AskId, CommandId, DeviceId, Mode, SessionId, Workflow};
use spring::Tier;
use std::path::PathBuf;

#[derive(Parser)]
#[command(name = "folderbot", version, about = lang().help_about())]
pub struct Arguments {
    #[arg(long, global = true, env = "FOLDERBOT_DATA_DIR", value_name = "DIR", help = lang().help_data_dir())]
    pub data_dir: Option<PathBuf>,
    #[arg(long, global = true, help = lang().help_json())]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(about = lang().help_serve())]
    Serve(ServeOptions),
    #[command(about = lang().help_init())]
    Init {
        dir: PathBuf,
        #[arg(long, help = lang().help_preset())]
        preset: Option<PresetName>,
    },
    #[command(about = lang().help_status())]
    Status {
        #[arg(long, conflicts_with = "json", help = lang().help_menubar())]
        menubar: bool,
    },
    #[command(about = lang().help_doctor())]
    Doctor,
    #[command(about = lang().help_backup())]
    Backup {
        #[arg(value_name = "DIR", help = lang().help_backup_to())]
        to: PathBuf,
    },
    #[command(about = lang().help_completions())]
    Completions { shell: clap_complete::Shell },
    /// For packaging.
    #[command(hide = true)]
    SyntaxLicences,
    #[command(about = lang().help_service(), subcommand)]
    Service(ServiceAction),
    /// Any word is taken, since a usage error's status would block the agent.
    #[command(about = lang().help_hook(), long_about = None)]
    Hook {
        #[arg(value_name = "claude|codex", num_args = 0..)]
        agent: Vec<String>,
    },
    #[command(about = lang().help_runs(), subcommand)]
    Runs(RunsAction),
    #[command(about = lang().help_spring(), subcommand)]
    Spring(SpringAction),
    #[command(about = lang().help_workflows())]
    Workflows {
        #[command(subcommand)]
        action: Option<WorkflowsAction>,
    },
    #[command(flatten)]
    Client(ClientCommand),
}

#[derive(Clone, Copy, ValueEnum)]
pub enum PresetName {
    Para,
    JohnnyDecimal,
}

#[derive(Args)]
pub struct ServeOptions {
    #[arg(long, value_name = "DIR", help = lang().help_vault())]
    pub vault: Option<PathBuf>,
    #[arg(long, help = lang().help_port())]
    pub port: Option<u16>,
    #[arg(long, help = lang().help_serve_pair())]
    pub pair: bool,
}

#[derive(Subcommand)]
pub enum ClientCommand {
    #[command(about = lang().help_usage())]
    Usage,
    #[command(about = lang().help_notices())]
    Notices,
    #[command(about = lang().help_pair())]
    Pair,
    #[command(about = lang().help_devices())]
    Devices {
        #[arg(long, value_name = "ID", help = lang().help_revoke())]
        revoke: Option<DeviceId>,
    },
    #[command(about = lang().help_bots())]
    Bots {
        #[arg(long, help = lang().help_candidates())]
        candidates: bool,
    },
    #[command(about = lang().help_start())]
    Start {
        #[arg(help = lang().help_bot())]
        bot: String,
        #[arg(long, help = lang().help_trust())]
        trust: bool,
    },
    #[command(about = lang().help_stop())]
    Stop {
        #[arg(help = lang().help_bot())]
        bot: String,
    },
    #[command(about = lang().help_retire())]
    Retire {
        #[arg(help = lang().help_bot())]
        bot: String,
    },
    #[command(about = lang().help_routines())]
    Routines {
        #[arg(help = lang().help_bot())]
        bot: String,
        #[command(subcommand)]
        action: Option<RoutineAction>,
    },
    #[command(about = lang().help_journal())]
    Journal {
        #[command(subcommand)]
        action: Option<JournalAction>,
    },
    #[command(about = lang().help_send())]
    Send(SendOptions),
    #[command(about = lang().help_interrupt())]
    Interrupt {
        #[arg(help = lang().help_session())]
        session: SessionId,
    },
    #[command(about = lang().help_sessions())]
    Sessions {
        #[arg(help = lang().help_bot())]
        bot: String,
    },
    #[command(about = lang().help_log())]
    Log {
        #[arg(help = lang().help_session())]
        session: SessionId,
    },
    #[command(about = lang().help_changes())]
    Changes {
        #[arg(help = lang().help_session())]
        session: SessionId,
    },
    #[command(about = lang().help_undo())]
    Undo {
        #[arg(help = lang().help_session())]
        session: SessionId,
        #[arg(long, value_name = "PATH", help = lang().help_undo_file())]
        file: Option<String>,
        #[arg(long, help = lang().help_redo())]
        redo: bool,
    },
    #[command(about = lang().help_search())]
    Search {
        #[arg(required = true)]
        query: Vec<String>,
        #[arg(long, default_value_t = 20, help = lang().help_limit())]
        limit: usize,
    },
    #[command(about = lang().help_todo())]
    Todo {
        #[arg(help = lang().help_bot())]
        bot: String,
        #[command(subcommand)]
        action: Option<TodoAction>,
    },
    #[command(about = lang().help_asks())]
    Asks,
    #[command(about = lang().help_answer())]
    Answer {
        #[arg(help = lang().help_ask())]
        id: AskId,
        #[arg(help = lang().help_verdict())]
        answer: String,
    },
}

#[derive(Clone, Copy, Subcommand)]
pub enum ServiceAction {
    #[command(about = lang().help_service_install())]
    Install,
    #[command(about = lang().help_service_uninstall())]
    Uninstall,
}

#[derive(Args)]
pub struct WhichRun {
    pub id: String,
    #[arg(help = lang().help_runs_dir())]
    pub dir: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum RunsAction {
    #[command(about = lang().help_runs_list())]
    List {
        #[arg(help = lang().help_runs_dir())]
        dir: Option<PathBuf>,
    },
    #[command(about = lang().help_runs_show())]
    Show(WhichRun),
    #[command(about = lang().help_runs_export())]
    Export {
        #[command(flatten)]
        run: WhichRun,
        #[arg(long, value_name = "DIR", default_value = ".")]
        to: PathBuf,
    },
    #[command(about = lang().help_runs_replay())]
    Replay {
        #[command(flatten)]
        run: WhichRun,
        #[arg(long, help = lang().help_replay_recorded())]
        allow_recorded: bool,
        #[arg(long, help = lang().help_replay_trust())]
        trust: bool,
        #[arg(long, help = lang().help_replay_all())]
        allow_all: bool,
        #[arg(long, help = lang().help_restore_only())]
        restore_only: bool,
    },
    #[command(about = lang().help_runs_install())]
    Install(HookOptions),
}

#[derive(Args)]
pub struct HookOptions {
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    #[arg(long, value_parser = one_of(Agent::ALL, Agent::key))]
    pub agent: Option<Agent>,
    #[arg(long, help = lang().help_runs_trust())]
    pub trust: bool,
}

#[derive(Args)]
pub struct VerifyOptions {
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    #[arg(long, ignore_case = true, value_parser = one_of(Tier::ALL, Tier::key))]
    pub tier: Option<Tier>,
    #[arg(long, help = lang().help_spring_changed())]
    pub changed: bool,
    #[arg(long, help = lang().help_spring_trust())]
    pub trust: bool,
    #[arg(long, help = lang().help_spring_sarif())]
    pub sarif: bool,
}

#[derive(Subcommand)]
pub enum SpringAction {
    #[command(about = lang().help_spring_discover())]
    Discover {
        #[arg(default_value = ".")]
        dir: PathBuf,
        #[arg(long, help = lang().help_spring_refresh())]
        refresh: bool,
    },
    #[command(about = lang().help_spring_verify())]
    Verify(VerifyOptions),
    #[command(about = lang().help_spring_rules())]
    Rules {
        #[arg(default_value = ".")]
        dir: PathBuf,
        #[arg(long, help = lang().help_spring_apply())]
        apply: bool,
    },
    #[command(about = lang().help_spring_hooks())]
    Hooks(HookOptions),
    #[command(hide = true)]
    Hook,
}

#[derive(Subcommand)]
pub enum WorkflowsAction {
    #[command(about = lang().help_workflows_install())]
    Install {
        #[arg(value_parser = one_of(Workflow::ALL, Workflow::key))]
        name: Workflow,
        #[arg(default_value = ".")]
        dir: PathBuf,
        #[arg(long, value_parser = one_of(Agent::ALL, Agent::key))]
        agent: Option<Agent>,
    },
}

#[derive(Subcommand)]
pub enum TodoAction {
    #[command(about = lang().help_todo_add())]
    Add {
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    #[command(about = lang().help_todo_done())]
    Done { n: usize },
    #[command(about = lang().help_todo_reopen())]
    Reopen { n: usize },
}

#[derive(Subcommand)]
pub enum RoutineAction {
    #[command(about = lang().help_routine_run())]
    Run {
        name: String,
        #[arg(long, help = lang().help_wait())]
        wait: bool,
    },
    #[command(about = lang().help_routine_confirm())]
    Confirm { name: String },
    #[command(about = lang().help_routine_pause())]
    Pause { name: String },
    #[command(about = lang().help_routine_resume())]
    Resume { name: String },
}

#[derive(Subcommand)]
pub enum JournalAction {
    #[command(about = lang().help_journal_undo())]
    Undo { id: CommandId },
}

#[derive(Args)]
pub struct SendOptions {
    #[arg(help = lang().help_bot())]
    pub bot: String,
    #[arg(allow_hyphen_values = true, help = lang().help_text())]
    pub text: String,
    #[arg(long, conflicts_with = "session", help = lang().help_new())]
    pub new: bool,
    #[arg(long, value_name = "ID", help = lang().help_session())]
    pub session: Option<SessionId>,
    #[arg(long, value_parser = one_of(Agent::ALL, Agent::key), help = lang().help_agent())]
    pub agent: Option<Agent>,
    #[arg(long, value_parser = one_of(Mode::ALL, Mode::key), help = lang().help_mode())]
    pub mode: Option<Mode>,
    #[arg(long, value_name = "NAME", value_parser = one_of(Workflow::ALL, Workflow::key), help = lang().help_workflow())]
    pub workflow: Option<Workflow>,
    #[arg(long, help = lang().help_wait())]
    pub wait: bool,
}

fn one_of<T: Copy + Default + Send + Sync + 'static, const N: usize>(
    all: [T; N],
    key: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.map(key))
        .map(move |typed| all.into_iter().find(|value| key(*value).eq_ignore_ascii_case(&typed)).unwrap_or_default())
}
