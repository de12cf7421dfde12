//! Words as a POSIX shell reads them.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::error::printable;

/// A path that cannot pass for an option.
pub(crate) fn undashed(path: &Path) -> PathBuf {
    let is_dashed = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    Path::new(if is_dashed { "." } else { "" }).join(path)
}

/// A word as any `sh` would read it back, free of anything that could steer a terminal.
pub(crate) fn quoted(word: impl AsRef<OsStr>) -> String {
    let bytes = word.as_ref().as_encoded_bytes();
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-+=./:,@%".contains(byte);
    let shown = printable(bytes);
    if !bytes.is_empty() && bytes.iter().all(is_plain) {
        shown
    } else if shown.as_bytes() == bytes {
        format!("'{}'", shown.replace('\'', r"'\''"))
    } else if let Some(start) = bytes.strip_suffix(b"\n") {
        // A substitution drops the line ends that come last, so only those stand as they are.
        let kept = start.iter().rposition(|&byte| byte != b'\n').map_or(0, |last| last + 1);
        format!("{}'{}'", through_printf(&bytes[..kept]), "\n".repeat(bytes.len() - kept))
    } else {
        through_printf(bytes)
    }
}

/// dash knows no `$'...'`, and would run what follows a quotation mark in it.
fn through_printf(bytes: &[u8]) -> String {
    let spell = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"_./ ".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("\\{byte:03o}"),
    };
    format!("\"$(printf '{}')\"", bytes.iter().map(spell).collect::<String>())
}

/// A command as it would be typed.
pub(crate) fn command_line(words: &[OsString]) -> String {
    let mut words: Vec<String> = words.iter().map(quoted).collect();
    // Bare, a shell would take it for an assignment.
    if let Some(first) = words.first_mut().filter(|it| it.contains('=') && !it.contains('\'')) {
        *first = format!("'{first}'");
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use std::os::unix::ffi::OsStrExt;
    use std::process::Command;

    use super::*;

    #[test]
    fn a_shell_reads_quoted_words_back() {
        let texts = ["./a.out", "", "a b", "it's", "$HOME `x` \\ \"", "*", "~", "é;&|", "#"];
        let unprintable = ["a\t';echo x #.py", "-\n%s\\n1", "\n", "a\n\n", "\x1b[2J!\"", "\x017"];
        let words = texts.into_iter().chain(unprintable).map(str::as_bytes);
        for word in words.chain([&b"\xff'"[..]]) {
            let script = format!("printf %s {}", quoted(OsStr::from_bytes(word)));
            let printed = Command::new("sh").args(["-c", &script]).output().unwrap().stdout;
            assert_eq!(printed, word, "{script}");
        }
    }

    #[test]
    fn control_characters_are_spelled_out() {
        let word = OsStr::from_bytes(b"a\n\x1b[2J'\xff");
        assert_eq!(quoted(word), r#""$(printf 'a\012\033\1332J\047\377')""#);
    }
}
