//! What the figures were measured on.

use std::process::Command;

/// The processor's name, or failing that its architecture.
pub(crate) fn processor() -> String {
    let on_linux = || {
        let facts = std::fs::read_to_string("/proc/cpuinfo").ok()?;
        let line = facts.lines().find(|line| line.starts_with("model name"))?;
        Some(line.split_once(':')?.1.to_owned())
    };
    let on_macos = || {
        let mut sysctl = Command::new("sysctl");
        String::from_utf8(sysctl.args(["-n", "machdep.cpu.brand_string"]).output().ok()?.stdout)
            .ok()
    };
    let name = if cfg!(target_os = "macos") { on_macos() } else { on_linux() };
    let name = name.as_deref().map(str::trim).filter(|name| !name.is_empty());
    name.unwrap_or(std::env::consts::ARCH).to_owned()
}
