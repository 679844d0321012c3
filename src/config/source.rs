//! Where settings come from: the environment, then `.env`, then `--config`.
//!
//! A group of settings derives clap's [`Args`]. `long` is the setting's name, and `hide` marks a
//! secret, which may also be in a file. A required setting's doc comment is part of its error.

use std::error::Error;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use clap::error::ContextKind;
use clap::{Arg, ArgAction, Args, Command};

use super::KNOWN;
use super::files::{Layer, dotenv, json, read_text};
use super::misspelt::meant_by;

pub struct Source {
    /// The first layer that has a value wins.
    layers: Vec<Layer>,
    /// Each name in the environment and in `.env` that is not a setting.
    strangers: Vec<String>,
}

impl Source {
    pub fn load(config_file: Option<&Path>) -> Result<Self> {
        let mut environment = Layer::new();
        for key in KNOWN.iter() {
            if let Some(value) = std::env::var_os(key) {
                let value = value.into_string().map_err(|_| anyhow!("{key}: is not UTF-8"))?;
                environment.insert(key.clone(), value);
            }
        }
        let mut strangers: Vec<String> =
            std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).collect();
        let mut layers = vec![environment];
        if Path::new(".env").is_file() {
            layers.push(read_text(Path::new(".env")).and_then(|t| dotenv(&t)).context(".env")?);
        }
        if let Some(path) = config_file {
            let layer = read_text(path).and_then(|text| json(&text));
            layers.push(layer.with_context(|| format!("--config {}", path.display()))?);
        }
        strangers.extend(layers.iter().flat_map(Layer::keys).cloned());
        strangers.retain(|name| !KNOWN.contains(name));
        strangers.sort();
        Ok(Self { layers, strangers })
    }

    /// Ignoring a misspelt limit would leave agents without it.
    pub fn refuse_misspelt(&self) -> Result<()> {
        let misspelt = self.strangers.iter().filter_map(|name| {
            Some(format!(
                "{name}: is not a setting; rename it to {}, or remove it",
                meant_by(name, &KNOWN)?
            ))
        });
        match Vec::from_iter(misspelt).join(". ") {
            all if all.is_empty() => Ok(()),
            all => bail!(all),
        }
    }

    #[cfg(test)]
    pub fn of(settings: &[(&str, &str)]) -> Self {
        let layer = settings.iter().map(|(k, v)| ((*k).to_owned(), (*v).to_owned())).collect();
        Self { layers: vec![layer], strangers: Vec::new() }
    }

    pub fn read<Group: Args>(&self) -> Result<Group> {
        let (command, mut given) = (command::<Group>(), Vec::new());
        for setting in command.get_arguments() {
            let (key, values) = (key_of(setting), self.values(setting)?);
            if values.is_empty() && setting.is_required_set() {
                bail!("{key}: is required. {}.", setting.get_help().cloned().unwrap_or_default());
            }
            given.extend(values.iter().map(|value| format!("--{key}={value}")));
        }
        let matches = command.try_get_matches_from(given).map_err(|error| {
            // clap names it as in a usage line: `--KEY <VALUE>`.
            let usage =
                error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
            let key = usage.trim_start_matches('-').split(' ').next().unwrap_or_default();
            anyhow!(
                "{key}: {}",
                error.source().map_or_else(|| error.kind().to_string(), ToString::to_string)
            )
        })?;
        Ok(Group::from_arg_matches(&matches)?)
    }

    fn values(&self, setting: &Arg) -> Result<Vec<String>> {
        let key = key_of(setting);
        if setting.is_hide_set() {
            return Ok(Vec::from_iter(self.secret(key)?));
        }
        let is_list = matches!(setting.get_action(), ArgAction::Append);
        let text = self.layers.iter().find_map(|layer| value_in(layer, key)).unwrap_or_default();
        let entries = text.split(|c: char| is_list && (c == ',' || c.is_whitespace()));
        Ok(entries.filter(|entry| !entry.is_empty()).map(str::to_owned).collect())
    }

    /// The value of `key`, or the content of the file that `key_FILE` names.
    fn secret(&self, key: &str) -> Result<Option<String>> {
        let file_key = format!("{key}_FILE");
        for layer in &self.layers {
            let secret = match (value_in(layer, key), value_in(layer, &file_key)) {
                (None, None) => continue,
                (Some(_), Some(_)) => bail!("{key}: set either it or {file_key}, not both"),
                (Some(value), None) => value.to_owned(),
                (None, Some(path)) => read_text(Path::new(path))
                    .with_context(|| format!("{file_key}: cannot read {path}"))?
                    .trim()
                    .to_owned(),
            };
            if secret.is_empty() || !secret.bytes().all(|b| b.is_ascii_graphic()) {
                bail!("{key}: must be one word of printable ASCII");
            }
            return Ok(Some(secret));
        }
        Ok(None)
    }
}

/// The names under which a group's settings can be given.
pub fn names_in<Group: Args>() -> Vec<String> {
    let names = |setting: &Arg| {
        let key = key_of(setting);
        [Some(key.to_owned()), setting.is_hide_set().then(|| format!("{key}_FILE"))]
    };
    command::<Group>().get_arguments().flat_map(names).flatten().collect()
}

fn command<Group: Args>() -> Command {
    Group::augment_args(Command::new("settings").no_binary_name(true))
}

fn key_of(setting: &Arg) -> &str {
    setting.get_long().unwrap_or_default()
}

fn value_in<'a>(layer: &'a Layer, key: &str) -> Option<&'a str> {
    layer.get(key).map(|value| value.trim()).filter(|value| !value.is_empty())
}
