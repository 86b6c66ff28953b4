//! Compiles `frontend` to wasm, splits off its lazy chunks, and generates the JavaScript that loads it.

use crate::{Outcome, files_in};
use std::{env, fs, path::Path, process::Command};

const TARGET: &str = "wasm32-unknown-unknown";

fn compile(root: &Path, out: &Path, release: bool) -> Outcome<Vec<u8>> {
    // Beside the outer build's profiles, whose directory is locked while we run. Clippy and tests share it.
    let profile_folder = out.ancestors().find(|folder| folder.ends_with("build")).and_then(Path::parent);
    let target_dir = profile_folder.and_then(Path::parent).ok_or("unexpected OUT_DIR")?.join("client");
    let (profile, folder) = if release { ("wasm-release", "wasm-release") } else { ("dev", "debug") };
    let status = Command::new(env::var("CARGO")?)
        .args([
            "rustc",
            "--package",
            "frontend",
            "--target",
            TARGET,
            "--profile",
            profile,
            "--",
            "-Clink-args=--emit-relocs",
        ])
        .current_dir(root)
        .env("CARGO_TARGET_DIR", &target_dir)
        .env("CARGO_BUILD_BUILD_DIR", &target_dir)
        // The client must be built with the same view representation as the server, or hydration fails.
        .env(
            "CARGO_ENCODED_RUSTFLAGS",
            if env::var_os("CARGO_CFG_ERASE_COMPONENTS").is_some() { "--cfg\x1ferase_components" } else { "" },
        )
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .stdout(std::io::stderr())
        .status()?;
    if !status.success() {
        return Err(
            format!("the client did not build; if the target is missing, run `rustup target add {TARGET}`").into()
        );
    }
    Ok(fs::read(target_dir.join(TARGET).join(folder).join("frontend.wasm"))?)
}

/// The client works without it, and a distribution's copy may be too old for what rustc emits.
fn optimise(file: &Path) {
    let features = ["--enable-bulk-memory", "--enable-nontrapping-float-to-int"];
    let status = Command::new("wasm-opt").arg("-Oz").args(features).arg(file).arg("-o").arg(file).status();
    if !status.is_ok_and(|status| status.success()) {
        println!("cargo::warning=wasm-opt did not run; install a recent binaryen for a smaller client");
    }
}

pub fn build(root: &Path, out: &Path, site: &Path, release: bool) -> Outcome {
    let (wasm, main) = (compile(root, out, release)?, out.join("app.wasm"));
    let mut options = wasm_split_cli_support::Options::new(&wasm);
    options.output_dir = site;
    options.main_out_path = &main;
    options.main_module = "./app.js";
    options.link_name = "./split.js";
    wasm_split_cli_support::transform(options)?;

    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen
        .input_path(&main)
        .web(true)?
        .omit_default_module_path(false)
        .typescript(false)
        .keep_lld_exports(true)
        .demangle(false);
    bindgen.remove_name_section(release).remove_producers_section(true).generate(site)?;
    // Starting itself saves the page an inline script, which the content security policy forbids.
    let script = site.join("app.js");
    fs::write(&script, fs::read_to_string(&script)? + "\n__wbg_init();\n")?;

    let modules = files_in(site)?
        .into_iter()
        .filter(|file| release && file.extension().is_some_and(|extension| extension == "wasm"));
    modules.for_each(|module| optimise(&module));
    Ok(())
}
