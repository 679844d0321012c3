//! Text that was opened in another encoding than it was saved in, such as `ZoÃ«`.

use encoding_rs::{
    Encoding, ISO_8859_2, ISO_8859_15, MACINTOSH, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252,
};

use crate::domain::{Problem, Result};

/// It is refused rather than mended, because some letters are lost for good on the way.
pub fn require_legible(text: &str) -> Result<()> {
    if text.split(' ').any(is_garbled) {
        return Err(Problem::invalid("has garbled letters: it was opened in the wrong encoding.")
            .next("Have it exported again as UTF-8, or correct the letters."));
    }
    Ok(())
}

fn is_garbled(word: &str) -> bool {
    let letters = Vec::from_iter(word.chars());
    // DOS code pages show UTF-8 as pieces of boxes.
    let has_lost_letter = word.contains(|c| matches!(c, '\u{FFFD}' | '\u{2500}'..='\u{259F}'))
        || letters.windows(3).any(|run| {
            matches!(run, [before, '?', after] if before.is_alphabetic() && after.is_lowercase())
        })
        // The second half of an "à" is a space, which has been trimmed.
        || matches!(letters[..], [.., before, 'Ã'] if before.is_lowercase());
    // In capitals, real Romanian and Czech names happen to be valid UTF-8.
    if has_lost_letter || word.is_ascii() || word.chars().all(char::is_uppercase) {
        return has_lost_letter;
    }
    let code_pages = [WINDOWS_1252, ISO_8859_15, WINDOWS_1250, ISO_8859_2, WINDOWS_1251, MACINTOSH];
    let is_foreign_word = word.chars().all(|c| c.is_alphabetic() && !c.is_ascii());
    word.split(|c: char| c.is_ascii()).any(|run| {
        code_pages.into_iter().filter_map(|page| as_utf8(run, page)).any(|meant| {
            let count = meant.chars().count();
            count > 2 || !is_foreign_word && (count == 2 || meant.contains(is_usual))
        })
    })
}

fn as_utf8(run: &str, code_page: &'static Encoding) -> Option<String> {
    let (bytes, _, is_unmappable) = code_page.encode(run);
    String::from_utf8(bytes.into_owned()).ok().filter(|_| !is_unmappable)
}

/// Latin letters, punctuation and the byte order mark. Two real letters may spell any other by chance.
fn is_usual(c: char) -> bool {
    matches!(c, 'À'..='ſ' | 'Ș'..='ț' | '\u{1E00}'..='\u{1EFF}' | '\u{2010}'..='\u{2026}' | '\u{FEFF}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_legible_until_it_is_opened_in_another_code_page() {
        for name in ["Zoë", "Jürgen Weiß", "Łukasz", "Dvořák", "O’Brien", "Наталья", "山田花子"]
        {
            assert!(require_legible(name).is_ok(), "{name}");
            for page in [WINDOWS_1252, WINDOWS_1250, WINDOWS_1251, MACINTOSH] {
                let garbled = page.decode_without_bom_handling(name.as_bytes()).0;
                assert!(require_legible(&garbled).is_err(), "{garbled}");
            }
        }
        for garbled in ["M\u{FFFD}ller", "M?ller", "M├╝ller", "NicolÃ", "ï»¿Name"] {
            assert!(require_legible(garbled).is_err(), "{garbled}");
        }
    }

    #[test]
    fn real_names_pass() {
        let names = "JOÃO IRMÃ Ângela Åsa Þórður Růžička RŮŽIČKA Těšínský PĂŞCAN Šťastný Żółć Çağrı \
                     Nguyễn Пётр Діді Віра d’Été JOSÉ’s „Süß“ Määttä Γιώργος محمد";
        for name in names.split(' ') {
            assert!(require_legible(name).is_ok(), "{name}");
        }
    }
}
