//! Ranks tools by the words of a request. A word counts for more the fewer tools have it.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

use super::vocabulary::VOCABULARY;
use crate::actions::search::words;
use crate::domain::Class;
use crate::toolkit::Tool;
use crate::tools;

/// How much each use of a word says about a tool, by where it stands.
const IN_NAME: f32 = 1.5;
const IN_PHRASE: f32 = 1.0;
const IN_DESCRIPTION: f32 = 0.25;
/// How much is left of a match that is not the word itself.
const AS_SYNONYM: f32 = 0.9;
const AS_PART: f32 = 0.7;
const AS_PAIR: f32 = 0.5;
/// Words for a thing also speak for the other tools on that thing.
const FROM_KIN: f32 = 0.4;
const SHORTEST_PART: usize = 4;
/// A pasted mail says what it wants long before this.
const MOST_WORDS: usize = 60;

static INDEX: LazyLock<Index> = LazyLock::new(Index::build);

#[derive(Default)]
struct Index {
    filler: HashSet<String>,
    /// For a stem, the lines of synonyms that it is in, each named like no stem.
    meanings: HashMap<String, Vec<String>>,
    /// For a stem, a meaning or a pair of stems, how much each tool uses it.
    uses: HashMap<String, HashMap<&'static str, f32>>,
}

/// Best first, without those that share no word with the request.
pub fn rank(request: &str, tools: impl Iterator<Item = &'static Tool>) -> Vec<&'static Tool> {
    let scores = INDEX.scores(request);
    let first = words(request).into_iter().next().unwrap_or_default();
    let is_question = request.trim_end().ends_with('?') || has_word(&VOCABULARY.questions, &first);
    let kinds = request.split_whitespace().filter_map(kind_of);
    let codes = HashSet::<_>::from_iter(kinds.filter(|kind| kind.ends_with("code")));
    let mut ranked = Vec::from_iter(tools.filter_map(|tool| {
        let bonuses = [
            (is_question && tool.origin.class == Class::Read, 1.4),
            (has_word(&VOCABULARY.everyday, tool.name), 1.2),
            (codes.iter().any(|kind| INDEX.has(tool.name, kind)), 1.7),
            (
                request.split(|c: char| c != '_' && !c.is_alphanumeric()).any(|it| it == tool.name),
                10.0,
            ),
        ];
        let factor: f32 = bonuses.iter().filter(|(holds, _)| *holds).map(|(_, by)| by).product();
        let kin = scores.iter().filter(|(other, _)| thing_of(other) == thing_of(tool.name));
        let of_kin = kin.map(|(_, score)| *score).reduce(f32::max)?;
        Some(((scores.get(tool.name).unwrap_or(&0.0) + FROM_KIN * of_kin) * factor, tool))
    }));
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    ranked.into_iter().map(|(_, tool)| tool).collect()
}

/// "voucher" for `create_voucher` and `list_vouchers`.
fn thing_of(tool: &str) -> &str {
    tool.split_once('_').map_or(tool, |(_, thing)| thing).trim_end_matches('s')
}

fn has_word(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|one| one == word)
}

/// A request does not say its language, so every word gets both treatments.
fn stem(word: &str) -> String {
    let word = word.replace("ae", "a").replace("oe", "o").replace("ue", "u");
    let english = Stemmer::create(Algorithm::English).stem(&word).into_owned();
    Stemmer::create(Algorithm::German).stem(&english).into_owned()
}

/// What a value stands for, since an order code or an amount says much about the job.
fn kind_of(piece: &str) -> Option<&'static str> {
    let piece = piece.trim_matches(|c: char| !c.is_alphanumeric() && !"%€£$".contains(c));
    let is_code = piece.len() == 5
        && piece != "MT940"
        && piece.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
        && piece.contains(char::is_numeric)
        && piece.contains(char::is_alphabetic);
    let is_shouted = piece.len() > 5
        && !piece.contains(char::is_lowercase)
        && piece.chars().take(4).all(char::is_alphabetic);
    match piece {
        _ if is_code => Some("ordercode"),
        _ if is_shouted => Some("promocode"),
        _ if piece.contains('@') => Some("address"),
        _ if piece.contains('%') => Some("percent"),
        _ if piece.contains(['€', '£', '$']) => Some("euro"),
        _ => None,
    }
}

