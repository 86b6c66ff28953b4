//! `folderbot serve`: starting the host, and stopping it in good order.

use crate::{
    cli::{Complaint, Printer, ServeOptions, lang},
    http,
};
use axum::serve::ListenerExt;
use host::{DataDir, Hold, Host};
use protocol::{Access, Refusal};
use serde_json::json;
use std::{net::Ipv4Addr, time::Duration};
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
};
use tracing_appender::rolling::{Builder, Rotation};

const LOG_DAYS: usize = 7;
/// The same number on Linux and macOS.
const SIGXFSZ: i32 = 25;

/// Only our own crates log, and they log ids and causes: never messages, codes or credentials.
fn start_log(data: &DataDir) -> Result<(), Refusal> {
    let files = Builder::new()
        .rotation(Rotation::DAILY)
        .filename_prefix("folderbot")
        .filename_suffix("log")
        .max_log_files(LOG_DAYS);
    std::fs::create_dir_all(data.logs()).map_err(|error| Refusal::io(data.logs(), error))?;
    let writer = files.build(data.logs()).map_err(|error| Refusal::io(data.logs(), error))?;
    tracing_subscriber::fmt().with_writer(writer).with_max_level(tracing::Level::INFO).init();
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // Only where: the message may quote a person's text.
        tracing::error!(at = ?panic.location(), "panic");
        report(panic);
    }));
    Ok(())
}

/// After one very large file, glibc would keep hundreds of freed megabytes for as long as the host runs.
#[cfg(target_env = "gnu")]
#[expect(unsafe_code, reason = "the allocator has no safe interface")]
fn give_freed_memory_back() {
    // SAFETY: takes two numbers, and is called before any other thread starts.
    unsafe { libc::mallopt(libc::M_TRIM_THRESHOLD, 1 << 20) };
}

pub fn serve(data: &DataDir, options: ServeOptions, printer: Printer) -> Result<(), Complaint> {
    #[cfg(target_env = "gnu")]
    give_freed_memory_back();
    let hold = data.hold()?;
    start_log(hold.data())?;
    // The engine and file work have threads of their own; these two only move bytes.
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    let outcome = runtime.block_on(run(&hold, options, printer));
    // Event streams never end by themselves.
    runtime.shutdown_timeout(Duration::from_millis(200));
    outcome
}

async fn run(hold: &Hold, options: ServeOptions, printer: Printer) -> Result<(), Complaint> {
    let (mut interrupt, mut terminate, mut hangup) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?, signal(SignalKind::hangup())?);
    let mut stop_signal =
        async || tokio::select! { _ = interrupt.recv() => {} _ = terminate.recv() => {} _ = hangup.recv() => {} };

    // Caught, a file size limit is a failed write like a full disk, and not the end of the host.
    let _file_size_limit = signal(SignalKind::from_raw(SIGXFSZ))?;

    let config = hold.data().config()?;
    let port = options.port.unwrap_or(config.port);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .await
        .map_err(|error| Complaint(lang().cannot_listen(&port, &error)))?;
    let address = listener.local_addr()?;
    let host = Host::open(hold, config, format!("http://{address}"), options.vault).await?;
    tracing::info!(version = env!("CARGO_PKG_VERSION"), url = host.url(), "host started");
    // Small frames must not wait for more to send.
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    tokio::spawn(axum::serve(listener, http::router(host.clone(), address.port())).into_future());

    printer.print(&json!({"url": host.url()}), || lang().running_at(&host.url()));
    if options.pair || printer.is_for_a_person() && !host.has_devices().await? {
        printer.print_pairing(&host.new_pairing().await?);
    }

    stop_signal().await;
    let explain = async {
        tokio::time::sleep(Duration::from_millis(300)).await;
        _ = std::io::Write::write_all(&mut std::io::stderr(), format!("{}\n", lang().finishing_turns()).as_bytes());
        stop_signal().await;
    };
    tokio::select! { () = host.drain() => {} () = explain => {} }
    host.close().await;
    tracing::info!("host stopped");
    Ok(())
}
