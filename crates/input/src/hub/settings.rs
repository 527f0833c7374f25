//! The user's Hub settings, from the environment variables that `huggingface_hub` reads.

use std::path::PathBuf;
use std::time::Duration;

/// The first of these variables that is set and not blank.
pub(super) fn variable(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| non_blank(&std::env::var(name).ok()?))
}

fn non_blank(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn is_on(name: &str) -> bool {
    variable(&[name]).is_some_and(|value| ["1", "ON", "YES", "TRUE"].contains(&value.to_uppercase().as_str()))
}

/// A path in a variable. A `.env` file or a job script leaves its `~` unexpanded.
pub(super) fn path(names: &[&str]) -> Option<PathBuf> {
    let path = PathBuf::from(variable(names)?);
    Some(path.strip_prefix("~").map_or_else(|_| path.clone(), |rest| user_home().join(rest)))
}

fn user_home() -> PathBuf {
    std::env::home_dir().unwrap_or_default()
}

fn hf_home() -> PathBuf {
    let caches = || path(&["XDG_CACHE_HOME"]).unwrap_or_else(|| user_home().join(".cache"));
    path(&["HF_HOME"]).unwrap_or_else(|| caches().join("huggingface"))
}

pub(super) fn cache_folder() -> PathBuf {
    path(&["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"]).unwrap_or_else(|| hf_home().join("hub"))
}

pub(super) fn endpoint() -> String {
    variable(&["HF_ENDPOINT"]).as_deref().unwrap_or("https://huggingface.co").trim_end_matches('/').into()
}

pub(super) fn is_offline() -> bool {
    is_on("HF_HUB_OFFLINE")
}

/// How long a server may stay silent.
pub(super) fn timeout() -> Duration {
    let seconds = variable(&["HF_HUB_DOWNLOAD_TIMEOUT"]).and_then(|seconds| seconds.parse::<u32>().ok());
    Duration::from_secs(seconds.unwrap_or(30).max(1).into())
}

/// The token in the environment, or else the one that `hf auth login` saved.
pub(super) fn token() -> Option<String> {
    if is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
        return None;
    }
    let file = path(&["HF_TOKEN_PATH"]).unwrap_or_else(|| hf_home().join("token"));
    variable(&["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"]).or_else(|| non_blank(&std::fs::read_to_string(file).ok()?))
}

/// The variables that give another process this one's settings. One without a value must be unset there.
///
/// A cache that this process was not told of is not among them, and neither are proxies and certificates: those belong
/// to each machine.
pub fn hub_environment() -> Vec<(&'static str, Option<String>)> {
    let token = token();
    let mut environment = vec![
        ("HF_ENDPOINT", Some(endpoint())),
        ("HF_HUB_DISABLE_IMPLICIT_TOKEN", token.is_none().then(|| "1".into())),
        ("HF_TOKEN", token),
        ("HF_HUB_OFFLINE", is_offline().then(|| "1".into())),
        ("HF_HUB_DOWNLOAD_TIMEOUT", Some(timeout().as_secs().to_string())),
    ];
    if variable(&["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HOME"]).is_some() {
        let cache = std::path::absolute(cache_folder()).ok();
        environment.push(("HF_HUB_CACHE", cache.map(|cache| cache.display().to_string())));
    }
    environment
}
