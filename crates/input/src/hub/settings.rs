//! The user's Hub settings, from the environment variables that `huggingface_hub` reads.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use regex::{Captures, Regex};

/// The first of these variables that is set and not blank.
pub(super) fn variable(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| non_blank(&std::env::var(name).ok()?))
}

fn non_blank(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn is_on(names: &[&str]) -> bool {
    variable(names).is_some_and(|value| ["1", "ON", "YES", "TRUE"].contains(&value.to_uppercase().as_str()))
}

/// A path in a variable. A `.env` file or a job script leaves its `~` and its `$NAME` or `${NAME}` unexpanded.
pub(super) fn path(names: &[&str]) -> Option<PathBuf> {
    let mention = Regex::new(r"\$(?:([0-9A-Za-z_]+)|\{([0-9A-Za-z_]+)\})").expect("a valid pattern");
    let value = |found: &Captures| {
        let (whole, [name]) = found.extract();
        std::env::var(name).unwrap_or_else(|_| whole.into())
    };
    let path = PathBuf::from(&*mention.replace_all(&variable(names)?, value));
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
    is_on(&["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"])
}

/// The variable that turned the offline mode on.
pub(super) fn offline_variable() -> &'static str {
    if is_on(&["HF_HUB_OFFLINE"]) { "HF_HUB_OFFLINE" } else { "TRANSFORMERS_OFFLINE" }
}

pub(super) fn allows_links() -> bool {
    !is_on(&["HF_HUB_DISABLE_SYMLINKS"])
}

/// How long a server may stay silent.
pub(super) fn timeout() -> Duration {
    let seconds = variable(&["HF_HUB_DOWNLOAD_TIMEOUT"]).and_then(|seconds| seconds.parse::<u32>().ok());
    Duration::from_secs(seconds.unwrap_or(30).max(1).into())
}

/// The token of the chosen profile, or the one in the environment, or else the one that `hf auth login` saved.
pub(super) fn token() -> Result<Option<String>, String> {
    if is_on(&["HF_HUB_DISABLE_IMPLICIT_TOKEN"]) {
        return Ok(None);
    }
    let file = path(&["HF_TOKEN_PATH"]).unwrap_or_else(|| hf_home().join("token"));
    if let Some(profile) = variable(&["HF_PROFILE"]) {
        let stored = std::fs::read_to_string(file.with_file_name("stored_tokens")).unwrap_or_default();
        return profile_token(&stored, &profile).map(Some);
    }
    let saved = || non_blank(&std::fs::read_to_string(file).ok()?);
    Ok(variable(&["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"]).or_else(saved))
}

/// `stored` is an INI file with a section `[oauth-PROFILE]` for each profile.
fn profile_token(stored: &str, profile: &str) -> Result<String, String> {
    let heading = format!("[oauth-{profile}]");
    let field = |name: &str| {
        let below = stored.lines().map(str::trim).skip_while(|line| *line != heading).skip(1);
        let mut fields = below.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once('='));
        non_blank(fields.find(|(key, _)| key.trim() == name)?.1)
    };
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    if field("expires_at").and_then(|seconds| seconds.parse::<f64>().ok()).is_some_and(|end| end < now) {
        return Err(format!("the token of HF_PROFILE={profile} has expired; `hf auth whoami` renews it"));
    }
    field("hf_token")
        .ok_or_else(|| format!("HF_PROFILE={profile} is no saved profile; run `hf auth login`, or unset it"))
}

/// The variables that give another process this one's settings. One without a value must be unset there.
///
/// A cache that this process was not told of is not among them, and neither are proxies and certificates: those belong
/// to each machine.
pub fn hub_environment() -> Vec<(&'static str, Option<String>)> {
    // A profile that gives no token has already been refused by any call that needs the Hub.
    let token = token().unwrap_or_default();
    let mut environment = vec![
        ("HF_PROFILE", None),
        ("TRANSFORMERS_OFFLINE", None),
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
