//! Bundles the editor, the PDF viewer and the service worker, which are TypeScript, with what they load at run time.

use crate::{Outcome, files_in, join_files};
use std::{fs, path::Path, process::Command};

const ENTRIES: [&str; 3] = ["src/editor.ts", "src/pdf.ts", "src/pdf-worker.ts"];

fn run(command: &mut Command, help: &str) -> Outcome {
    let succeeded = command.stdout(std::io::stderr()).status().is_ok_and(|status| status.success());
    if succeeded { Ok(()) } else { Err(help.into()) }
}

fn install(package: &Path) -> Outcome {
    let (lock, installed) = (fs::read(package.join("package-lock.json"))?, package.join("node_modules/.installed"));
    if fs::read(&installed).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    let mut npm = Command::new("npm");
    npm.args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]).current_dir(package);
    run(&mut npm, "the editor's packages were not installed; building needs Node.js 20.19 or later, with npm")?;
    Ok(fs::write(installed, lock)?)
}

/// Character maps, the fonts that a PDF may take for granted, decoders for scans, and their licences.
fn is_needed_by_pdfs(name: &str) -> bool {
    let unused = name.to_lowercase().contains("quickjs") || name.contains("LIBERATION");
    !unused && ([".bcmap", ".pfb", ".wasm"].iter().any(|kind| name.ends_with(kind)) || name.starts_with("LICENSE"))
}

fn esbuild(package: &Path, site: &Path, arguments: &[&str], what: &str) -> Outcome {
    let mut esbuild = Command::new(package.join("node_modules/.bin/esbuild"));
    esbuild.args(arguments).args(["--minify", "--log-level=warning"]).arg(format!("--outdir={}", site.display()));
    run(esbuild.current_dir(package), &format!("{what} did not build"))
}

/// `shell` names the files that the app needs to open with no network.
pub fn build(package: &Path, site: &Path, shell: &[String]) -> Outcome {
    install(package)?;
    esbuild(package, site, &[&ENTRIES[..], &["--bundle", "--format=esm", "--splitting"]].concat(), "the editor")?;
    let worker = ["../worker/worker.ts", "--bundle", &format!("--define:SHELL={shell:?}")];
    esbuild(package, site, &worker, "the service worker")?;
    let [script, style] = ["app.js", "app.css"].map(|name| site.join(name).display().to_string());
    esbuild(package, site, &[&script, &style, "--allow-overwrite"], "the first screen's script and stylesheet")?;
    fs::write(site.join("editor.css"), join_files(&package.join("style"))?)?;
    for folder in ["cmaps", "standard_fonts", "wasm"] {
        for file in files_in(&package.join("node_modules/pdfjs-dist").join(folder))? {
            if let Some(name) = file.file_name().and_then(|name| name.to_str()).filter(|name| is_needed_by_pdfs(name)) {
                fs::copy(&file, site.join(name))?;
            }
        }
    }
    Ok(())
}