fn pairs(stems: &[String]) -> impl Iterator<Item = String> {
    stems.windows(2).map(|pair| pair.join(" "))
}

impl Index {
    fn build() -> Self {
        let mut index =
            Self { filler: words(&VOCABULARY.filler).into_iter().collect(), ..Self::default() };
        for (number, line) in VOCABULARY.synonyms.iter().enumerate() {
            for stem in index.stems(line).into_iter().collect::<HashSet<_>>() {
                index.meanings.entry(stem).or_default().push(format!("#{number}"));
            }
        }
        for tool in tools::all() {
            index.add(tool.name, tool.name, IN_NAME);
            index.add(tool.name, &tool.description, IN_DESCRIPTION);
            let texts = VOCABULARY.tools.get(tool.name).into_iter().flatten();
            for phrase in texts.flat_map(|text| text.split(',')) {
                index.add(tool.name, phrase, IN_PHRASE);
            }
        }
        index
    }

    fn add(&mut self, tool: &'static str, text: &str, weight: f32) {
        let stems = self.stems(text);
        let meanings = stems.iter().filter_map(|stem| self.meanings.get(stem)).flatten().cloned();
        for key in stems.iter().cloned().chain(meanings).chain(pairs(&stems)) {
            *self.uses.entry(key).or_default().entry(tool).or_default() += weight;
        }
    }

    fn stems(&self, text: &str) -> Vec<String> {
        let pieces = text.split_whitespace().map(|piece| kind_of(piece).unwrap_or(piece));
        let all = pieces.flat_map(words);
        let telling =
            all.filter(|word| !self.filler.contains(word) && !word.contains(char::is_numeric));
        telling.map(|word| stem(&word)).collect()
    }

    fn has(&self, tool: &str, word: &str) -> bool {
        self.uses.get(&stem(word)).is_some_and(|tools| tools.contains_key(tool))
    }

    fn is_known(&self, stem: &str) -> bool {
        self.uses.contains_key(stem) || self.meanings.contains_key(stem)
    }

    /// The known words in a German compound or an inflected form, or else one with a letter wrong.
    fn parts_of(&self, unknown: &str) -> Vec<String> {
        let (mut parts, mut start) = (Vec::new(), 0);
        let unknown = unknown.get(..40).unwrap_or(unknown);
        while start < unknown.len() {
            let mut longest_first = (start + SHORTEST_PART..=unknown.len()).rev();
            let known = longest_first
                .find_map(|end| unknown.get(start..end).filter(|it| self.is_known(it)));
            start += known.map_or(1, str::len);
            parts.extend(known.map(str::to_owned));
        }
        if parts.is_empty() && unknown.len() > 5 {
            let is_near = |known: &&String| {
                known.len().abs_diff(unknown.len()) < 2 && strsim::osa_distance(known, unknown) == 1
            };
            parts.extend(self.uses.keys().filter(is_near).min().cloned());
        }
        parts
    }

    fn scores(&self, request: &str) -> HashMap<&'static str, f32> {
        let mut stems = self.stems(request);
        stems.truncate(MOST_WORDS);
        let mut terms = Vec::from_iter(pairs(&stems).map(|pair| (pair, AS_PAIR)));
        for stem in stems {
            match self.is_known(&stem) {
                true => terms.push((stem, 1.0)),
                false => terms.extend(self.parts_of(&stem).into_iter().map(|part| (part, AS_PART))),
            }
        }
        let (mut scores, mut seen) = (HashMap::new(), HashSet::new());
        for (term, weight) in terms.iter().filter(|(term, _)| seen.insert(term)) {
            // A word counts once for a tool, by its best reading.
            let mut best = HashMap::<_, f32>::new();
            let meanings =
                self.meanings.get(term).into_iter().flatten().map(|key| (key, AS_SYNONYM));
            for (key, share) in meanings.chain([(term, 1.0)]) {
                let Some(uses) = self.uses.get(key) else { continue };
                let spread: f32 = uses.values().map(|amount| amount.min(1.0)).sum();
                let rarity = (1.0 + tools::all().len() as f32 / (spread + 1.0)).ln();
                for (tool, amount) in uses {
                    let best = best.entry(*tool).or_default();
                    *best = best.max(share * rarity * amount / (amount + 1.5));
                }
            }
            for (tool, score) in best {
                *scores.entry(tool).or_default() += weight * score;
            }
        }
        scores
    }
}
