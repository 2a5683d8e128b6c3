//! Conventions of OntoNotes that both CoNLL-2012 and e2e-coref files carry.

/// Undoes the treebank's escapes.
pub(crate) fn unescaped(word: &str) -> &str {
    match word {
        "-LRB-" => "(",
        "-RRB-" => ")",
        "-LSB-" => "[",
        "-RSB-" => "]",
        "-LCB-" => "{",
        "-RCB-" => "}",
        "-LAB-" => "<",
        "-RAB-" => ">",
        "/." => ".",
        "/?" => "?",
        "/-" => "-",
        "``" | "''" => "\"",
        word => word,
    }
}

/// The genre in an id such as `nw/wsj/00/wsj_0001`.
pub(super) fn genre(id: &str) -> Option<String> {
    let (prefix, _) = id.split_once('/')?;
    let is_code = prefix.len() == 2 && prefix.bytes().all(|byte| byte.is_ascii_lowercase());
    is_code.then(|| prefix.to_owned())
}

/// Whether an id has a genre, a source, a section and a name, as those of OntoNotes do.
pub(crate) fn is_id(id: &str) -> bool {
    genre(id).is_some() && id.split('/').count() == 4
}

/// Whether the words are the placeholders that the shared task published in place of the text.
pub(super) fn is_skeleton(words: &[String]) -> bool {
    !words.is_empty() && words.iter().all(|word| word == "[WORD]")
}
